package prove

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"

	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/jsondoc"
)

// A shape is the values that one writer can give.
type shape struct {
	// options lists them all, if they are few.
	options []any
	// types are JSON Schema types. None means any.
	types  []string
	bounds []float64
	// accepts narrows them further, unless it is nil.
	accepts func(value any) bool
	// named does so only for the values that the spec names. A stand-in for free text
	// would match no pattern, though some text does.
	named func(value any) bool
}

var booleans = []any{true, false}

func typed(types ...string) shape {
	types = slices.DeleteFunc(types, func(name string) bool { return name == "" || name == "null" })
	if slices.Equal(types, []string{"boolean"}) {
		return shape{options: booleans}
	}
	return shape{types: types}
}

// values returns one value of the shape for each class that u tells apart, or two where a
// change from one to another can be noticed.
func (s shape) values(u *use, changes bool) []any {
	candidates := s.options
	if candidates == nil {
		candidates = slices.Concat(u.constants, s.others(u))
	}
	each := 1
	if changes || u.reactive {
		each = 2
	}
	if u.sampledBy != "" {
		each = len(candidates)
	}
	var values []any
	classes := map[string][]any{}
	for _, value := range candidates {
		class := u.class(value)
		repeats := func(kept any) bool {
			return jsondoc.Equal(kept, value) || u.sampledBy == "" && state.Equivalent(kept, value)
		}
		if len(classes[class]) < each && !slices.ContainsFunc(classes[class], repeats) && s.allows(value) &&
			(s.named == nil || s.options == nil && u.find(value) < 0 || s.named(value)) {
			classes[class], values = append(classes[class], value), append(values, value)
		}
	}
	return values
}

// class is the same for two values if no comparison in the spec tells them apart.
func (u *use) class(value any) string {
	class := strconv.Itoa(u.find(value))
	if number, isNumber := state.Float(value); isNumber {
		for _, cut := range u.cuts {
			class += strconv.FormatBool(number < cut) + strconv.FormatBool(number > cut)
		}
	}
	return class
}

func (s shape) allows(value any) bool {
	if s.accepts != nil && !s.accepts(value) {
		return false
	}
	if s.options != nil || len(s.types) == 0 {
		return true
	}
	number, _ := state.Float(value)
	return slices.ContainsFunc(s.types, func(name string) bool {
		kind, known := schemaKinds[name]
		return !known || kind == jsondoc.KindOf(value) && (name != "integer" || number == math.Trunc(number))
	})
}

var schemaKinds = map[string]jsondoc.Kind{
	"string": jsondoc.String, "number": jsondoc.Number, "integer": jsondoc.Number,
	"boolean": jsondoc.Bool, "object": jsondoc.Object, "array": jsondoc.Array,
}

// others returns stand-ins for the values that the spec never names, those most like its constants first.
func (s shape) others(u *use) []any {
	var others []any
	marks := slices.Concat(u.cuts, s.bounds)
	for _, constant := range u.constants {
		if number, isNumber := state.Float(constant); isNumber && len(marks) > 0 {
			marks = append(marks, number) // constants can take up every number that is near a cut
		}
	}
	for _, number := range samples(marks) {
		others = append(others, numeral(number))
	}
	for i := range len(u.constants) + 2 {
		text := "other " + strconv.Itoa(i-1)
		if i < 2 {
			text = [...]string{"something", "another thing"}[i]
		}
		others = append(others, text, numeral(float64(i+2)), map[string]any{"other": text}, []any{text})
	}
	others = append(others, booleans...)
	if len(u.constants) > 0 {
		kind := jsondoc.KindOf(u.constants[0])
		unlike := func(value any) bool { return jsondoc.KindOf(value) != kind }
		others = append(slices.DeleteFunc(slices.Clone(others), unlike), others...)
	}
	return others
}

// samples returns numbers at, between and beyond some cuts, whole ones first.
func samples(cuts []float64) []float64 {
	slices.Sort(cuts)
	var whole, broken []float64
	for i, cut := range cuts {
		low := math.Floor(cut)
		whole, broken = append(whole, low, low+1, low-1, low+2, low-2), append(broken, cut)
		if i > 0 {
			gap := cut - cuts[i-1]
			broken = append(broken, cut-gap/2, cut-gap/4)
		}
	}
	for _, cut := range cuts {
		broken = append(broken, cut*2, cut/2) // beside a huge number, adding one changes nothing
	}
	return slices.DeleteFunc(append(whole, broken...), func(n float64) bool { return math.IsInf(n, 0) || math.IsNaN(n) })
}

func numeral(number float64) json.Number {
	return json.Number(strconv.FormatFloat(number, 'f', -1, 64))
}
