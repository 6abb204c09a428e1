import { Footprints, ShieldCheck, ShieldQuestion } from "lucide-react";
import type { ReactElement } from "react";
import { create } from "zustand";
import { ask, messageOf } from "../api/client";
import type { Severity } from "../api/types";
import { editor, useText } from "../document/store";
import type { Json } from "../json/value";
import { onNewDocument } from "../shell/view";
import { count, Empty, Pending } from "../ui/Empty";
import { jumpTo, SeverityIcon } from "./Problems";
import { stepThrough } from "./replay";

interface Report {
  exhaustive: boolean;
  reason?: string;
  states: number;
  assumed?: string[];
  findings: { severity: Severity; property: string; path: string; line: number; column: number; message: string; scenario?: Json }[];
}

const useProof = create<{ proof?: { text: string; abort: AbortController; report?: Report; error?: string } }>(() => ({}));

onNewDocument(() => {
  useProof.getState().proof?.abort.abort();
  useProof.setState({ proof: undefined });
});

/** A proof can take long, so it starts only when asked for, and ends the one before it. */
async function prove(): Promise<void> {
  const text = await editor.finishedText();
  useProof.getState().proof?.abort.abort();
  const proof = { text, abort: new AbortController() };
  useProof.setState({ proof });
  const outcome = await ask<Report>("prove", { text }, proof.abort.signal).then(
    (report) => ({ report }),
    (error: unknown) => ({ error: messageOf(error) }),
  );
  if (!proof.abort.signal.aborted) useProof.setState({ proof: { ...proof, ...outcome } });
}

export function Prove(): ReactElement {
  const { proof } = useProof();
  if (useText() !== proof?.text) {
    return (
      <Empty icon={ShieldQuestion} title={proof ? "The spec has changed since the last proof" : "Try every possible call"}>
        <p>Looks for a gate that can be bypassed, a double commit, a dead end and a stage that no call reaches.</p>
        <button className="button primary" onClick={() => void prove()}>Prove</button>
      </Empty>
    );
  }
  if (!proof.report) return <Pending error={proof.error}><button className="button" onClick={() => void prove()}>Try again</button></Pending>;
  const { exhaustive, reason, states, assumed, findings } = proof.report;
  const extent = exhaustive ? `Every call was tried: ${count(states, "state")}.` : `Not every call was tried: ${reason ?? ""} (${count(states, "state")}).`;
  const assumption = assumed && ` The application is taken to set ${assumed.join(", ")}.`;
  if (findings.length === 0) {
    return <Empty icon={exhaustive ? ShieldCheck : ShieldQuestion} title={exhaustive ? "Proved" : "Nothing found, but not proved"}><p>{extent}{assumption}</p></Empty>;
  }
  return (
    <div className="rows">
      <h4>{count(findings.length, "finding")} <span>{extent}{assumption}</span></h4>
      {findings.map(({ scenario, ...finding }, index) => (
        <div key={index} className="row">
          <SeverityIcon severity={finding.severity} />
          <button className="cause" onClick={() => jumpTo(finding)}>{finding.message}<small>{finding.property} · {finding.path}</small></button>
          {scenario && <button className="button" onClick={() => void stepThrough({ script: scenario })}><Footprints /> Counterexample</button>}
        </div>
      ))}
    </div>
  );
}
