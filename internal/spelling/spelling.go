// Package spelling finds the name that a misspelt one was meant to be.
package spelling

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	farthest    = 2
	longestName = 256 // edit distance is quadratic, and nobody mistypes a longer name
)

// Suggest returns the one nearest candidate. A tie gives none.
func Suggest(name string, candidates []string) (suggestion string, ok bool) {
	if nearest := Nearest(name, candidates); len(nearest) == 1 {
		return nearest[0], true
	}
	return "", false
}

// Hint is the end of a message about an unknown name. It is empty if there is no suggestion.
func Hint(name string, candidates []string) string {
	if meant, ok := Suggest(name, candidates); ok {
		return "; did you mean '" + meant + "'?"
	}
	return ""
}

// Nearest returns the candidates that are fewest edits from name, at one or two.
// If there are none, it returns those that differ only in case, '_' and '-'.
func Nearest(name string, candidates []string) []string {
	length := utf8.RuneCountInString(name)
	if length > longestName {
		return nil
	}
	var nearest []string
	best := farthest
	for _, candidate := range candidates {
		if gap := utf8.RuneCountInString(candidate) - length; gap > best || -gap > best || candidate == name {
			continue
		}
		switch distance := levenshtein.ComputeDistance(name, candidate); {
		case distance < best:
			best, nearest = distance, []string{candidate}
		case distance == best && !slices.Contains(nearest, candidate):
			nearest = append(nearest, candidate)
		}
	}
	if nearest != nil {
		return nearest
	}
	bare := separators.Replace(name)
	for _, candidate := range candidates {
		if candidate != name && strings.EqualFold(bare, separators.Replace(candidate)) && !slices.Contains(nearest, candidate) {
			nearest = append(nearest, candidate)
		}
	}
	return nearest
}

var separators = strings.NewReplacer("_", "", "-", "")
