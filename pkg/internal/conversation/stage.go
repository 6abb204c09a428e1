package conversation

import (
	"slices"

	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// EscalateKey is the state key that is true once a stage has escalated.
func EscalateKey(stage string) string { return state.Repair + stage + ":escalate" }

// RepromptKey is the state key that is true while a stage is overdue.
func RepromptKey(stage string) string { return state.Repair + stage + ":reprompt" }

// VerbatimKey is the state key that is true once a stage's text has been said.
func VerbatimKey(stage string) string { return state.Verbatim + stage }

// CorrectionKey is the state key that flags a slot as corrected.
func CorrectionKey(slot string) string { return state.Correction + slot }

// Slots returns what a stage collects, the slots of its resolvers included.
func Slots(stage *spec.Stage) []string {
	slots := slices.Clip(stage.Collect)
	for _, resolve := range stage.Resolve {
		if !slices.Contains(stage.Collect, resolve.Slot) {
			slots = append(slots, resolve.Slot)
		}
	}
	return slots
}

// steps lowers a list of stages, one step for each.
func (l *lowering) steps(stages []spec.Stage) []spec.Step {
	ids, index := make([]string, len(stages)), make(map[string]int, len(stages))
	for i := range slices.Backward(stages) {
		ids[i], index[stages[i].ID] = stages[i].ID, i
	}
	incoming := make([][]spec.Edge, len(stages))
	lead := func(from *spec.Stage, to string, at spec.Origin, when *spec.Guard) {
		target, known := index[to]
		if !known {
			l.fail(flow.UnknownStep(to, at, ids))
			return
		}
		incoming[target] = append(incoming[target], spec.Edge{Origin: at, Step: from.ID, When: when})
	}
	for i := range stages {
		stage := &stages[i]
		escalated := escalation(stage)
		for j := range stage.Next {
			next := &stage.Next[j]
			lead(stage, next.To, next.At("to"), allOf(&next.When, not(escalated)))
		}
		if escalated != nil {
			lead(stage, stage.Repair.EscalateTo, escalated.Origin, escalated)
		}
	}
	steps := make([]spec.Step, len(stages))
	for i := range stages {
		stage := &stages[i]
		after := make([]spec.Edge, len(stage.After))
		for j, id := range stage.After {
			after[j] = spec.Edge{Origin: stage.At("after").Index(j), Step: id}
			if source, known := index[id]; known && !escalatesTo(&stages[source], stage.ID) {
				after[j].When = not(escalation(&stages[source]))
			}
		}
		steps[i] = lowerStage(stage, incoming[i], after)
	}
	return steps
}

func lowerStage(stage *spec.Stage, incoming, after []spec.Edge) spec.Step {
	step := spec.Step{
		Origin: stage.Origin, ID: stage.ID, Join: stage.Join, After: slices.Concat(incoming, after),
		Posture: posture(stage), Ground: stage.Ground, Allow: stage.Allow, Terminal: stage.Terminal,
	}
	if stage.Join != "any" {
		// The stage waits for every source, and opens if any one of them leads here.
		var leads []spec.Guard
		for i, edge := range incoming {
			leads, step.After[i].When = append(leads, *edge.When), nil
		}
		step.Gate = anyOf(leads)
	}
	if stage.Commit != nil && !slices.Contains(stage.Allow, stage.Commit.Tool) {
		step.Allow = append(slices.Clip(stage.Allow), stage.Commit.Tool)
	}
	if !stage.Terminal {
		step.Done = allOf(eitherOf(answer(stage), escalation(stage)), verbatimSaid(stage))
	}
	return step
}

func posture(stage *spec.Stage) string {
	if stage.Verbatim == "" {
		return stage.Say
	}
	demand := "Say the following exactly as it is written, word for word:\n\n" + stage.Verbatim
	if stage.Say == "" {
		return demand
	}
	return stage.Say + "\n\n" + demand
}

// answer is the stage's own completion guard, apart from escalation and verbatim text, or nil.
func answer(stage *spec.Stage) *spec.Guard {
	if stage.Done != nil {
		return stage.Done
	}
	if slots := Slots(stage); len(slots) > 0 {
		return &spec.Guard{Variant: variant("captured", stage.At("collect")), Captured: slots}
	}
	leads := make([]spec.Guard, len(stage.Next))
	for i := range stage.Next {
		leads[i] = stage.Next[i].When
	}
	return anyOf(leads)
}

// escalation holds once the stage has escalated. It is nil if there is nowhere to escalate to.
func escalation(stage *spec.Stage) *spec.Guard {
	if stage.Repair == nil || stage.Repair.EscalateTo == "" {
		return nil
	}
	return new(isTrue(EscalateKey(stage.ID), stage.Repair.At("escalate_to")))
}

func escalatesTo(stage *spec.Stage, id string) bool {
	return stage.Repair != nil && stage.Repair.EscalateTo == id
}

func verbatimSaid(stage *spec.Stage) *spec.Guard {
	if stage.Verbatim == "" {
		return nil
	}
	return new(isTrue(VerbatimKey(stage.ID), stage.At("verbatim")))
}
