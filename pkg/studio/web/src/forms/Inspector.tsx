import { Plus, Trash2 } from "lucide-react";
import { useEffect, type ReactElement } from "react";
import { useAnalysis, useBroken } from "../document/analysis";
import { editGraph } from "../document/edits";
import { editor, useEditor } from "../document/store";
import { find } from "../json/pointer";
import { isObject, type Json } from "../json/value";
import { schemaAt, sectionsOf, type Schema } from "../schema/schema";
import { useRootSchema } from "../schema/store";
import { useSubject, type Subject } from "../shell/selection";
import { select, useView } from "../shell/view";
import { IconButton } from "../ui/Buttons";
import { Faults } from "./Faults";
import { Field } from "./Field";
import { fieldAt } from "./focus";
import { remove, titleOf } from "./props";
import { create, RecordField } from "./RecordField";
import { Suggestions } from "./Suggestions";

export function Inspector(): ReactElement {
  const subject = useSubject();
  const { node, section, skill, path, scope } = subject;
  const root = useRootSchema();
  const value = useEditor((state) => find(state.value, path));
  const schema = useEditor((state) => schemaAt(root, state.value, path));
  const broken = useBroken();
  const bare = useAnalysis((analysis) => analysis.definition);
  const title = node?.name ?? (section === undefined ? (skill?.name ?? bare ?? "Agent") : titleOf(section));
  const discard = (): void => {
    if (node) void editGraph({ action: "remove", nodes: [node.id] });
    else remove(path);
    select(section === undefined && !node ? "" : scope);
  };
  useHighlight(path);
  return (
    <aside className="inspector" aria-label="Inspector" onBlur={() => void editor.endRun()}>
      <header>
        <div className="grow">
          <span className="eyebrow">{node?.kind ?? (section === undefined ? "Settings" : "Section")}{skill && ` · ${skill.name}`}</span>
          <h2>{title}</h2>
        </div>
        {value !== undefined && path !== "" && !broken && <IconButton icon={Trash2} label={`Delete ${title}`} onClick={discard} />}
      </header>
      <fieldset key={path} disabled={broken}>
        {section !== undefined && <p className="lead">{schema.description}</p>}
        {bare && path === "" && (
          <p className="lead">
            A bare {bare.toLowerCase()} has no tools or tests. <button className="link" onClick={() => void editGraph({ action: "wrap" })}>Make it a whole spec</button>
          </p>
        )}
        <Faults path={path} />
        <Form subject={subject} schema={schema} value={value} title={title} />
      </fieldset>
      <Suggestions scope={scope} />
    </aside>
  );
}

function Form({ subject, schema, value, title }: { subject: Subject; schema: Schema; value: Json | undefined; title: string }): ReactElement | null {
  const { node, section, path } = subject;
  if (value === undefined) {
    return section === undefined ? null : <button className="button" onClick={() => void create(path, schema)}><Plus /> Add {title.toLowerCase()}</button>;
  }
  if (!node && section === undefined && isObject(value)) return <RecordField schema={schema} value={value} path={path} label={title} omit={sectionsOf(schema)} />;
  return <Field schema={schema} value={value} path={path} label={title} />;
}

/** Scrolls to the field that was jumped to, and flashes it. */
function useHighlight(subject: string): void {
  const selected = useView((view) => view.selected);
  const jump = useView((view) => view.jump);
  useEffect(() => {
    const field = selected === subject ? undefined : fieldAt(selected);
    field?.scrollIntoView({ block: "center" });
    field?.animate({ backgroundColor: ["var(--flash)", "var(--flash)", "transparent"] }, 1400);
  }, [selected, subject, jump]);
}
