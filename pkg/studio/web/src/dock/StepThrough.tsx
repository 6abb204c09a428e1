import { ChevronLeft, ChevronRight, Footprints } from "lucide-react";
import { useEffect, useRef, type ReactElement } from "react";
import type { Snapshot } from "../api/types";
import { marksOf, useShowMarks } from "../canvas/marks";
import { useText } from "../document/store";
import { compact } from "../json/value";
import { showTab } from "../shell/view";
import { IconButton } from "../ui/Buttons";
import { Empty, Pending } from "../ui/Empty";
import { stepThrough, useReplay } from "./replay";
import { Outcome, Stages, StatusPill, Tools, Triggers } from "./StatusView";

const goTo = (at: number): void => useReplay.setState({ at });

export function StepThrough(): ReactElement {
  const { replay, at } = useReplay();
  const trace = useText() === replay?.text ? replay.trace : undefined;
  const snapshot = trace?.snapshots[at];
  useShowMarks("Step through", snapshot, trace?.skill);
  if (!trace) {
    return (
      <Empty icon={Footprints} title={replay ? "The spec has changed since this replay" : "Nothing to step through yet"}>
        <p>Choose a script under Tests, or a counterexample under Prove.</p>
        {replay ? <button className="button primary" onClick={() => void stepThrough(replay.source)}>Replay it</button> : <button className="button" onClick={() => showTab("Tests")}>Go to Tests</button>}
      </Empty>
    );
  }
  if (!snapshot) return <Pending error={trace.result.failures.map((failure) => failure.message).join("\n")} />;
  const last = trace.snapshots.length - 1;
  const status = marksOf(snapshot)?.status;
  return (
    <div className="stack">
      <div className="bar">
        <IconButton icon={ChevronLeft} label="Previous event" disabled={at === 0} onClick={() => goTo(at - 1)} />
        <input type="range" aria-label="Event" max={last} value={at} onChange={(event) => goTo(event.target.valueAsNumber)} />
        <IconButton icon={ChevronRight} label="Next event" disabled={at === last} onClick={() => goTo(at + 1)} />
        <strong className="grow clip" title={trace.result.name}>{trace.result.name}</strong>
        {status && <Outcome status={status} />}
      </div>
      <div className="split">
        <Events snapshots={trace.snapshots} at={at} />
        <div className="standing">
          {snapshot.failures?.map((failure, index) => <p key={index} className="fault error">{failure}</p>)}
          {status && <><Stages status={status} guards={snapshot.guards} /><div><Tools status={status} guards={snapshot.guards} /><Triggers guards={snapshot.guards} /></div></>}
          <Facts snapshot={snapshot} />
        </div>
      </div>
    </div>
  );
}

function Events({ snapshots, at }: { snapshots: Snapshot[]; at: number }): ReactElement {
  const current = useRef<HTMLButtonElement>(null);
  useEffect(() => void current.current?.scrollIntoView({ block: "nearest" }), [at]);
  return (
    <div className="picker">
      {snapshots.map(({ event, failures }, index) => (
        <button key={index} ref={index === at ? current : undefined} className="entry-link" aria-current={index === at} title={event} onClick={() => goTo(index)}>
          <small>{index}</small><span>{event}</span>{failures && <i className="dot error" />}
        </button>
      ))}
    </div>
  );
}

function Facts({ snapshot: { state = {}, effects, tasks, operations } }: { snapshot: Snapshot }): ReactElement {
  return (
    <section aria-label="State">
      <h4>{tasks ? "Tasks" : "State"}</h4>
      {Object.entries(state).map(([key, value]) => <p key={key} className="binding"><span>{key}</span> {compact(value)}</p>)}
      {tasks?.map(({ id, skill, status }) => <p key={id} className="binding"><span>{id}</span> {skill.name} <StatusPill status={status} /></p>)}
      {operations?.map(({ id, tool, status }) => <p key={id} className="binding"><span>{id}</span> {tool} <StatusPill status={status} /></p>)}
      {effects && <h4>Effects</h4>}
      {effects?.map(({ kind, text }, index) => <p key={index} className="binding"><span>{kind}</span> {text}</p>)}
    </section>
  );
}
