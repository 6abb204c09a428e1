import type { ReactElement } from "react";
import { child, join } from "../json/pointer";
import { isObject } from "../json/value";
import { switchVariant } from "../schema/blank";
import { isScalar, operandOf, tagOf, variantOf, type Schema } from "../schema/schema";
import { Faults } from "./Faults";
import { Field } from "./Field";
import { replace, type FieldProps } from "./props";
import { RecordField } from "./RecordField";

const nameOf = (variant: Schema): string => variant.title ?? (variant.properties ? "in full" : "name only");

/** One of a closed set of forms, such as a guard: a choice of form, and then what that form needs. */
export function UnionField({ schema, value, path, label }: FieldProps): ReactElement {
  const variants = schema.oneOf ?? [];
  const variant = variantOf(schema, value) ?? {};
  const operand = operandOf(variant);
  const operandPath = join(path, nameOf(variant));
  return (
    <div className={isScalar(operand ?? variant) ? "union" : "union nested"}>
      <select
        aria-label={`${label} kind`}
        title={variant.description ?? operand?.description}
        value={variants.indexOf(variant)}
        onChange={(event) => replace(path, switchVariant(schema, value, variants[Number(event.target.value)] ?? {}))}
      >
        {variants.map((option, index) => <option key={index} value={index} title={option.description}>{nameOf(option)}</option>)}
      </select>
      {operand && (
        <div className="operand" data-path={operandPath}>
          <Field schema={operand} value={child(value, nameOf(variant)) ?? null} path={operandPath} label={label} />
          <Faults path={operandPath} />
        </div>
      )}
      {!operand && !variant.enum && (
        <div className="operand">
          {isObject(value) ? (
            <RecordField schema={variant} value={value} path={path} label={label} omit={[tagOf(variant) ?? ""]} />
          ) : (
            <Field schema={variant} value={value} path={path} label={label} />
          )}
        </div>
      )}
    </div>
  );
}
