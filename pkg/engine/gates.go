package engine

import (
	"slices"

	"github.com/adk/adk/pkg/spec"
)

// Consent returns the keys that stand for the caller's yes to a tool that Commits: those that its
// gates need to be true, and that no tool writes. Remove them, and the caller must agree again.
func (p *Program) Consent(tool string) (keys []string) {
	if !p.Commits(tool) {
		return nil
	}
	for _, gate := range p.plan.Gates(p.symbols.Tool(tool)) {
		keys = append(keys, p.plan.Yes(gate)...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// gateKeys returns the keys that any of a tool's gates reads, sorted.
func (p *Program) gateKeys(tool string) []string {
	var names []string
	for _, gate := range p.plan.Gates(p.symbols.Tool(tool)) {
		gate.Reads(func(key string, _ *spec.Guard, _ spec.Origin) { names = append(names, key) })
	}
	slices.Sort(names)
	return slices.Compact(names)
}
