import { History } from "lucide-react";
import { useState, type ReactElement } from "react";
import { create } from "zustand";
import { ask } from "../api/client";
import { replaceDocument } from "../document/file";
import { editor } from "../document/store";
import { useAnswer } from "../document/useAnswer";
import { useWorkspace } from "../document/workspace";
import { announce, complain } from "../shell/notice";
import { onNewDocument } from "../shell/view";
import { Empty, Pending } from "../ui/Empty";

interface Version {
  name: string;
  version: string;
  created_at: string;
  message?: string;
  labels: string[];
}

interface Listing {
  name: string;
  versions: Version[];
  bundles: { name: string }[];
  current?: string;
  warning?: string;
}

const LABELS = ["staging", "prod"];

/** The message outlives the panel, since a refused version sends one to Problems or Tests. */
const useFields = create(() => ({ name: "", message: "", label: "" }));
onNewDocument(() => useFields.setState(useFields.getInitialState()));

export function Versions(): ReactElement {
  const store = useWorkspace((workspace) => workspace.store);
  const fields = useFields();
  const [writes, setWrites] = useState(0);
  const { data, error } = useAnswer<Listing>("versions", { name: fields.name, writes });
  const write = (request: Promise<unknown>): void => void request.catch(complain).then(() => setWrites((n) => n + 1));
  const push = async (): Promise<void> => {
    const { created, version } = await ask<Version & { created: boolean }>("push", { text: await editor.finishedText(), ...fields });
    if (!created) announce(`Nothing has changed since version ${version}.`);
    useFields.setState({ message: "", label: "" });
  };
  // The label must still be where this list shows it, or someone else's move would be undone unseen.
  const point = (label: string, { name, version }: Version): void =>
    write(ask("label", { name, version, label, expected: data?.versions.find(({ labels }) => labels.includes(label))?.version ?? "none" }));
  const bind = (key: keyof typeof fields): object => ({ value: fields[key], onChange: (event: { target: { value: string } }) => useFields.setState({ [key]: event.target.value }) });
  return (
    <div className="stack">
      <form className="bar" onSubmit={(event) => { event.preventDefault(); write(push()); }}>
        <input className="narrow mono" aria-label="Bundle" title="The bundle's name" placeholder={data?.name} list="bundles" {...bind("name")} />
        <input aria-label="Message" placeholder="What changed?" {...bind("message")} />
        <input className="narrow" aria-label="Label" placeholder="Label (optional)" list="labels" {...bind("label")} />
        <button className="button primary">Save version</button>
        <datalist id="bundles">{data?.bundles.map(({ name }) => <option key={name} value={name} />)}</datalist>
        <datalist id="labels">{LABELS.map((label) => <option key={label} value={label} />)}</datalist>
      </form>
      {data?.warning && <p className="banner">{data.warning}</p>}
      {!data && <Pending error={error} />}
      {data?.versions.length === 0 && <Empty icon={History} title="No versions yet"><p>A valid spec whose tests pass can be saved in {store}.</p></Empty>}
      {data && data.versions.length > 0 && (
        <div className="rows">
          {data.versions.toReversed().map((version) => <Row key={version.version} entry={version} current={version.version === data.current} onPoint={point} />)}
        </div>
      )}
    </div>
  );
}

function Row({ entry, current, onPoint }: { entry: Version; current: boolean; onPoint: (label: string, entry: Version) => void }): ReactElement {
  const { name, version, message, labels } = entry;
  const open = async (): Promise<void> => {
    const chosen = useFields.getState().name;
    await replaceDocument(() => ask("open", { name, version }));
    useFields.setState({ name: chosen });
  };
  return (
    <div className="row version" role="group" aria-label={message ?? version}>
      <div className="grow">
        {message ?? <span className="muted">No message</span>}
        {labels.map((label) => <span key={label} className={label === "prod" ? "pill good" : "pill accent"}>{label}</span>)}
        <small><code>{version}</code> · {new Date(entry.created_at).toLocaleString()}{current && " · in the editor"}</small>
      </div>
      {LABELS.map((label) => <button key={label} className="button" disabled={labels.includes(label)} onClick={() => onPoint(label, entry)}>Point {label} here</button>)}
      <button className="button" disabled={current} onClick={() => void open()}>Open</button>
    </div>
  );
}
