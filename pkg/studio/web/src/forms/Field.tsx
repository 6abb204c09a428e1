import type { ReactElement } from "react";
import type { Json, JsonObject } from "../json/value";
import { fits, shapeOf } from "../schema/schema";
import { ListField, MapField } from "./Collections";
import type { FieldProps } from "./props";
import { RecordField } from "./RecordField";
import { BooleanField, EnumField, JsonField, StringField } from "./Scalars";
import { UnionField } from "./UnionField";

/** Chooses the control for a value by its schema. */
export function Field(props: FieldProps): ReactElement {
  const { schema, value } = props;
  switch (fits(schema, value) ? shapeOf(schema) : "json") {
    case "union":
      return <UnionField {...props} />;
    case "enum":
      return <EnumField {...props} />;
    case "string":
      return <StringField {...props} value={value as string} />;
    case "boolean":
      return <BooleanField {...props} />;
    case "list":
      return <ListField {...props} value={value as Json[]} />;
    case "record":
      return <RecordField {...props} value={value as JsonObject} />;
    case "map":
      return <MapField {...props} value={value as JsonObject} />;
    case "number":
    case "json":
      return <JsonField {...props} />;
  }
}
