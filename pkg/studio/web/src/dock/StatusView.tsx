import { Check, Lock, LockOpen, X } from "lucide-react";
import type { ReactElement } from "react";
import type { Guards, Status, Truth } from "../api/types";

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
  guards?: Guards;
}

export function Stages({ status, guards }: Props): ReactElement {
  const entries = new Map(Object.entries(guards?.steps ?? {}));
  const shut = [...entries].filter(([id]) => !status.active.includes(id));
  const progress = new Map(Object.entries(status.active_progress ?? {}));
  return (
    <section aria-label="Stages">
      <h4>Active</h4>
      {status.active.length === 0 && <p className="muted">Nothing is active.</p>}
      {status.active.map((id) => (
        <div key={id}><span className="chip active">{id}</span><Guard title="Opens when" truth={entries.get(id)} /><Guard title="Done when" truth={progress.get(id)} /></div>
      ))}
      {shut.length > 0 && <h4>Not open</h4>}
      {shut.map(([id, truth]) => <div key={id}><span className="chip">{id}</span><Guard title="Opens when" truth={truth} /></div>)}
      {status.done.length > 0 && <h4>Done</h4>}
      {status.done.map((id) => <span key={id} className="chip done">{id}</span>)}
    </section>
  );
}

export function Triggers({ guards }: Pick<Props, "guards">): ReactElement | null {
  const triggers = Object.entries(guards?.digressions ?? {});
  if (triggers.length === 0) return null;
  return (
    <section aria-label="Triggers">
      <h4>Digressions</h4>
      {triggers.map(([name, truth]) => <div key={name}><span className="chip">{name}</span><Guard title="Opens when" truth={truth} /></div>)}
    </section>
  );
}

function Guard({ title, truth }: { title?: string; truth?: Truth }): ReactElement | undefined {
  return truth && <div className="guard">{title && <span>{title}</span>}<ul className="truth"><TruthTree truth={truth} /></ul></div>;
}

function TruthTree({ truth: { desc, holds, children } }: { truth: Truth }): ReactElement {
  return (
    <li>
      <div className="fact">{holds ? <Check className="good" aria-label="holds" /> : <X className="error" aria-label="fails" />}<span>{desc}</span></div>
      {children && <ul>{children.map((part, index) => <TruthTree key={index} truth={part} />)}</ul>}
    </li>
  );
}

export function Tools({ status, guards }: Props): ReactElement {
  const gates = new Map(Object.entries(guards?.tools ?? {}));
  const blocked = Object.entries(status.blocked_tools);
  return (
    <section aria-label="Tools">
      <h4>Tools</h4>
      {status.allowed_tools.length + blocked.length === 0 && <p className="muted">None is named here.</p>}
      {status.allowed_tools.map((tool) => (
        <div key={tool} className="fact">
          <LockOpen className="good" aria-label="admitted" />
          <div><code>{tool}</code><Guard truth={gates.get(tool)} /></div>
        </div>
      ))}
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

export const StatusPill = ({ status }: { status: string }): ReactElement => <span className={`pill ${TONES[status] ?? ""}`}>{status.replaceAll("_", " ")}</span>;
