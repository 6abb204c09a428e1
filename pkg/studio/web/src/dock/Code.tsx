import { Download } from "lucide-react";
import { useState, type ReactElement } from "react";
import { askForFile } from "../api/client";
import { downloadOf } from "../document/file";
import { useAnswer } from "../document/useAnswer";
import { Segmented } from "../ui/Buttons";
import { CodeViewer } from "../ui/CodeEditor";
import { Pending } from "../ui/Empty";

const LANGUAGES = { go: "Go", python: "Python", rust: "Rust" };

export function Code(): ReactElement {
  const [language, setLanguage] = useState<keyof typeof LANGUAGES>("go");
  const [chosen, choose] = useState<string>();
  const { data, error } = useAnswer<{ files: { path: string; contents: string }[] }>("project", { language });
  const file = data?.files.find(({ path }) => path === chosen) ?? data?.files.find(({ path }) => /(^|\/)tools\./.test(path)) ?? data?.files[0];
  const zip = (): void => downloadOf(`agent-${language}.zip`, (text) => askForFile("zip", { text, language }));
  return (
    <div className="stack">
      <div className="bar">
        <Segmented label="Language" options={LANGUAGES} value={language} onChange={setLanguage} />
        <span className="grow clip muted">A server with a function to fill in for each mock tool</span>
        <button className="button primary" disabled={!data} onClick={zip}><Download /> Download zip</button>
      </div>
      {data && file ? (
        <div className="split">
          <div className="picker">
            {data.files.map(({ path }) => <button key={path} className="entry-link" aria-current={path === file.path} onClick={() => choose(path)}><span>{path}</span></button>)}
          </div>
          <CodeViewer path={file.path} text={file.contents} />
        </div>
      ) : <Pending error={error} />}
    </div>
  );
}
