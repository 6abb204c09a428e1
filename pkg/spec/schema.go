package spec

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"

	"github.com/adk/adk/pkg/jsondoc"
)

// Schema returns the JSON Schema (draft 7) of a spec, a bare flow and a bare conversation,
// as indented text. Properties come in the order declared. A string, list or map whose
// entries name something else in the spec says what in "x-ref", as Ref.Kind does.
func Schema() []byte {
	g := &generator{defined: map[reflect.Type]bool{}}
	root := members{
		{"$schema", "http://json-schema.org/draft-07/schema#"},
		{"title", "agent.json"},
		{"description", "A voice agent: its tools, stages, guards and tests. A flow or a conversation may also stand alone."},
		{"type", "object"},
		{"properties", g.properties(shapeOf(agentType).fields)},
	}
	root = append(root, g.bareForms()...)
	for i := 0; i < len(g.pending); i++ {
		g.definitions = append(g.definitions, member{g.pending[i].Name(), g.record(shapeOf(g.pending[i]))})
	}
	var text bytes.Buffer
	_ = json.Indent(&text, append(root, member{"definitions", g.definitions}).appendTo(nil), "", "  ") // it is valid
	return append(text.Bytes(), '\n')
}

// members is a JSON object that keeps its order.
type members []member

type member struct {
	name  string
	value any
}

func (m members) appendTo(text []byte) []byte {
	text = append(text, '{')
	for _, each := range m {
		text = append(append(separate(text), jsondoc.Compact(each.name)...), ':')
		switch value := each.value.(type) {
		case members:
			text = value.appendTo(text)
		case []members:
			text = append(text, '[')
			for _, element := range value {
				text = element.appendTo(separate(text))
			}
			text = append(text, ']')
		case int:
			text = encode(text, reflect.ValueOf(uint64(value)))
		default:
			text = encode(text, reflect.ValueOf(value))
		}
	}
	return append(text, '}')
}

type generator struct {
	definitions members
	defined     map[reflect.Type]bool
	pending     []reflect.Type
}

func (g *generator) reference(t reflect.Type) members {
	if !g.defined[t] {
		g.defined[t], g.pending = true, append(g.pending, t)
	}
	return members{{"$ref", "#/definitions/" + t.Name()}}
}

// closed refuses unknown members, other than notes such as "$comment".
var closed = members{{"patternProperties", members{{`^\$`, true}}}, {"additionalProperties", false}}

// bareForms closes the root, unless it is the value of "flow" or "conversation".
func (g *generator) bareForms() members {
	bare := func(list, home string) members {
		return members{{"required", []string{list}}, {"not", members{{"required", []string{home}}}}}
	}
	names := members{{"anyOf", []members{{{"enum", shapeOf(agentType).names("")}}, {{"pattern", `^\$`}}}}}
	return members{{"if", bare("steps", "flow")}, {"then", g.reference(reflect.TypeFor[Flow]())}, {"else", members{
		{"if", bare("stages", "conversation")},
		{"then", g.reference(reflect.TypeFor[Conversation]())},
		{"else", members{{"propertyNames", names}}},
	}}}
}

func (g *generator) record(s *shape) members {
	var forms []members
	switch {
	case s.union:
		for _, f := range s.fields {
			forms = append(forms, g.variant(f))
		}
	case s.tagged:
		for _, kind := range s.fields[0].enum {
			forms = append(forms, append(members{{"title", kind}}, g.object(s, kind)...))
		}
	case s.tuple:
		for _, f := range s.fields {
			forms = append(forms, g.field(f))
		}
		return members{{"type", "array"}, {"items", forms}, {"minItems", len(forms)}, {"maxItems", len(forms)}}
	case s.shorthand:
		forms = []members{g.field(s.fields[0]), g.object(s, "")}
	default:
		return g.object(s, "")
	}
	return members{{"oneOf", forms}}
}

func (g *generator) variant(f *field) members {
	if f.Type == unitType {
		return members{{"title", f.name}, {"description", f.Tag.Get("doc")}, {"enum", []any{f.name, map[string]any{f.name: nil}}}}
	}
	operand := *f
	operand.nullable = false
	return members{
		{"title", f.name}, {"description", f.Tag.Get("doc")}, {"type", "object"},
		{"properties", members{{f.name, g.field(&operand)}}}, {"required", []string{f.name}}, {"additionalProperties", false},
	}
}

func (g *generator) object(s *shape, kind string) members {
	var fields []*field
	var required []string
	for i, declared := range s.fields {
		f := *declared
		if s.tagged && i == 0 {
			f.enum = []string{kind}
		}
		if f.requiredIn(kind) {
			required, f.nullable = append(required, f.name), false
		}
		if f.presentIn(kind) {
			fields = append(fields, &f)
		}
	}
	object := members{{"type", "object"}, {"properties", g.properties(fields)}}
	if required != nil {
		object = append(object, member{"required", required})
	}
	return append(object, closed...)
}

func (g *generator) properties(fields []*field) (properties members) {
	for _, f := range fields {
		properties = append(properties, member{f.name, g.field(f)})
		if f.alias != "" {
			alias := members{{"description", "Another name for " + f.name + "."}, {"x-alias-of", f.name}}
			properties = append(properties, member{f.alias, append(alias, g.value(f.Type, f, f.nullable)...)})
		}
	}
	return properties
}

func (g *generator) field(f *field) members {
	schema, value := members{{"description", f.Tag.Get("doc")}}, g.value(f.Type, f, f.nullable)
	if len(value) > 0 && value[0].name == "$ref" { // in draft 7 it would hide the description
		value = members{{"allOf", []members{value}}}
	}
	schema = append(schema, value...)
	if f.pair {
		schema = append(schema, member{"minItems", 2}, member{"maxItems", 2})
	}
	if f.defaultValue.IsValid() {
		schema = append(schema, member{"default", f.defaultValue.Interface()})
	}
	if f.ref != "" {
		schema = append(schema, member{"x-ref", f.ref})
	}
	return schema
}

func (g *generator) value(t reflect.Type, f *field, nullable bool) members {
	typed := func(name string, more ...member) members {
		if nullable {
			return append(members{{"type", []string{name, "null"}}}, more...)
		}
		return append(members{{"type", name}}, more...)
	}
	switch t.Kind() {
	case reflect.Interface:
		return members{}
	case reflect.Pointer:
		return g.value(t.Elem(), f, nullable)
	case reflect.Struct:
		if nullable {
			return members{{"anyOf", []members{g.reference(t), {{"type", "null"}}}}}
		}
		return g.reference(t)
	case reflect.Slice:
		return typed("array", member{"items", g.value(t.Elem(), f, false)})
	case reflect.Map:
		return typed("object", member{"additionalProperties", g.value(t.Elem(), f, false)})
	case reflect.Bool:
		return typed("boolean")
	case reflect.Float64:
		return typed("number")
	case reflect.Uint32:
		return typed("integer", member{"minimum", 0}, member{"maximum", uint32(math.MaxUint32)})
	case reflect.Uint64:
		return typed("integer", member{"minimum", 0})
	}
	if f.enum == nil {
		return typed("string")
	}
	return typed("string", member{"enum", choices(f.enum, nullable)})
}

func choices(names []string, nullable bool) []any {
	values := make([]any, len(names), len(names)+1)
	for i, name := range names {
		values[i] = name
	}
	if nullable {
		values = append(values, nil)
	}
	return values
}
