package keys

import (
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// Promotions returns the rules by which an extractor writes state: its own or, if it has none,
// one that overwrites for each property of its schema. Keys that the runtime owns are left out.
func Promotions(extractor *spec.Extractor) []spec.Promotion {
	rules := slices.Clone(extractor.Promote)
	if len(rules) == 0 {
		at := extractor.At("schema").At("properties")
		for _, name := range slices.Sorted(maps.Keys(Properties(extractor.Schema))) {
			rules = append(rules, spec.Promotion{Origin: at, Field: name, Policy: "overwrite"})
		}
	}
	return slices.DeleteFunc(rules, func(rule spec.Promotion) bool { return state.RuntimeOwned(rule.Key()) })
}

// Lets reports whether a promotion's policy lets a value through, whatever its key holds.
func Lets(policy string, value any) bool {
	switch policy {
	case "true_only":
		return state.Holding(value).IsTrue()
	case "non_empty":
		text, _ := value.(string)
		return strings.TrimSpace(text) != ""
	}
	return value != nil
}

// Overwrites reports whether a promotion's policy writes a key that has a value.
func Overwrites(policy string) bool {
	return policy == "overwrite" || policy == "true_only" || policy == "non_empty"
}
