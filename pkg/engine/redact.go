package engine

import (
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// RedactsAny reports whether the spec has a redact policy.
func (p *Program) RedactsAny() bool {
	return slices.ContainsFunc(p.policies(), func(policy spec.Policy) bool { return len(policy.Keys) > 0 })
}

// Redacts reports whether a redact policy covers a key, under any prefix, or an extractor's
// field that is promoted to one that it covers.
func (p *Program) Redacts(name string) bool {
	if p.redactsKey(name) {
		return true
	}
	for i := range p.agent.Extract {
		for _, rule := range p.agent.Extract[i].Promote {
			if rule.Field == name && p.redactsKey(rule.Key()) {
				return true
			}
		}
	}
	return false
}

func (p *Program) redactsKey(name string) bool {
	// The runtime's own keys, such as correction:KEY, say what happened to a value and never hold it.
	scoped := !state.RuntimeOwned(name) || strings.HasPrefix(name, state.Derived)
	for _, policy := range p.policies() {
		if slices.ContainsFunc(policy.Keys, func(key string) bool { return name == key || scoped && strings.HasSuffix(name, ":"+key) }) {
			return true
		}
	}
	return false
}
