package check

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/adk/adk/internal/spelling"
)

// doubtful reports whether a suggestion may mean something else than the name did: it adds or
// drops a negation, has another number or short word, or both are so short that any two are close.
func doubtful(name, meant string) bool {
	a, b := spelling.Words(name), spelling.Words(meant)
	return negates(a, b) || negates(b, a) || renumbers(name, meant) || swapsWord(a, b) || max(len(name), len(meant)) <= 2
}

// renumbers tells level2 from level1.
func renumbers(name, meant string) bool {
	notDigit := func(r rune) bool { return r < '0' || r > '9' }
	a, b := strings.FieldsFunc(name, notDigit), strings.FieldsFunc(meant, notDigit)
	return len(a) > 0 && len(b) > 0 && !slices.Equal(a, b)
}

// swapsWord tells pin_ok from zip_ok, and min from max: most of a short word is different.
func swapsWord(words, others []string) bool {
	return len(words) == len(others) && !slices.EqualFunc(words, others, func(a, b string) bool {
		const short = 3
		return len(a) != len(b) || len(a) > short || sameLetters(a, b) || levenshtein.ComputeDistance(a, b) < 2
	})
}

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}

var (
	negations        = []string{"no", "not", "non", "none", "un", "off", "isnt", "cant", "dont", "wont"}
	negatingPrefixes = []string{"un", "in", "im", "ir", "il", "de", "dis", "no", "non", "not", "n"}
)

// negates reports whether words has a negation that others lacks.
func negates(words, others []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		if slices.Contains(others, word) {
			return false
		}
		return slices.Contains(negations, word) || slices.ContainsFunc(others, func(other string) bool {
			prefix, ok := strings.CutSuffix(word, other)
			// A dropped first letter, as in "umber", is a slip. "nok" and "neq" are not.
			return word == other+"nt" || ok && slices.Contains(negatingPrefixes, prefix) && (len(prefix) > 1 || len(other) <= 2)
		})
	})
}
