import { Check, Lock, X } from "lucide-react";
import type { ReactElement } from "react";
import type { Obstacles, Status, Truth } from "../api/types";

/** Which layer drives, and whether the conversation has met its goal or was ended, which are not the same. */
export function Outcome({ status }: { status: Status }): ReactElement {
  const missing = status.missing_requirements.join(", ");
  return (
    <div className="outcome">
      <span className="pill" title="The open digressions, outermost first">{["main", ...status.overlay_path].join(" › ")}</span>
      {status.phase && <span className="pill">phase {status.phase}</span>}
      <span className={status.complete ? "pill good" : "pill"} title={missing && `Still required: ${missing}`}>{status.complete ? "Complete" : "Not complete"}</span>
      {status.terminated && <span className="pill bad" title="A digression has ended the conversation">Terminated</span>}
    </div>
  );
}

interface Props {
  status: Status;
  obstacles?: Obstacles;
}

export function Stages({ status, obstacles }: Props): ReactElement {
  const shut = Object.entries(obstacles?.steps ?? {});
  const progress = new Map(Object.entries(status.active_progress ?? {}));
  return (
    <section aria-label="Stages">
      <h4>Active</h4>
      {status.active.length === 0 && <p className="muted">Nothing is active.</p>}
      {status.active.map((id) => <div key={id}><span className="chip active">{id}</span><Guard truth={progress.get(id)} /></div>)}
      {shut.length > 0 && <h4>Not open</h4>}
      {shut.map(([id, truth]) => <div key={id}><span className="chip">{id}</span><Guard truth={truth} /></div>)}
      {status.done.length > 0 && <h4>Done</h4>}
      {status.done.map((id) => <span key={id} className="chip done">{id}</span>)}
    </section>
  );
}

const Guard = ({ truth }: { truth?: Truth }): ReactElement | undefined => truth && <ul className="truth"><TruthTree truth={truth} /></ul>;

function TruthTree({ truth: { desc, holds, children } }: { truth: Truth }): ReactElement {
  return (
    <li>
      <div className="fact">{holds ? <Check className="good" aria-label="holds" /> : <X className="error" aria-label="fails" />}<span>{desc}</span></div>
      {children && <ul>{children.map((part, index) => <TruthTree key={index} truth={part} />)}</ul>}
    </li>
  );
}

export function Tools({ status, obstacles }: Props): ReactElement {
  const gates = new Map(Object.entries(obstacles?.tools ?? {}));
  const blocked = Object.entries(status.blocked_tools);
  return (
    <section aria-label="Tools">
      <h4>Tools</h4>
      {status.allowed_tools.length + blocked.length === 0 && <p className="muted">None is named here.</p>}
      {status.allowed_tools.map((tool) => <div key={tool} className="fact"><Check className="good" aria-label="admitted" /><code>{tool}</code></div>)}
      {blocked.map(([tool, reason]) => (
        <div key={tool} className="fact">
          <Lock className="error" aria-label="blocked" />
          <div><code>{tool}</code>{gates.has(tool) ? <Guard truth={gates.get(tool)} /> : <small>{reason}</small>}</div>
        </div>
      ))}
    </section>
  );
}

const TONES: Record<string, string> = { running: "accent", succeeded: "good", completed: "good", awaiting_approval: "warn", failed: "bad", unknown: "bad", declined: "bad" };

export const StatusPill = ({ status }: { status: string }): ReactElement => <span className={`pill ${TONES[status] ?? ""}`}>{status.replace("_", " ")}</span>;
