package flow

import (
	"maps"
	"slices"

	"github.com/adk/adk/pkg/spec"
)

// The rules that splicing can break.
const (
	RuleEmptyNamespace  = "empty_namespace"
	RuleUnknownFragment = "unknown_fragment"
	RuleFragmentLimit   = "fragment_limit"
)

// maxSpliced limits the text that all uses of fragments may add up to.
const maxSpliced = 16 << 20

// Splice returns the agent's flow with its fragments added. It is empty if the agent has neither.
func Splice(agent *spec.Agent) (spec.Flow, spec.Faults) {
	spliced := spec.Flow{Origin: agent.Origin}
	if agent.Flow != nil {
		spliced = *agent.Flow
	}
	// Clipped, so that appending never writes into the loaded spec.
	spliced.Steps, spliced.Constraints = slices.Clip(spliced.Steps), slices.Clip(spliced.Constraints)
	spliced.Ambient, spliced.ConfirmTools = slices.Clip(spliced.Ambient), slices.Clip(spliced.ConfirmTools)

	var faults spec.Faults
	names := slices.Sorted(maps.Keys(agent.Fragments))
	size := 0
	for i := range agent.UseFragments {
		use := &agent.UseFragments[i]
		if use.Namespace == "" {
			faults = append(faults, use.At("namespace").Fault(RuleEmptyNamespace, "the use of '%s' needs a namespace", use.Fragment))
		}
		fragment, known := agent.Fragments[use.Fragment]
		if !known {
			faults = append(faults, use.At("fragment").Fault(RuleUnknownFragment, "no fragment is named '%s'", use.Fragment).Among(names))
			continue
		}
		if size += splicedSize(&fragment, use); size > maxSpliced {
			return spliced, append(faults, use.Fault(RuleFragmentLimit,
				"the fragments used so far add up to more than the limit of %d MiB", maxSpliced>>20))
		}
		newRenamer(&fragment, use).appendTo(&spliced)
	}
	return spliced, faults
}

// Parts returns the agent's flow and each fragment that it uses, once, as written.
func Parts(agent *spec.Agent) []*spec.Flow {
	var flows []*spec.Flow
	if agent.Flow != nil {
		flows = append(flows, agent.Flow)
	}
	seen := map[string]bool{}
	for _, use := range agent.UseFragments {
		if fragment, ok := agent.Fragments[use.Fragment]; ok && !seen[use.Fragment] {
			flows, seen[use.Fragment] = append(flows, &fragment), true
		}
	}
	return flows
}

// splicedSize bounds what one use adds: the fragment, and the use's own text for each
// of the fragment's steps and for each place that could name one.
func splicedSize(fragment *spec.Flow, use *spec.Use) int {
	const shortestMention = 16
	size := func(o spec.Origin) int {
		if o.Node() == nil {
			return 0
		}
		start, end := o.Node().Span()
		return end - start
	}
	text := size(fragment.Origin)
	return text + len(fragment.Steps)*size(use.Origin) + text/shortestMention*len(use.Namespace)
}

type renamer struct {
	fragment *spec.Flow
	use      *spec.Use
	renamed  map[string]string
}

func newRenamer(fragment *spec.Flow, use *spec.Use) renamer {
	r := renamer{fragment, use, make(map[string]string, len(fragment.Steps))}
	for i := range fragment.Steps {
		r.renamed[fragment.Steps[i].ID] = use.Namespace + "/" + fragment.Steps[i].ID
	}
	return r
}

func (r renamer) appendTo(f *spec.Flow) {
	f.Steps = append(f.Steps, each(r.fragment.Steps, r.step)...)
	f.Constraints = append(f.Constraints, each(r.fragment.Constraints, r.constraint)...)
	f.Ambient = append(f.Ambient, r.fragment.Ambient...)
	f.ConfirmTools = append(f.ConfirmTools, r.fragment.ConfirmTools...)
}

func each[T any](items []T, change func(T) T) []T {
	changed := slices.Clone(items)
	for i := range changed {
		changed[i] = change(changed[i])
	}
	return changed
}

func optional[T any](item *T, change func(T) T) *T {
	if item == nil {
		return nil
	}
	return new(change(*item))
}

func (r renamer) id(id string) string {
	if renamed, internal := r.renamed[id]; internal {
		return renamed
	}
	return id
}

func (r renamer) step(step spec.Step) spec.Step {
	step.ID, step.Gate, step.Done = r.id(step.ID), optional(step.Gate, r.guard), optional(step.Done, r.guard)
	step.After = each(step.After, func(edge spec.Edge) spec.Edge {
		edge.Step, edge.When = r.id(edge.Step), optional(edge.When, r.guard)
		return edge
	})
	if len(step.After) == 0 {
		for i, id := range r.use.After {
			step.After = append(step.After, spec.Edge{Origin: r.use.At("after").Index(i), Step: id})
		}
	}
	return step
}

func (r renamer) guard(g spec.Guard) spec.Guard {
	if g.Kind == "done" {
		g.Done = r.id(g.Done)
	}
	g.All, g.Any, g.Not = each(g.All, r.guard), each(g.Any, r.guard), optional(g.Not, r.guard)
	return g
}

func (r renamer) constraint(c spec.Constraint) spec.Constraint {
	c.Before, c.Require = each(c.Before, r.id), each(c.Require, r.id)
	c.NeverUntil = optional(c.NeverUntil, func(gate spec.NeverUntil) spec.NeverUntil {
		gate.Until = r.guard(gate.Until)
		return gate
	})
	c.Reset = optional(c.Reset, func(reset spec.Reset) spec.Reset {
		reset.Steps, reset.When = each(reset.Steps, r.id), r.guard(reset.When)
		return reset
	})
	return c
}
