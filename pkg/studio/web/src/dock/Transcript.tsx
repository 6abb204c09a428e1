import { useEffect, useRef, type ReactElement, type ReactNode } from "react";
import type { CallEvent } from "../api/types";
import { compact } from "../json/value";
import { send, useCall } from "./call";
import { Decide } from "./Tasks";

export function Transcript(): ReactElement {
  const events = useCall((call) => call.events);
  const list = useRef<HTMLDivElement>(null);
  // An event that is taller than the list is shown from its top, which says what happened.
  useEffect(() => void list.current?.scrollTo(0, (list.current.lastElementChild as HTMLElement | null)?.offsetTop ?? 0), [events]);
  return (
    <div className="scroll transcript" role="log" ref={list}>
      {events.map((event, index) => {
        const [tone, label, body] = describe(event) ?? [];
        return label && <div key={index} className={`event ${tone ?? ""}`}><span>{label}</span><div>{body}</div></div>;
      })}
    </div>
  );
}

function describe(event: CallEvent): [tone: string, label: string, body: ReactNode] | undefined {
  const call = <code>{event.name}({compact(event.args ?? {})})</code>;
  switch (event.type) {
    case "user":
      return ["caller", "Caller", event.text];
    case "agent":
      return ["agent", "Agent", event.text];
    case "steer":
    case "thought":
      return ["quiet", event.type, event.text];
    case "tool_result":
      return event.ok ? ["ran", "Ran", <>{call} → <code>{compact(event.result ?? null)}</code></>] : ["refused", "Failed", <>{call} {event.error}</>];
    case "tool_refused":
      return ["refused", "Refused", <>{call}<br />{event.reason}</>];
    case "approval":
      return ["warned", "Approval", <>{call} <Approval operation={event.operation ?? ""} /></>];
    case "warning":
      return ["warned", "Warning", event.message];
    case "error":
      return ["refused", "Error", event.message];
    case "end":
      return ["quiet", "End", event.reason];
    default:
      return undefined;
  }
}

function Approval({ operation }: { operation: string }): ReactElement | null {
  const open = useCall(({ socket, status }) => socket && status?.operations?.find(({ id }) => id === operation)?.status === "awaiting_approval");
  return open ? <div className="line"><Decide onDecide={(approve) => send({ command: { action: "decide", operation, approve } })} /></div> : null;
}
