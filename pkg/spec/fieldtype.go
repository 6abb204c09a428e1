package spec

import "github.com/adk/adk/pkg/jsondoc"

var typeNames = map[jsondoc.Kind]string{
	jsondoc.Bool: "boolean", jsondoc.Number: "number", jsondoc.String: "string", jsondoc.Array: "array", jsondoc.Object: "object",
}

// TypeOf names a value's type as a StateField does. Null has none.
func TypeOf(value any) string { return typeNames[jsondoc.KindOf(value)] }

// Accepts reports whether a value has the field's type, if the field states one.
func (f *StateField) Accepts(value any) bool { return f.Type == "" || f.Type == TypeOf(value) }
