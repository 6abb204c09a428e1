import { CircleCheck, CircleX, FlaskConical, Footprints } from "lucide-react";
import type { ReactElement } from "react";
import type { CaseResult } from "../api/types";
import { useAnswer } from "../document/useAnswer";
import { Empty, Pending } from "../ui/Empty";
import { jumpTo } from "./Problems";
import { stepThrough } from "./replay";

interface Coverage {
  covered: number;
  total: number;
  missed: { kind: string; name: string; skill?: string; path: string; line: number; column: number }[];
}

const SHOWN = 100;

export function Tests(): ReactElement {
  const { data, error } = useAnswer<{ results: CaseResult[]; coverage?: Coverage }>("test");
  if (!data) return <Pending error={error} />;
  const { results, coverage } = data;
  if (results.length === 0) {
    return <Empty icon={FlaskConical} title="No tests yet"><p>Add some under Tests or Scenarios. They replay here as you edit, with no model.</p></Empty>;
  }
  const failed = results.filter((result) => !result.passed).length;
  return (
    <div className="split">
      <div className="rows grow">
        <h4>{results.length - failed} passed, {failed} failed</h4>
        {results.map((result, index) => <Case key={index} result={result} index={index} />)}
      </div>
      {coverage && <Covered {...coverage} />}
    </div>
  );
}

function Case({ result: { passed, name, kind, failures }, index }: { result: CaseResult; index: number }): ReactElement {
  return (
    <div className="row">
      {passed ? <CircleCheck className="good" aria-label="passed" /> : <CircleX className="error" aria-label="failed" />}
      <div className="grow">
        {name} <span className="pill">{kind.replace("_", " ")}</span>
        {failures.map((failure, at) => <small key={at} className="error">{failure.event}: {failure.message}</small>)}
      </div>
      {kind !== "spec" && <button className="button" aria-label={`Step through ${name}`} onClick={() => void stepThrough({ case: index, name })}><Footprints /> Step through</button>}
    </div>
  );
}

function Covered({ covered, total, missed }: Coverage): ReactElement {
  return (
    <div className="side coverage">
      <h4>Coverage</h4>
      <p><strong>{total === 0 ? 100 : Math.floor((100 * covered) / total)}%</strong> {covered} of {total}</p>
      <progress aria-label="Coverage" value={covered} max={total} />
      {missed.length > 0 && <h4>Never exercised</h4>}
      {missed.slice(0, SHOWN).map((gap, index) => (
        <button key={index} className="cause" onClick={() => jumpTo(gap)}>
          {gap.name.replace("->", "→")}<small>{gap.kind.replace("_", " ")}{gap.skill && ` · ${gap.skill}`}</small>
        </button>
      ))}
    </div>
  );
}
