package conversation

import (
	"slices"

	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// consent is what a correction withdraws from one stage's commit.
type consent struct {
	// yes goes when a slot of this stage is corrected.
	yes []state.Key
	// premises go when a slot of an earlier stage is: all that the gate reads, other than slots,
	// and any yes that this stage collects.
	premises []state.Key
}

func (p *Plan) addCommits(layer *Compiled) {
	layer.Yes, layer.consents = map[flow.Tool][]state.Key{}, make([]consent, len(layer.Stages))
	layer.favoured = map[state.Key]bool{}
	for i := range layer.Stages {
		commit := layer.Stages[i].Commit
		if commit == nil {
			continue
		}
		consent := &layer.consents[i]
		consent.yes = p.Symbols.InternKeys(p.Yes(&commit.When)...)
		commit.When.Reads(func(key string, _ *spec.Guard, _ spec.Origin) {
			consent.premises = append(consent.premises, p.Symbols.Keys.Intern(key))
		})
		readsInFavour(&commit.When, true, func(key string) { layer.favoured[p.Symbols.Keys.Intern(key)] = true })
		tool := p.Symbols.Tool(commit.Tool)
		if !layer.Commits(tool) {
			p.Committed[tool] = append(p.Committed[tool], layer)
		}
		layer.Yes[tool] = append(layer.Yes[tool], consent.yes...)
	}
}

// Yes returns the keys that stand for the caller's consent in a gate: those that it
// needs to be true, and that no tool writes.
func (p *Plan) Yes(gate *spec.Guard) (keys []string) {
	gate.Atoms(func(atom *spec.Guard, negated bool) {
		if atom.Kind == "is_true" && !negated && !p.writtenByTools[atom.IsTrue] {
			keys = append(keys, atom.IsTrue)
		}
	})
	return keys
}

// Gates returns a tool's gates in every layer, as written.
func (p *Plan) Gates(tool flow.Tool) (gates []*spec.Guard) {
	for _, layer := range p.Layers {
		if rule := layer.Graph.Rules[tool]; rule != nil {
			for _, gate := range rule.Gates {
				gates = append(gates, gate.Source)
			}
		}
	}
	return gates
}

// readsInFavour visits the keys that stand under an even number of nots. Any other
// is a veto: its value can only shut the gate, so removing it could only open it.
func readsInFavour(g *spec.Guard, even bool, visit func(key string)) {
	switch g.Kind {
	case "not":
		readsInFavour(g.Not, !even, visit)
	case "all", "any":
		for _, part := range slices.Concat(g.All, g.Any) {
			readsInFavour(&part, even, visit)
		}
	default:
		if even {
			g.Reads(func(key string, _ *spec.Guard, _ spec.Origin) { visit(key) })
		}
	}
}

// Commits reports whether one of the layer's stages commits tool.
func (c *Compiled) Commits(tool flow.Tool) bool {
	_, commits := c.Yes[tool]
	return commits
}

// Admit decides whether a tool may run. q.Active must be what Active returns.
func (k *Stack) Admit(q flow.Question) flow.Verdict {
	switch {
	case k.EndedBy != nil:
		return flow.Verdict{Cause: flow.Terminated}
	case k.Closing():
		return flow.Verdict{Cause: flow.Closing}
	case k.Plan.Committed[q.Tool] == nil:
		return k.Driving().Admit(q)
	}
	return k.admitCommit(q)
}

// admitCommit holds a committed tool to its gate in every layer, so that no digression opens it.
func (k *Stack) admitCommit(q flow.Question) flow.Verdict {
	driving := k.Driving()
	for i := range k.Open {
		if open := &k.Open[i]; open.Succeeded[q.Tool] && (open == driving || open.Layer.Commits(q.Tool)) {
			return flow.Verdict{Cause: flow.AlreadyRun}
		}
	}
	if verdict := driving.Admit(q); verdict.Cause != flow.Admitted {
		return verdict
	}
	for _, layer := range k.gatekeepers(driving.Layer, q.Tool) {
		if verdict := layer.Graph.Rules[q.Tool].JudgeGates(q, k.markingOf(layer)); verdict.Cause != flow.Admitted {
			return verdict
		}
	}
	if !slices.ContainsFunc(q.Active, func(step int) bool { return driving.Flow.Steps[step].Allows(q.Tool) }) {
		return flow.Verdict{Cause: flow.OutOfStage}
	}
	if slot, stale := k.staleSlot(q.Tool, q.State); stale && !q.SkipGates {
		return flow.Verdict{Cause: flow.Corrected, Key: slot}
	}
	return flow.Verdict{}
}

// EachGate visits the gates that Admit would put to a tool, each with the marking that it reads.
func (k *Stack) EachGate(tool flow.Tool, visit func(*flow.Guard, *flow.Marking)) {
	layers := k.gatekeepers(k.Driving().Layer, tool)
	if !slices.Contains(layers, k.Driving().Layer) {
		layers = append([]*Compiled{k.Driving().Layer}, layers...)
	}
	for _, layer := range layers {
		if rule := layer.Graph.Rules[tool]; rule != nil {
			for _, gate := range rule.Gates {
				visit(gate, k.markingOf(layer))
			}
		}
	}
}

// gatekeepers returns the layers whose gates bind tool while layer drives.
func (k *Stack) gatekeepers(layer *Compiled, tool flow.Tool) []*Compiled {
	committers := k.Plan.Committed[tool]
	if i := slices.Index(committers, layer); i >= 0 {
		return committers[i : i+1]
	}
	return committers
}

// markingOf is nil, the empty marking, for a layer that is not open.
func (k *Stack) markingOf(layer *Compiled) *flow.Marking {
	for i := range k.Open {
		if k.Open[i].Layer == layer {
			return &k.Open[i].Marking
		}
	}
	return nil
}

// spend removes the yes of each commit that succeeded in a layer that is about to forget it.
func (k *Stack) spend(open *Open, s *state.State) {
	for tool, succeeded := range open.Succeeded {
		if succeeded {
			k.spendYes(open.Layer, flow.Tool(tool), s)
		}
	}
}

func (k *Stack) spendYes(layer *Compiled, tool flow.Tool, s *state.State) {
	for _, keeper := range k.gatekeepers(layer, tool) {
		for _, key := range keeper.Yes[tool] {
			s.Put(key, state.Cell{})
		}
	}
}
