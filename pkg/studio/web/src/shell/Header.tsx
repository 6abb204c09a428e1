import { ChevronDown, Redo2, Undo2 } from "lucide-react";
import { useRef, type ReactElement } from "react";
import { analyze, useAnalysis, useChecked } from "../document/analysis";
import { exportFile, importFile, newDocument, openExample, reloadFile, saveFile } from "../document/file";
import { editor, useEditor } from "../document/store";
import { baseName, useWorkspace } from "../document/workspace";
import { IconButton } from "../ui/Buttons";
import { count } from "../ui/Empty";
import { Menu, MenuItem } from "../ui/Menu";
import { showTab } from "./view";

export function Header(): ReactElement {
  const { file, text: onDisk, bases } = useWorkspace();
  const unsaved = useEditor(({ history }) => history.present.text !== onDisk);
  const overtaken = useEditor(({ history }) => bases[history.present.reading] !== onDisk) && unsaved && onDisk !== "";
  const state = overtaken
    ? <><span className="pill warn">Changed on disk</span> <button className="link" onClick={() => void reloadFile()}>Load the file</button></>
    : unsaved ? "Unsaved changes" : "Saved";
  const canUndo = useEditor(({ history }) => history.past.length > 0);
  const canRedo = useEditor(({ history }) => history.future.length > 0);
  return (
    <header className="header">
      <h1><img src={`${import.meta.env.BASE_URL}assets/icon.svg`} alt="" />adk <span>Studio</span></h1>
      <FileMenu />
      <IconButton icon={Undo2} label="Undo" disabled={!canUndo} onClick={() => void editor.undo()} />
      <IconButton icon={Redo2} label="Redo" disabled={!canRedo} onClick={() => void editor.redo()} />
      <p className="file" title={file}>
        {file ? <><strong>{baseName(file)}</strong>{state}</> : "Kept in this browser"}
      </p>
      <Verdict />
      {file ? <button className="button primary" disabled={!unsaved} onClick={() => void saveFile()}>Save</button> : <button className="button" onClick={exportFile}>Export</button>}
    </header>
  );
}

function FileMenu(): ReactElement {
  const { file, examples } = useWorkspace();
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Menu className="button quiet" label={<>File <ChevronDown /></>}>
        <MenuItem onClick={newDocument}>New agent</MenuItem>
        <MenuItem onClick={() => picker.current?.click()}>Import…</MenuItem>
        <MenuItem onClick={exportFile}>Export</MenuItem>
        <MenuItem onClick={saveFile} disabled={!file} shortcut="Ctrl+S" hint={file ? undefined : "Start the Studio with a SPEC to save to it."}>
          {file ? `Save to ${baseName(file)}` : "Save"}
        </MenuItem>
        {file && <MenuItem onClick={reloadFile}>Reload from disk</MenuItem>}
        <h3>Gallery</h3>
        {examples.map(({ name, description }) => <MenuItem key={name} hint={description} onClick={() => openExample(name)}>{name}</MenuItem>)}
      </Menu>
      <input
        ref={picker}
        type="file"
        accept=".json,application/json"
        hidden
        onChange={({ target }) => {
          const chosen = target.files?.[0];
          if (chosen) void importFile(chosen).then(() => (target.value = ""));
        }}
      />
    </>
  );
}

function Verdict(): ReactElement {
  const errors = useAnalysis(({ check }) => check.diagnostics.filter((fault) => fault.severity === "error").length);
  const blocking = useAnalysis(({ plan }) => plan?.blocking ?? 0);
  const failure = useAnalysis((analysis) => analysis.failure);
  const checked = useChecked();
  if (failure !== undefined) return <button className="pill bad" title={failure} onClick={() => void analyze()}>Not checked: try again</button>;
  const [tone, text] = errors > 0 ? ["bad", count(errors, "error")] : blocking > 0 ? ["warn", `${count(blocking, "question")} to answer`] : ["good", "Valid"];
  return <button className={`pill ${tone}`} aria-busy={!checked} onClick={() => showTab("Problems")}>{text}</button>;
}
