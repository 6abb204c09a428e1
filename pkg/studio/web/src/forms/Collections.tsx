import { ArrowUp, ChevronRight, Plus } from "lucide-react";
import { useState, type ReactElement, type ReactNode } from "react";
import { join, within } from "../json/pointer";
import { isObject, type Json, type JsonObject } from "../json/value";
import { blank } from "../schema/blank";
import { isScalar, memberSchema, shapeOf } from "../schema/schema";
import { complain } from "../shell/notice";
import { useView } from "../shell/view";
import { IconButton, RemoveButton } from "../ui/Buttons";
import { Faults } from "./Faults";
import { Field } from "./Field";
import { focusField } from "./focus";
import { add, move, remove, type FieldProps } from "./props";
import { NameInput } from "./Scalars";
import { suggestionsFor } from "./Suggestions";

/** A list of records with more items than this starts folded. */
const UNFOLDED = 2;

export function ListField({ schema, value, path, label }: FieldProps<Json[]>): ReactElement {
  const [folded] = useState(value.length > UNFOLDED ? value.length : 0);
  const itemSchema = (index: number): FieldProps["schema"] => {
    const item = memberSchema(schema, String(index));
    return schema["x-ref"] ? { ...item, "x-ref": schema["x-ref"] } : item;
  };
  const append = async (): Promise<void> => {
    if (await add(`${path}/-`, blank(itemSchema(value.length)))) await focusField(join(path, value.length));
  };
  return (
    <div className="list">
      {value.map((item, index) => {
        const [at, name, own] = [join(path, index), `${label} ${index + 1}`, itemSchema(index)];
        const field = <><Field schema={own} value={item} path={at} label={name} /><Faults path={at} /></>;
        const buttons = schema.maxItems !== value.length && (
          <>
            {index > 0 && !isScalar(own) && <IconButton icon={ArrowUp} label={`Move ${name} up`} onClick={() => void move(at, join(path, index - 1))} />}
            <RemoveButton label={`Remove ${name}`} onClick={() => remove(at)} />
          </>
        );
        return shapeOf(own) === "record" ? (
          <Card key={index} path={at} title={headline(item) || name} buttons={buttons} folded={index < folded}>{field}</Card>
        ) : (
          <div key={index} className="item" data-path={at}><div className="grow">{field}</div><span className="item-buttons">{buttons}</span></div>
        );
      })}
      {value.length < (schema.maxItems ?? Infinity) && (
        <button className="add" aria-label={`Add to ${label}`} onClick={() => void append()}><Plus /> Add</button>
      )}
    </div>
  );
}

const headline = (item: Json): string | undefined => Object.values(isObject(item) ? item : {}).find((member) => typeof member === "string");

interface CardProps {
  path: string;
  title: string;
  buttons: ReactNode;
  folded: boolean;
  children: ReactNode;
}

/** A card opens when something in it is jumped to, unless it was folded since. */
function Card({ path, title, buttons, folded, children }: CardProps): ReactElement {
  const jump = useView((view) => (within(view.selected, path) ? view.jump : undefined));
  const [chosen, choose] = useState<{ open: boolean; jump?: object }>({ open: !folded });
  const open = (jump !== undefined && jump !== chosen.jump) || chosen.open;
  return (
    <div className="card" data-path={path}>
      <div className="card-head">
        <button className="fold" aria-expanded={open} onClick={() => choose({ open: !open, jump })}><ChevronRight /><span>{title}</span></button>
        {buttons}
      </div>
      {open && <div className="card-body">{children}</div>}
    </div>
  );
}

export function MapField({ schema, value, path, label }: FieldProps<JsonObject>): ReactElement {
  const entry = memberSchema(schema, "");
  const renameKey = async (from: string, name: string): Promise<void> => {
    if (Object.hasOwn(value, name)) complain(`${label} already has '${name}'.`);
    else await move(join(path, from), join(path, name));
  };
  const append = async (): Promise<void> => {
    let count = 1;
    while (Object.hasOwn(value, `key_${count}`)) count++;
    const at = join(path, `key_${count}`);
    if (await add(at, shapeOf(entry) === "json" ? true : blank(entry))) await focusField(at);
  };
  return (
    <div className="list">
      {Object.entries(value).map(([key, member], index) => (
        <div key={index} className={shapeOf(entry) === "record" ? "entry card" : "entry"} data-path={join(path, key)}>
          <NameInput label={`${label} key ${index + 1}`} name={key} list={suggestionsFor(schema)} onRename={(name) => renameKey(key, name)} />
          <div className="entry-value"><Field schema={entry} value={member} path={join(path, key)} label={key} /></div>
          <RemoveButton label={`Remove ${key}`} onClick={() => remove(join(path, key))} />
          <Faults path={join(path, key)} />
        </div>
      ))}
      <button className="add" aria-label={`Add to ${label}`} onClick={() => void append()}><Plus /> Add</button>
    </div>
  );
}
