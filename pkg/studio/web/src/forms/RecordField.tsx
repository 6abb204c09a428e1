import { Plus } from "lucide-react";
import type { ReactElement } from "react";
import { join } from "../json/pointer";
import type { Json, JsonObject } from "../json/value";
import { blank } from "../schema/blank";
import { memberSchema, shapeOf, type Schema } from "../schema/schema";
import { RemoveButton } from "../ui/Buttons";
import { Menu, MenuItem } from "../ui/Menu";
import { Faults } from "./Faults";
import { Field } from "./Field";
import { focusField } from "./focus";
import { add, remove, titleOf, type FieldProps } from "./props";

/** Shows the fields that are required or set, in the schema's order, and offers the rest. */
export function RecordField({ schema, value, path, omit = [] }: FieldProps<JsonObject> & { omit?: string[] }): ReactElement {
  const names = [...new Set([...Object.keys(schema.properties ?? {}), ...Object.keys(value)])].filter((name) => !omit.includes(name));
  const isRequired = (name: string): boolean => schema.required?.includes(name) ?? false;
  const shown = names.filter((name) => Object.hasOwn(value, name) || isRequired(name));
  const aliased = shown.map((name) => memberSchema(schema, name)["x-alias-of"]);
  const offered = names.filter((name) => !shown.includes(name) && !aliased.includes(name) && !memberSchema(schema, name)["x-alias-of"]);
  return (
    <div className="record">
      {shown.map((name) => (
        <Member key={name} name={name} schema={memberSchema(schema, name)} value={value[name]} path={join(path, name)} required={isRequired(name)} />
      ))}
      {offered.length > 0 && (
        <Menu className="add" label={<><Plus /> Add field</>}>
          {offered.map((name) => (
            <MenuItem key={name} hint={memberSchema(schema, name).description} onClick={() => create(join(path, name), memberSchema(schema, name))}>
              {titleOf(name)}
            </MenuItem>
          ))}
        </Menu>
      )}
    </div>
  );
}

/** Adds a field. A list starts with one item, as that is what it was wanted for. */
export async function create(path: string, schema: Schema): Promise<void> {
  const value = blank(schema);
  const empty = Array.isArray(value) && value.length === 0;
  if (await add(path, empty ? [blank(memberSchema(schema, "0"))] : value)) await focusField(path);
}

interface MemberProps {
  name: string;
  schema: Schema;
  value: Json | undefined;
  path: string;
  required: boolean;
}

function Member({ name, schema, value, path, required }: MemberProps): ReactElement {
  const label = titleOf(name);
  return (
    <div className={`member ${shapeOf(schema)}-member`} data-path={path}>
      <div className="member-head">
        <span className="label">{label}</span>
        {!required && <RemoveButton label={`Remove ${label}`} onClick={() => remove(path)} />}
      </div>
      {schema.description && <p className="hint">{schema.description}</p>}
      {value === undefined ? (
        <button className="add" onClick={() => void create(path, schema)}><Plus /> Set this required field</button>
      ) : (
        <Field schema={schema} value={value} path={path} label={label} />
      )}
      <Faults path={path} />
    </div>
  );
}
