package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/adk/adk/internal/spelling"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// adviceBudget caps the work on one spec's suggestions and fixes, in letters compared or read.
const adviceBudget = 200_000_000

// spend reports whether the budget covers some work.
func (c *checker) spend(work int) bool {
	c.budget -= work
	return c.budget >= 0
}

// nearest returns the candidates that name may be a slip for. searched is false once the
// budget is spent: no fix is offered then, since each rests on what the search finds.
func (c *checker) nearest(name string, candidates []string) (meant []string, searched bool) {
	const leastCost = 16
	size := max(min(len(name), 256), leastCost)
	if !c.spend(size * size * len(candidates)) {
		return nil, false
	}
	meant = spelling.Nearest(name, candidates)
	slices.Sort(meant)
	return meant, true
}

// respell advises replacing the name at a fault with the one known name nearest to it.
func (c *checker) respell(f spec.Fault) func() advice {
	node := f.Node()
	if node == nil || !f.OnKey && node.Kind != jsondoc.String {
		return nil
	}
	name := f.Name()
	return func() advice {
		meant, _ := c.nearest(name, f.Known)
		if len(meant) != 1 {
			return advice{meant: meant}
		}
		return advice{meant, rename(f, name, meant[0], doubtful(name, meant[0]))}
	}
}

// rename returns the fix that puts meant in the place of a fault, unless a member has that name already.
func rename(f spec.Fault, name, meant string, review bool) *Fix {
	description := fmt.Sprintf("change '%s' to '%s'", name, meant)
	if !f.OnKey {
		return newFix(review, description, jsondoc.Replace(f.Pointer(), meant))
	}
	parent := f.Node().Parent
	if parent.Member(meant) != nil {
		return nil
	}
	return newFix(review, description, jsondoc.Move(f.Pointer(), jsondoc.JoinPointer(parent.Pointer(), meant)))
}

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
