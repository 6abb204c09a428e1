package state

import (
	"strings"

	"github.com/adk/adk/pkg/jsondoc"
)

// MaxText limits the text that one template, or one round of computed values, may build.
const MaxText = 4 << 20

// Expand replaces each {placeholder}, left to right, with what fill returns for the text
// between its braces. Inserted text is not scanned again, and an unclosed brace stays.
// Past MaxText it returns what it has, and false.
func Expand(template string, fill func(placeholder string) string) (text string, whole bool) {
	var expanded strings.Builder
	for {
		before, rest, _ := strings.Cut(template, "{")
		placeholder, after, closed := strings.Cut(rest, "}")
		if !closed {
			return expanded.String() + template, true
		}
		filled := fill(placeholder)
		if expanded.Len()+len(filled) > MaxText {
			return expanded.String(), false
		}
		expanded.WriteString(before)
		expanded.WriteString(filled)
		template = after
	}
}

// Text is a value as a template shows it: a string bare, none as nothing, the rest as JSON.
func (c Cell) Text() string {
	if text, isString := c.value.(string); isString || !c.Present() {
		return text
	}
	return jsondoc.Compact(c.Value())
}

// Ground renders a ground template: {key} is a value, and {key?yes:no} a choice.
func Ground(template string, lookup func(name string) Cell) string {
	text, _ := Expand(template, func(placeholder string) string {
		key, arms, isChoice := strings.Cut(placeholder, "?")
		cell := lookup(strings.TrimSpace(key))
		yes, no, _ := strings.Cut(arms, ":")
		switch {
		case !isChoice:
			return cell.Text()
		case isTruthy(cell.Value()):
			return yes
		}
		return no
	})
	return text
}

func isTruthy(value any) bool {
	if number, ok := Float(value); ok {
		return number != 0
	}
	switch value.(type) {
	case []any, map[string]any:
		return true
	}
	return value != nil && value != false && value != ""
}
