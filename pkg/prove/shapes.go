package prove

import (
	"maps"
	"slices"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/keys"
	"github.com/adk/adk/pkg/internal/schema"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// maxAlternatives is how many branches of one field's schema are followed.
const maxAlternatives = 256

// A fieldReader works out what an extraction's schema lets its fields be.
type fieldReader struct {
	root  any
	whole *schema.Schema // or nil

	shapes []shape
	// loose is set if the shapes allow values that the schema does not.
	loose bool
}

func newFieldReader(root any) *fieldReader {
	// What the root asks of several fields together says nothing of one alone.
	keywords, _ := root.(map[string]any)
	keywords = maps.Clone(keywords)
	maps.DeleteFunc(keywords, func(name string, _ any) bool {
		return !slices.Contains([]string{"properties", "patternProperties", "additionalProperties", "definitions", "$defs"}, name)
	})
	whole, _ := schema.Compile(keywords)
	return &fieldReader{root: root, whole: whole}
}

// read returns a shape for each of a field's alternatives.
func (r *fieldReader) read(field string) (shapes []shape, loose bool) {
	r.shapes, r.loose = nil, false
	r.follow(nil, keys.Properties(r.root)[field])
	for i := 0; r.whole != nil && i < len(r.shapes); i++ {
		r.shapes[i].named = func(value any) bool { return r.whole.Validate(map[string]any{field: value}) == nil }
	}
	return r.shapes, r.loose
}

// follow adds the shapes of a subschema, within the keywords of those that led to it.
func (r *fieldReader) follow(outer map[string]any, subschema any) {
	own, _ := subschema.(map[string]any)
	if ref, isRef := own["$ref"].(string); isRef {
		r.follow(outer, schema.Resolve(r.root, ref))
		return
	}
	keywords := map[string]any{}
	maps.Copy(keywords, outer)
	maps.Copy(keywords, own)
	var branches []any
	for _, name := range []string{"anyOf", "oneOf", "allOf"} {
		listed, _ := keywords[name].([]any)
		delete(keywords, name)
		if listed != nil && (branches != nil || name == "allOf" && len(listed) > 1 || len(r.shapes)+len(listed) > maxAlternatives) {
			r.loose = true
		} else if listed != nil {
			branches = listed
		}
	}
	for _, branch := range branches {
		r.follow(keywords, branch)
	}
	if branches == nil && subschema != false && keywords["type"] != "null" {
		r.shapes = append(r.shapes, keywordShape(keywords))
		r.loose = r.loose || keywords["not"] != nil || keywords["if"] != nil
	}
}

func keywordShape(keywords map[string]any) shape {
	names, isList := keywords["type"].([]any)
	if !isList {
		names = []any{keywords["type"]}
	}
	types := make([]string, len(names))
	for i := range names {
		types[i], _ = names[i].(string)
	}
	s := typed(types...)
	if options, ok := keywords["enum"].([]any); ok {
		s.options = options
	} else if only, ok := keywords["const"]; ok {
		s.options = []any{only}
	}
	limits := map[string]any{}
	for _, keyword := range []string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"} {
		if bound, ok := state.Float(keywords[keyword]); ok {
			s.bounds, limits[keyword] = append(s.bounds, bound), keywords[keyword]
		}
	}
	if len(limits) > 0 {
		if compiled, err := schema.Compile(limits); err == nil {
			s.accepts = func(value any) bool { return compiled.Validate(value) == nil }
		}
	}
	return s
}

func frameShape(slot *conversation.Slot) shape {
	kinds := map[string]string{
		"integer": "integer", "integer_near": "integer", "money": "number", "yes_no": "boolean", "date_time": "object",
	}
	s := typed("string")
	if kind, ok := kinds[slot.Recognizer.Kind]; ok {
		s = typed(kind)
	}
	s.accepts, s.named = slot.Accepts, slot.CanHold
	options := slices.Concat(slot.Recognizer.OneOf, slot.Recognizer.Fuzzy)
	if v := slot.Validate; v != nil && len(options) == 0 && slices.Contains(s.types, "string") {
		if options = v.OneOf; v.Kind != "one_of" {
			s.accepts = nil
		}
	}
	for _, option := range options {
		s.options = append(s.options, option)
	}
	s.bounds = rangeBounds(slot.Validate)
	return s
}

func rangeBounds(v *spec.Validator) (bounds []float64) {
	if v == nil || v.Range == nil {
		return nil
	}
	for _, bound := range []*float64{v.Range.Min, v.Range.Max} {
		if bound != nil {
			bounds = append(bounds, *bound)
		}
	}
	return bounds
}
