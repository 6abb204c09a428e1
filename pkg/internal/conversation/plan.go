package conversation

import (
	"slices"

	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// Plan is everything about an agent's flows that does not change during a call.
type Plan struct {
	Symbols *flow.Symbols
	// Layers starts with the main flow.
	Layers []*Compiled
	// Committed lists, for each tool that a stage commits, the layers that commit it.
	Committed map[flow.Tool][]*Compiled
	// Watched are the main flow's slots whose change is a correction, sorted by name.
	Watched []Watched
	// Repairs has an entry for each main step.
	Repairs []Repair
	Frames  []Slot

	writtenByTools         map[string]bool
	countsRepair, paced    bool
	verbatimKey, timingKey state.Key
}

// Compiled is a Layer with its names resolved.
type Compiled struct {
	Layer
	Graph   *flow.Flow
	Trigger *flow.Guard
	// Yes lists, for each tool that the layer commits, the keys that stand for the caller's consent.
	Yes map[flow.Tool][]state.Key

	consents []consent // by step
	// favoured holds the keys whose value can help to open a commit's gate.
	favoured map[state.Key]bool
	pacing   []pacing // by step
}

// Name is the digression's name, and empty for the main flow.
func (c *Compiled) Name() string {
	if c.Digression == nil {
		return ""
	}
	return c.Digression.Name
}

// Main is the main flow.
func (p *Plan) Main() *Compiled { return p.Layers[0] }

// Compile lowers and compiles an agent's flows. The plan is usable only if every fault is a warning.
func Compile(agent *spec.Agent, symbols *flow.Symbols) (*Plan, spec.Faults) {
	layers, faults := Lower(agent)
	p := &Plan{Symbols: symbols, Committed: map[flow.Tool][]*Compiled{}, writtenByTools: writtenByTools(agent)}
	compilers := make([]*flow.Compiler, len(layers))
	for i, lowered := range layers {
		layer := &Compiled{Layer: lowered}
		compilers[i] = flow.Compile(&layer.Flow, symbols)
		layer.Graph = compilers[i].Flow
		if layer.Digression != nil {
			layer.Trigger = compilers[0].Trigger(&layer.Digression.Trigger)
		}
		p.Layers = append(p.Layers, layer)
		p.addCommits(layer)
		p.addCorrectionResets(layer)
		p.addPacing(layer)
		faults = append(faults, p.addFrames(layer)...)
	}
	for _, compiler := range compilers {
		faults = append(faults, compiler.Faults...)
	}
	p.addWatched()
	p.addRepairs()
	return p, withoutRepeats(faults)
}

// withoutRepeats drops the copies that arise where one guard is lowered, or one fragment spliced, into several places.
func withoutRepeats(faults spec.Faults) spec.Faults {
	type identity struct {
		spec.Origin
		message string
	}
	seen := map[identity]bool{}
	return slices.DeleteFunc(faults, func(fault spec.Fault) bool {
		id := identity{fault.Origin, fault.Message}
		repeat := seen[id]
		seen[id] = true
		return repeat
	})
}

func writtenByTools(agent *spec.Agent) map[string]bool {
	written := map[string]bool{}
	for i := range agent.Tools {
		for key := range agent.Tools[i].SetState {
			written[key] = true
		}
		if key := agent.Tools[i].SaveResponseAs; key != "" {
			written[key] = true
		}
	}
	return written
}
