import { Puzzle, RotateCcw, Undo2 } from "lucide-react";
import { useState, type ReactElement } from "react";
import { create } from "zustand";
import { ask } from "../api/client";
import type { Operation, Overview, Snapshot, Task, Trace } from "../api/types";
import { useShowMarks } from "../canvas/marks";
import { useAnalysis } from "../document/analysis";
import { editor } from "../document/store";
import { useAnswer } from "../document/useAnswer";
import { compact, tryParse, type JsonObject } from "../json/value";
import { complain } from "../shell/notice";
import { onNewDocument } from "../shell/view";
import { IconButton } from "../ui/Buttons";
import { count, Empty, Pending } from "../ui/Empty";
import { ArgumentsForm } from "./ArgumentsForm";
import { sampleArguments } from "./samples";
import { StatusPill } from "./StatusView";
import { useExtractors } from "./useExtractors";

/** The panel is a task scenario that grows by a step at each click, and is replayed whole. */
const useSteps = create<{ steps: JsonObject[] }>(() => ({ steps: [] }));
onNewDocument(() => useSteps.setState({ steps: [] }));

/** The first step does nothing but mark the script as a task scenario. */
const scriptOf = (steps: JsonObject[]): JsonObject => ({ name: "tasks", steps: [{ event: "expect" }, ...steps] });

/** Keeps a step only if the runtime takes it. */
async function perform(step: JsonObject): Promise<void> {
  const steps = [...useSteps.getState().steps, step];
  try {
    const { snapshots, result } = await ask<Trace>("trace", { text: await editor.finishedText(), script: scriptOf(steps) });
    const refusal = snapshots.length === 0 ? result.failures[0]?.message : snapshots.at(-1)?.failures?.[0];
    if (refusal === undefined) useSteps.setState({ steps });
    else complain(refusal);
  } catch (error) {
    complain(error);
  }
}

const command = (members: JsonObject): void => void perform({ event: "command", command: members });

export function Tasks(): ReactElement {
  const noSkills = useAnalysis(({ graph, loads }) => loads && !graph.nodes.some((node) => node.kind === "skill"));
  const { steps } = useSteps();
  const { data, error } = useAnswer<Trace>("trace", { script: scriptOf(steps) });
  const [shown, show] = useState<Trace>();
  if (data && data !== shown) show(data); // the forms stay, with what was typed, while the next answer comes
  const snapshot = error === undefined ? shown?.snapshots.at(-1) : undefined;
  useShowMarks("Tasks", snapshot);
  if (noSkills) return <Empty icon={Puzzle} title="This agent has no skills"><p>A task is one run of a skill. With skills, you can start tasks here, call their tools and approve their commits.</p></Empty>;
  if (!snapshot?.skills) return <Pending error={error ?? shown?.result.failures[0]?.message} />;
  const { skills, tasks, operations } = snapshot as Snapshot & Overview;
  return (
    <fieldset className="stack held" aria-busy={!data}>
      <div className="bar">
        <ArgumentsForm noun="Skill" verb="Start" options={skills.map((skill) => ({ name: skill.key.name, sample: sampleArguments(skill.input_schema) }))} onSubmit={(skill, input) => command({ action: "start", skill, input })} />
        <span className="muted">{count(steps.length, "step")}</span>
        <IconButton icon={Undo2} label="Take back the last step" disabled={steps.length === 0} onClick={() => useSteps.setState({ steps: steps.slice(0, -1) })} />
        <IconButton icon={RotateCcw} label="Start over" disabled={steps.length === 0} onClick={() => useSteps.setState({ steps: [] })} />
      </div>
      <div className="scroll tasks">
        {shown?.result.failures.map((failure, index) => <p key={index} className="fault error">Since the edit, step {failure.index} fails: {failure.message}</p>)}
        {tasks.length === 0 && <p className="muted">Start a skill. Its tools give their mock results, and nothing leaves this machine.</p>}
        {tasks.toReversed().map((task) => (
          <div key={task.id} className="task" role="group" aria-label={task.id}>
            <TaskHead task={task} />
            {operations.filter(({ owner }) => owner.task === task.id).map((operation) => <OperationRow key={operation.id} operation={operation} />)}
            {task.status === "running" && <Work task={task} snapshot={snapshot} />}
          </div>
        ))}
      </div>
    </fieldset>
  );
}

const ACTIONS: Record<string, string[]> = { running: ["suspend", "complete", "cancel"], suspended: ["resume", "cancel"] };

function TaskHead({ task }: { task: Task }): ReactElement {
  return (
    <div className="line">
      <strong>{task.skill.name}</strong><span className="muted">{task.id}</span><StatusPill status={task.status} />
      {task.status === "running" && task.flow?.active.map((id) => <span key={id} className="chip active">{id}</span>)}
      <code className="grow clip">{task.output !== null && compact(task.output)}</code>
      {ACTIONS[task.status]?.map((action) => <button key={action} className="button quiet verb" onClick={() => command({ action, task: task.id })}>{action}</button>)}
    </div>
  );
}

function OperationRow({ operation: { id, tool, args, status, result, error } }: { operation: Operation }): ReactElement {
  const call = `${tool}(${compact(args)})${error === null ? (result === null ? "" : ` → ${compact(result)}`) : `: ${error}`}`;
  return (
    <div className="line">
      <StatusPill status={status} /><code className={status === "awaiting_approval" ? "grow whole" : "grow clip"} title={call}>{call}</code>
      {status === "awaiting_approval" && <Decide onDecide={(approve) => command({ action: "decide", operation: id, approve })} />}
    </div>
  );
}

export function Decide({ onDecide }: { onDecide: (approve: boolean) => void }): ReactElement {
  return <><button className="button primary" onClick={() => onDecide(true)}>Approve</button><button className="button" onClick={() => onDecide(false)}>Deny</button></>;
}

function Work({ task, snapshot }: { task: Task; snapshot: Snapshot }): ReactElement {
  const tools = snapshot.skills?.find(({ key }) => key.name === task.skill.name)?.tools ?? [];
  const extractors = useExtractors(task.skill.name);
  const [user, setUser] = useState("");
  const [fixtures, setFixtures] = useState(() => compact(Object.fromEntries(extractors.map(({ name, sample }) => [name, sample]))));
  const extraction = tryParse(fixtures);
  return (
    <>
      <ArgumentsForm noun="Tool" verb="Invoke" options={tools.map(({ name, parameters }) => ({ name, sample: sampleArguments(parameters) }))} onSubmit={(tool, args) => command({ action: "invoke", task: task.id, tool, args })} />
      <form className="line" onSubmit={(event) => { event.preventDefault(); void perform({ event: "observe", task: task.id, user, extraction: extraction ?? {} }); }}>
        <input className="narrow" aria-label="The caller says" placeholder="The caller says…" value={user} onChange={(event) => setUser(event.target.value)} />
        <input className="mono" aria-label="Fixtures" title="What each extractor returns" aria-invalid={extraction === undefined} value={fixtures} onChange={(event) => setFixtures(event.target.value)} />
        <button className="button" disabled={extraction === undefined}>Try turn</button>
      </form>
      {snapshot.service_effects?.flatMap(({ effect }) => Object.entries(effect)).map(([kind, text], index) => <p key={index} className="binding"><span>{kind}</span> {text}</p>)}
    </>
  );
}
