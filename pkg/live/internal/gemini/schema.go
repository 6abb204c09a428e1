package gemini

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/jsondoc"
)

// maxSchemas limits how many subschemas one translation may write, since references can multiply.
const maxSchemas = 4096

// kept lists the keywords that pass unchanged, by the type that they apply to.
var kept = map[string][]string{
	"string": {"minLength", "maxLength", "pattern"}, "array": {"minItems", "maxItems"},
	"integer": {"minimum", "maximum"}, "number": {"minimum", "maximum"},
}

// Translate rewrites a tool's JSON Schema in the OpenAPI subset that Gemini takes, and returns
// nil for one with no parameters. What cannot be said is dropped or put in a description:
// arguments are still validated against the original.
func Translate(schema any) map[string]any {
	t := translator{root: schema, budget: maxSchemas}
	translated := t.translate(schema)
	// The root must be one object, so alternatives give it their properties, none of them required.
	alternatives, _ := translated["anyOf"].([]any)
	for _, alternative := range alternatives {
		merge(translated, object{"properties": alternative.(object)["properties"]})
	}
	if properties, _ := translated["properties"].(object); len(properties) == 0 {
		return nil
	}
	delete(translated, "anyOf")
	delete(translated, "nullable")
	translated["type"] = "object"
	return translated
}

type translator struct {
	root      any
	budget    int
	following []string // the references being expanded, which a recursive schema meets again
}

func (t *translator) translate(schema any) object {
	depth := len(t.following)
	defer func() { t.following = t.following[:depth] }()
	source, out := t.flatten(schema), object{}
	if description, _ := source["description"].(string); strings.TrimSpace(description) != "" {
		out["description"] = description
	}
	types := typesOf(source)
	if slices.Contains(types, "null") || source["nullable"] == true {
		out["nullable"] = true
	}
	types = slices.DeleteFunc(types, func(name string) bool { return name == "null" })
	switch len(types) {
	case 0:
		t.alternatives(source, out)
	case 1:
		t.typed(types[0], source, out)
	default:
		var anyOf []any
		for _, name := range types {
			anyOf = append(anyOf, t.typed(name, source, object{}))
		}
		out["anyOf"] = anyOf
	}
	return out
}

// flatten folds a schema's $ref and allOf into a copy of it.
func (t *translator) flatten(schema any) object {
	source, _ := schema.(object)
	flat := object{}
	if t.budget--; t.budget < 0 {
		return flat
	}
	merge(flat, source)
	if ref, ok := source["$ref"].(string); ok && !slices.Contains(t.following, ref) {
		t.following = append(t.following, ref)
		merge(flat, t.flatten(t.resolve(ref)))
	} else if target, _ := t.resolve(ref).(object); ok {
		merge(flat, object{"type": target["type"]})
	}
	parts, _ := source["allOf"].([]any)
	for _, part := range parts {
		merge(flat, t.flatten(part))
	}
	return flat
}

func (t *translator) resolve(ref string) any {
	pointer, _ := url.PathUnescape(strings.TrimPrefix(ref, "#"))
	tokens, ok := jsondoc.SplitPointer(pointer)
	if !ok {
		return nil
	}
	value := t.root
	for _, token := range tokens {
		list, _ := value.([]any)
		members, _ := value.(object)
		if i, isIndex := jsondoc.ArrayIndex(token); isIndex && i < len(list) {
			value = list[i]
		} else {
			value = members[token]
		}
	}
	return value
}

// merge adds what into lacks, joining their properties and required names.
func merge(into, from object) {
	for key, value := range from {
		switch old := into[key].(type) {
		case nil:
			into[key] = value
		case object:
			if more, _ := value.(object); key == "properties" {
				joined := object{}
				maps.Copy(joined, more)
				maps.Copy(joined, old)
				into[key] = joined
			}
		case []any:
			if more, _ := value.([]any); key == "required" {
				into[key] = slices.Concat(old, more)
			}
		}
	}
}

func choices(source object) []any {
	if value, fixed := source["const"]; fixed {
		return []any{value}
	}
	values, _ := source["enum"].([]any)
	return values
}

var kindNames = map[jsondoc.Kind]string{
	jsondoc.Null: "null", jsondoc.Bool: "boolean", jsondoc.Number: "number",
	jsondoc.String: "string", jsondoc.Array: "array", jsondoc.Object: "object",
}

// typesOf returns the types that a schema states or implies.
func typesOf(source object) (types []string) {
	stated, isList := source["type"].([]any)
	if !isList {
		stated = []any{source["type"]}
	}
	for _, name := range stated {
		if name, ok := name.(string); ok {
			types = append(types, strings.ToLower(name))
		}
	}
	switch {
	case types != nil:
	case source["properties"] != nil:
		types = []string{"object"}
	case source["items"] != nil:
		types = []string{"array"}
	default:
		for _, value := range choices(source) {
			types = append(types, kindNames[jsondoc.KindOf(value)])
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
}

func (t *translator) alternatives(source, out object) {
	var anyOf []any
	for _, keyword := range []string{"anyOf", "oneOf"} {
		list, _ := source[keyword].([]any)
		for _, alternative := range list {
			if translated := t.translate(alternative); translated["type"] != nil || translated["anyOf"] != nil {
				anyOf = append(anyOf, translated)
			} else if translated["nullable"] == true {
				out["nullable"] = true
			}
		}
	}
	if len(anyOf) == 1 {
		merge(out, anyOf[0].(object))
	} else if anyOf != nil {
		out["anyOf"] = anyOf
	}
}

func (t *translator) typed(name string, source, out object) object {
	out["type"] = name
	for _, keyword := range kept[name] {
		if source[keyword] != nil {
			out[keyword] = source[keyword]
		}
	}
	values := slices.DeleteFunc(slices.Clone(choices(source)), func(value any) bool {
		return value == nil || (jsondoc.KindOf(value) == jsondoc.String) != (name == "string")
	})
	if len(values) > 0 && name == "string" {
		out["enum"] = values
	} else if len(values) > 0 {
		describe(out, "One of "+jsondoc.Compact(values)+".")
	}
	if format, _ := source["format"].(string); format == "date-time" && name == "string" {
		out["format"] = format
	} else if format != "" {
		describe(out, "Format: "+format+".")
	}
	switch name {
	case "array":
		items := t.translate(source["items"])
		if items["anyOf"] == nil {
			merge(items, object{"type": "string"}) // Gemini refuses an array whose items have no type
		}
		out["items"] = items
	case "object":
		t.properties(source, out)
	}
	return out
}

func (t *translator) properties(source, out object) {
	declared, _ := source["properties"].(object)
	wanted, _ := source["required"].([]any)
	properties, required := object{}, []any{}
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		properties[name] = t.translate(declared[name])
	}
	seen := map[string]bool{}
	for _, name := range wanted {
		if name, _ := name.(string); properties[name] != nil && !seen[name] {
			required, seen[name] = append(required, name), true
		}
	}
	if len(properties) > 0 {
		out["properties"] = properties
	} else {
		t.alternatives(source, out)
	}
	if len(required) > 0 {
		out["required"] = required
	}
}

func describe(schema object, note string) {
	description, _ := schema["description"].(string)
	schema["description"] = strings.TrimSpace(description + " " + note)
}
