import { useState, type ReactElement } from "react";
import type { ToolInfo } from "../api/types";
import { useAnalysis } from "../document/analysis";
import { Segmented } from "../ui/Buttons";
import { ArgumentsForm } from "./ArgumentsForm";
import { send } from "./call";
import { sampleArguments } from "./samples";
import { useExtractors } from "./useExtractors";

const MODES = { user: "Caller", agent: "Agent", call: "Call tool", extracted: "Extract", set: "Set state" };
type Mode = keyof typeof MODES;

/** Sends the events of adk-run. With no model, those that speak for it too. */
export function Composer({ playing, tools, skill }: { playing: boolean; tools: ToolInfo[]; skill?: string }): ReactElement {
  const [chosen, setMode] = useState<Mode>("user");
  const [words, setWords] = useState("");
  const extractors = useExtractors(skill);
  const keys = useAnalysis(({ names }) => names?.[""]?.key) ?? [];
  const offered = { user: true, agent: playing, call: playing && tools.length > 0, extracted: playing && extractors.length > 0, set: keys.length > 0 };
  const modes = Object.fromEntries(Object.entries(MODES).filter(([name]) => offered[name as Mode])) as Record<Mode, string>;
  const mode = offered[chosen] ? chosen : "user";
  return (
    <div className="composer">
      <div className="line">
        <Segmented label="Send as" options={modes} value={mode} onChange={setMode} />
        <span className="grow" />
        {playing && <button className="button" title="Stages advance when a turn ends" onClick={() => send("turn")}>End turn</button>}
      </div>
      {(mode === "user" || mode === "agent") && (
        <form className="line" onSubmit={(event) => { event.preventDefault(); send({ [mode]: words }); setWords(""); }}>
          <input aria-label="Message" placeholder={`The ${MODES[mode].toLowerCase()} says…`} value={words} onChange={(event) => setWords(event.target.value)} />
          <button className="button" disabled={words.trim() === ""}>Send</button>
        </form>
      )}
      {mode === "call" && (
        <ArgumentsForm noun="Tool" verb="Call" options={tools.map(({ name, parameters }) => ({ name, sample: sampleArguments(parameters) }))} onSubmit={(name, args) => send({ call: { name, args } })} />
      )}
      {mode === "extracted" && <ArgumentsForm noun="Extractor" verb="Send" options={extractors} onSubmit={(name, result) => send({ extracted: { [name]: result } })} />}
      {mode === "set" && <ArgumentsForm noun="Key" verb="Set" options={keys.map((name) => ({ name, sample: true }))} onSubmit={(key, value) => send({ set: { [key]: value } })} />}
    </div>
  );
}
