import { useState, type ReactElement } from "react";
import { create } from "zustand";
import { useAnalysis } from "../document/analysis";
import { rename } from "../document/edits";
import { compact, isNumber, pretty, tryParse } from "../json/value";
import { shapeOf } from "../schema/schema";
import { onNewDocument } from "../shell/view";
import { replace, type, type FieldProps } from "./props";
import { suggestionsFor } from "./Suggestions";

export function StringField({ schema, value, path, label }: FieldProps<string>): ReactElement {
  const renamable = useAnalysis((analysis) => analysis.renamable?.includes(path));
  if (renamable) return <NameInput label={label} name={value} onRename={(name) => rename(path, value, name)} />;
  const common = { "aria-label": label, value, onChange: (event: { target: { value: string } }) => type(path, event.target.value) };
  const list = suggestionsFor(schema);
  return list ? <input className="mono" list={list} placeholder={schema["x-ref"]} spellCheck={false} {...common} /> : <textarea rows={1} {...common} />;
}

interface NameProps {
  label: string;
  name: string;
  list?: string;
  onRename: (name: string) => Promise<unknown>;
}

/** A name changes only when it is finished, since on the way it may pass through another's. */
export function NameInput({ label, name, list, onRename }: NameProps): ReactElement {
  const [typed, setTyped] = useState<string>();
  const finish = async (): Promise<void> => {
    if (typed !== undefined && typed !== name) await onRename(typed);
    setTyped(undefined);
  };
  return (
    <input
      className="mono"
      aria-label={label}
      list={list}
      spellCheck={false}
      data-own-undo={typed === undefined ? undefined : ""}
      value={typed ?? name}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={() => void finish()}
      onKeyDown={(event) => {
        if (event.key === "Enter") event.currentTarget.blur();
        if (event.key === "Escape") setTyped(undefined);
      }}
    />
  );
}

export function EnumField({ schema, value, path, label }: FieldProps): ReactElement {
  return (
    <select aria-label={label} value={String(value)} onChange={(event) => replace(path, event.target.value)}>
      {schema.enum?.map((option) => typeof option === "string" && <option key={option}>{option}</option>)}
    </select>
  );
}

export function BooleanField({ value, path, label }: FieldProps): ReactElement {
  return (
    <label className="switch">
      <input type="checkbox" role="switch" aria-label={label} checked={value === true} onChange={(event) => replace(path, event.target.checked)} />
      {String(value)}
    </label>
  );
}

interface Typed {
  text: string;
  /** The value that the document had when this was typed. */
  standsFor: string;
  valid: boolean;
}

/** What was typed at each pointer outlives its box, so that looking at another stage loses nothing. */
const useTyped = create<Record<string, Typed | undefined>>(() => ({}));
onNewDocument(() => useTyped.setState({}, true));

/** A number or any free-form value. Text that is not yet one stays in the box, and out of the document. */
export function JsonField({ schema, value, path, label }: FieldProps): ReactElement {
  const typed = useTyped((all) => all[path]);
  const shown = typed?.standsFor === compact(value) ? typed : { text: pretty(value), valid: true };
  const numeric = shapeOf(schema) === "number";
  const change = (text: string): void => {
    const parsed = tryParse(text);
    const valid = parsed !== undefined && (!numeric || isNumber(parsed));
    useTyped.setState({ [path]: { text, valid, standsFor: compact(valid ? parsed : value) } });
    if (valid) type(path, parsed);
  };
  return (
    <div className="json-field">
      <textarea
        className="mono"
        rows={1}
        aria-label={label}
        aria-invalid={!shown.valid}
        data-own-undo={shown.valid ? undefined : ""}
        spellCheck={false}
        value={shown.text}
        onChange={(event) => change(event.target.value)}
      />
      {!shown.valid && (
        <p className="fault error">
          {numeric ? "Not a number yet, so not in the spec. " : "Not JSON yet, so not in the spec. Text needs quotes. "}
          <button className="link" onClick={() => useTyped.setState({ [path]: undefined })}>Discard</button>
        </p>
      )}
    </div>
  );
}
