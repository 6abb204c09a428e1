// Package conversation lowers stages and digressions to flows, and runs them as a stack.
// A plain flow runs as a stack with nothing but its main layer.
//
// [Compile] gives a [Plan], and a [Stack] is one call through it. [Stack.Turn] has the order of
// a turn, and [Stack.Admit] decides whether a tool may run.
package conversation

import (
	"slices"

	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/spec"
)

// The rules that lowering can break, beside those of package flow.
const (
	RuleFlowAndConversation = "flow_and_conversation"
	RuleDuplicateDigression = "duplicate_digression"
	RuleNoStages            = "no_stages"
)

// Layer is the main flow or one digression, in the vocabulary of flows.
type Layer struct {
	// Digression is nil for the main flow.
	Digression *spec.Digression
	// Stages has one entry for each of Flow.Steps, or none for a plain flow.
	Stages []spec.Stage
	Flow   spec.Flow
}

// Lower returns an agent's effective flows, main first: its conversation lowered, or else its
// flow with the fragments spliced in. It does its best with a faulty spec, whose origins it keeps.
func Lower(agent *spec.Agent) ([]Layer, spec.Faults) {
	var l lowering
	if agent.Conversation != nil {
		l.conversation(agent)
	} else {
		spliced, faults := flow.Splice(agent)
		l.layers, l.faults = []Layer{{Flow: spliced}}, faults
	}
	if agent.Memory != nil {
		for i := range l.layers {
			f := &l.layers[i].Flow
			f.Ambient = slices.Concat(f.Ambient, []string{toolset.Recall, toolset.Manage})
		}
	}
	return l.layers, l.faults
}

type lowering struct {
	layers []Layer
	faults spec.Faults
}

func (l *lowering) fail(fault spec.Fault) { l.faults = append(l.faults, fault) }

func (l *lowering) conversation(agent *spec.Agent) {
	source := agent.Conversation
	if agent.Flow != nil {
		l.fail(agent.Flow.Fault(RuleFlowAndConversation, "a spec has a flow or a conversation, not both"))
	}
	if len(agent.UseFragments) > 0 {
		l.fail(agent.At("use_fragments").Fault(RuleFlowAndConversation, "fragments are spliced into a flow, and this spec has a conversation"))
	}
	l.layer(nil, source.Origin, source.Stages, source.Require)
	digressions := slices.Clip(source.Overlays)
	for i := range source.Policies {
		if policy := &source.Policies[i]; policy.Kind == "safety_handoff" && len(policy.Intents) > 0 {
			digressions = append(digressions, safetyDigression(policy))
		}
	}
	for i := range digressions {
		d := &digressions[i]
		require := d.Require
		if len(require) == 0 {
			require = endings(d.Stages)
		}
		l.layer(d, d.Origin, d.Stages, require)
	}
	l.findRepeats()
}

func (l *lowering) layer(d *spec.Digression, at spec.Origin, stages []spec.Stage, require []string) {
	if len(stages) == 0 {
		l.fail(at.At("stages").Fault(RuleNoStages, "there must be at least one stage"))
	}
	f := spec.Flow{Origin: at, Steps: l.steps(stages)}
	for i := range stages {
		if commit := stages[i].Commit; commit != nil {
			f.ConfirmTools = append(f.ConfirmTools, commit.Tool)
			f.Constraints = append(f.Constraints,
				spec.Constraint{Variant: variant("once", commit.At("tool")), Once: commit.Tool},
				spec.Constraint{
					Variant:    variant("never_until", commit.Origin),
					NeverUntil: &spec.NeverUntil{Origin: commit.Origin, Tool: commit.Tool, Until: commit.When},
				})
		}
	}
	if len(require) > 0 {
		f.Constraints = append(f.Constraints, spec.Constraint{Variant: variant("require", at), Require: require})
	}
	l.layers = append(l.layers, Layer{Digression: d, Stages: stages, Flow: f})
}

// findRepeats reports names that two layers share. Repeats within one are a fault of its flow.
func (l *lowering) findRepeats() {
	named, layerOf := map[string]bool{}, map[string]int{}
	for i, layer := range l.layers {
		if d := layer.Digression; d != nil {
			if named[d.Name] {
				l.fail(d.At("name").Fault(RuleDuplicateDigression, "there is already a digression named '%s'%s", d.Name, safetyHint(d)))
				continue
			}
			named[d.Name] = true
		}
		for j := range layer.Stages {
			stage := &layer.Stages[j]
			if first, seen := layerOf[stage.ID]; seen && first != i {
				l.fail(stage.At("id").Fault(flow.RuleDuplicateStep, "the id '%s' is already in use", stage.ID))
			}
			layerOf[stage.ID] = i
		}
	}
}

const safetyName = "safety"

func safetyHint(d *spec.Digression) string {
	if d.Name == safetyName {
		return ", which is the name that a safety_handoff policy takes"
	}
	return ""
}

func safetyDigression(policy *spec.Policy) spec.Digression {
	intents := make([]spec.Guard, len(policy.Intents))
	for i, intent := range policy.Intents {
		intents[i] = isTrue(state.Intent+intent, policy.At("intents").Index(i))
	}
	return spec.Digression{
		Origin: policy.Origin, Name: safetyName, Trigger: *anyOf(intents), Resume: "terminate",
		Stages: []spec.Stage{{
			Origin: policy.Origin, ID: "safety_handoff", Terminal: true,
			Say: "Stop what you were doing. Tell the caller that you are handing them over to a person now.",
		}},
	}
}

// endings returns the terminal stages or, if there are none, those that lead nowhere.
func endings(stages []spec.Stage) []string {
	followed := map[string]bool{}
	for i := range stages {
		for _, id := range stages[i].After {
			followed[id] = true
		}
	}
	var terminal, last []string
	for i := range stages {
		switch stage := &stages[i]; {
		case stage.Terminal:
			terminal = append(terminal, stage.ID)
		case len(stage.Next) == 0 && !followed[stage.ID]:
			last = append(last, stage.ID)
		}
	}
	if terminal != nil {
		return terminal
	}
	return last
}
