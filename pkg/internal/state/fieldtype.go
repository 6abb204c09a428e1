package state

import (
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

var typeNames = map[jsondoc.Kind]string{
	jsondoc.Bool: "boolean", jsondoc.Number: "number", jsondoc.String: "string", jsondoc.Array: "array", jsondoc.Object: "object",
}

// TypeOf names a value's type as a spec.StateField does. Null has none.
func TypeOf(value any) string { return typeNames[jsondoc.KindOf(value)] }

// Fits reports whether a value has a field's type, if the field states one.
func Fits(value any, field spec.StateField) bool {
	return field.Type == "" || field.Type == TypeOf(value)
}
