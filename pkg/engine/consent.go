package engine

import (
	"slices"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/spec"
)

// Consent returns the keys that stand for the caller's yes to a tool that Commits: those that its
// gates need to be true, and that no tool writes. Remove them, and the caller must agree again.
func (p *Program) Consent(tool string) (keys []string) {
	if !p.Commits(tool) {
		return nil
	}
	for _, layer := range p.plan.Layers {
		keys = append(keys, p.consentIn(layer, p.symbols.Tool(tool))...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (p *Program) consentIn(layer *conversation.Compiled, tool flow.Tool) (keys []string) {
	for _, key := range layer.Yes[tool] {
		keys = append(keys, p.symbols.Keys.Name(key))
	}
	if rule := layer.Graph.Rules[tool]; rule != nil && layer.Stages == nil {
		written := conversation.WrittenByTools(p.agent)
		for _, gate := range rule.Gates {
			gate.Source.Atoms(func(atom *spec.Guard, negated bool) {
				if _, byTool := written[atom.IsTrue]; atom.Kind == "is_true" && !negated && !byTool {
					keys = append(keys, atom.IsTrue)
				}
			})
		}
	}
	return keys
}
