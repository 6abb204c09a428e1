package state

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/adk/adk/pkg/jsondoc"
)

// Equivalent reports whether two values say the same thing, as when an extractor
// rewords what it heard: "7 pm" and "7PM.", or 4 and "4", but not "1.5" and "15".
func Equivalent(a, b any) bool {
	if jsondoc.KindOf(a) == jsondoc.Number || jsondoc.KindOf(b) == jsondoc.Number {
		x, xOK := Numeral(a)
		y, yOK := Numeral(b)
		return xOK && yOK && jsondoc.Equal(x, y)
	}
	switch a := a.(type) {
	case string:
		b, ok := b.(string)
		return ok && (a == b || !startDifferently(a, b) && gist(a) == gist(b))
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equivalent)
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, Equivalent)
	}
	return jsondoc.Equal(a, b)
}

var numeral = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
})

// Numeral reads a number, or a string that spells one, for comparison. Every digit
// is kept, since two long account numbers can be the same float.
func Numeral(value any) (number json.Number, ok bool) {
	text, isString := value.(string)
	if !isString {
		number, ok = value.(json.Number)
		return number, ok
	}
	text = strings.TrimSpace(text)
	return json.Number(strings.TrimPrefix(text, "+")), numeral().MatchString(text)
}

// startDifferently settles most comparisons without building a gist.
func startDifferently(a, b string) bool {
	isLetter := func(text string) bool { return text != "" && 'a' <= text[0]|' ' && text[0]|' ' <= 'z' }
	return isLetter(a) && isLetter(b) && a[0]|' ' != b[0]|' '
}

// gist keeps a text's letters and digits, any mark that stands between two digits,
// and a sign at either end, as in "-5" and "A+".
func gist(text string) string {
	runes := []rune(strings.ToLower(strings.Join(strings.Fields(text), "")))
	isDigit := func(i int) bool { return i >= 0 && i < len(runes) && '0' <= runes[i] && runes[i] <= '9' }
	var kept strings.Builder
	for i, r := range runes {
		isSign := (r == '+' || r == '-') && (i == 0 && isDigit(1) || i == len(runes)-1)
		if IsWordPart(r) || isSign || isDigit(i-1) && isDigit(i+1) {
			kept.WriteRune(r)
		}
	}
	return kept.String()
}

// IsWordPart reports whether r is a letter or a digit. Marks count: many scripts write vowels with them.
func IsWordPart(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

// Float returns a JSON number as a float, which is infinite if the number is too large.
func Float(value any) (float64, bool) {
	number, ok := value.(json.Number)
	if !ok {
		return 0, false
	}
	float, _ := number.Float64()
	return float, true
}
