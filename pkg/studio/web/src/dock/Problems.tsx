import { CircleCheck, CircleHelp, CircleX, TriangleAlert, Wand2 } from "lucide-react";
import { useState, type ReactElement } from "react";
import type { Diagnostic, Question, Severity } from "../api/types";
import { useAnalysis, useChecked } from "../document/analysis";
import { answerQuestion, applyFix } from "../document/edits";
import { select, useView } from "../shell/view";
import { count, Empty, Pending } from "../ui/Empty";

const SHOWN = 100;

export const SeverityIcon = ({ severity }: { severity: Severity }): ReactElement =>
  severity === "error" ? <CircleX className="error" /> : <TriangleAlert className="warning" />;

/** Goes to a fault's field or, if the text is not JSON and so has no plan, to its place in the text. */
export function jumpTo({ path, line, column }: { path: string; line?: number; column?: number }): void {
  if (!useAnalysis.getState().plan) useView.setState({ middle: "json" });
  select(path, { line, column });
}

export function Problems(): ReactElement {
  const { check: { diagnostics }, plan, failure } = useAnalysis();
  const current = useChecked();
  const questions = plan?.questions ?? [];
  if (failure !== undefined) return <Pending error={failure} />;
  if (diagnostics.length + questions.length === 0) {
    return <div className="stack" aria-busy={!current}><Empty icon={CircleCheck} title="No problems"><p>The spec is valid, and no question is open.</p></Empty></div>;
  }
  // A fix is a patch for the text that was checked, so it waits for the next check.
  return (
    <fieldset className="rows" disabled={!current} aria-busy={!current}>
      {diagnostics.slice(0, SHOWN).map((fault, index) => <Fault key={index} fault={fault} />)}
      {diagnostics.length > SHOWN && <p className="row muted">And {count(diagnostics.length - SHOWN, "more problem")}.</p>}
      {questions.length > 0 && <h4>Questions for the owner</h4>}
      {questions.slice(0, SHOWN).map((question) => <Ask key={question.id} question={question} />)}
    </fieldset>
  );
}

function Fault({ fault }: { fault: Diagnostic }): ReactElement {
  const { fix } = fault;
  return (
    <div className="row">
      <SeverityIcon severity={fault.severity} />
      <button className="cause" onClick={() => jumpTo(fault)}>
        {fault.message}
        <small>{fault.rule} · line {fault.line}{fault.path && ` · ${fault.path}`}</small>
      </button>
      {fix?.review && <span className="pill warn" title="This fix could open a gate. Read it before you apply it.">Review</span>}
      {fix && <button className="button fix" title={fix.description} onClick={() => void applyFix(fix.patch)}><Wand2 /><span>Fix: {fix.description}</span></button>}
    </div>
  );
}

function Ask({ question }: { question: Question }): ReactElement {
  const [choice, setChoice] = useState(question.kind === "text" ? question.options[0]?.value : undefined);
  const [value, setValue] = useState("");
  const pending = question.options.find((option) => option.value === choice);
  return (
    <div className="row" role="group" aria-label={question.ask}>
      <CircleHelp className={question.blocking ? "warning" : "muted"} />
      <div className="grow">
        {question.ask} {question.blocking && <span className="pill warn">Blocking</span>}
        <small>{question.why}</small>
        <div className="choices">
          {question.kind === "choice" && question.options.map((option) => (
            <button
              key={option.value}
              className={option.value === question.default ? "button suggested" : "button"}
              aria-pressed={option === pending}
              onClick={() => (option.needs_value ? setChoice(option.value) : void answerQuestion(question.id, option.value))}
            >
              {option.label}{option.needs_value && "…"}
            </button>
          ))}
        </div>
        {pending && (
          <form className="line" onSubmit={(event) => { event.preventDefault(); void answerQuestion(question.id, pending.value, value); }}>
            <input aria-label={pending.label} placeholder={pending.label} required value={value} onChange={(event) => setValue(event.target.value)} />
            <button className="button">Answer</button>
          </form>
        )}
      </div>
    </div>
  );
}
