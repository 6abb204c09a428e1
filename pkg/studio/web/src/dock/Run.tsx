import { Phone, PhoneOff, TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import { marksOf } from "../canvas/marks";
import { useAnalysis } from "../document/analysis";
import { Empty } from "../ui/Empty";
import { hangUp, startCall, useCall } from "./call";
import { Composer } from "./Composer";
import { Outcome, Stages, Tools } from "./StatusView";
import { Transcript } from "./Transcript";

export function Run(): ReactElement {
  const { socket, events, ready, status: standing, current } = useCall();
  const valid = useAnalysis(({ check }) => check.valid);
  const start = <button className="button primary" disabled={!valid} onClick={startCall}><Phone /> {events.length > 0 ? "Call again" : "Start a call"}</button>;
  if (!socket && events.length === 0) {
    return (
      <Empty icon={Phone} title="Talk to the agent, in text">
        <p>{valid ? "The call is sandboxed: tools that would reach outside give their mock results. With no API key, you play the model too." : "Fix the errors under Problems first."}</p>
        {start}
      </Empty>
    );
  }
  const status = marksOf(standing)?.status;
  const playing = ready?.model === "stdin";
  return (
    <div className="split">
      <div className="stack grow">
        <div className="bar">
          <span className="pill">Sandboxed</span>
          <span className="grow clip muted">{!socket ? "The call has ended" : current && (!ready ? "Connecting…" : playing ? "You play the model" : ready.model)}</span>
          {socket && !current && <><span className="pill warn"><TriangleAlert /> Running an earlier revision</span><button className="link" disabled={!valid} onClick={startCall}>Restart</button></>}
          {socket ? <button className="button" onClick={hangUp}><PhoneOff /> Hang up</button> : start}
        </div>
        <Transcript />
        {socket && ready && <Composer playing={playing} tools={ready.tools ?? []} skill={marksOf(standing)?.skill} />}
      </div>
      {status && <div className="side"><Outcome status={status} /><Stages status={status} /><Tools status={status} /></div>}
    </div>
  );
}
