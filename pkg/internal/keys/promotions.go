package keys

import (
	"maps"
	"slices"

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
