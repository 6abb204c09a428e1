import { useState, type ReactElement } from "react";
import { compact, tryParse, type Json } from "../json/value";

interface Props {
  /** What is being chosen, such as "Tool", and the verb on the button. */
  noun: string;
  verb: string;
  options: { name: string; sample: Json }[];
  onSubmit: (name: string, value: Json) => void;
}

/** One line: choose something by name, and give it JSON. */
export function ArgumentsForm({ noun, verb, options, onSubmit }: Props): ReactElement {
  const [chosen, choose] = useState<string>();
  const [typed, setTyped] = useState<string>();
  const option = options.find(({ name }) => name === chosen) ?? options[0];
  const text = typed ?? compact(option?.sample ?? {});
  const value = tryParse(text);
  return (
    <form className="line grow" onSubmit={(event) => { event.preventDefault(); if (option && value !== undefined) onSubmit(option.name, value); }}>
      <select aria-label={noun} value={option?.name} onChange={(event) => { choose(event.target.value); setTyped(undefined); }}>
        {options.map(({ name }) => <option key={name}>{name}</option>)}
      </select>
      <input className="mono" aria-label={`${noun} JSON`} aria-invalid={value === undefined} spellCheck={false} value={text} onChange={(event) => setTyped(event.target.value)} />
      <button className="button" disabled={!option || value === undefined}>{verb}</button>
    </form>
  );
}
