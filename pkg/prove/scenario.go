package prove

import (
	"bytes"
	"maps"
	"slices"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/sim"
	"github.com/adk/adk/pkg/spec"
)

// scenario writes a trail down, and returns nil unless the result passes. A scenario cannot let
// time pass or write several keys at one stroke, which a few trails depend on.
func (s *search) scenario(suite *sim.Suite, name string, trail []move, claims []spec.ScenarioStep) *spec.Scenario {
	scenario := &spec.Scenario{Name: name}
	if s.skill != nil {
		scenario.Name, scenario.Skill = s.skill.Name+"/"+name, s.skill.Name
	}
	for _, step := range s.chronicle(trail) {
		scenario.Steps = append(scenario.Steps, step.steps()...)
	}
	scenario.Steps = append(scenario.Steps, claims...)
	if slices.ContainsFunc(trail, func(step move) bool { return step.kind == wait }) || !suite.Run(sim.Scenario(scenario)).Passed {
		return nil
	}
	return scenario
}

// chronicle moves each backdated write to its place, and drops a first latch that changes nothing.
func (s *search) chronicle(trail []move) []move {
	moves, lastTurn := make([]move, len(trail)), 0
	for i, step := range trail {
		moves[i].event = step.event
		for _, w := range step.writes {
			if w.earlier.Present() {
				moves[lastTurn].writes = append(moves[lastTurn].writes, write{input: w.input, value: w.earlier.Value()})
			}
			if !w.earlier.Present() || !jsondoc.Equal(w.earlier.Value(), w.value) {
				moves[i].writes = append(moves[i].writes, write{input: w.input, value: w.value})
			}
		}
		if step.isTurn() {
			lastTurn = i
		}
	}
	after := func(kind eventKind) []byte {
		return slices.Clone(s.printer.fingerprint(s.replay([]move{{trail[0].writes, event{kind: kind}}})))
	}
	if bytes.Equal(after(nothing), after(start)) {
		moves[0].kind = nothing
	}
	return moves
}

func (v move) steps() (steps []spec.ScenarioStep) {
	for _, w := range v.writes {
		if w.removes() {
			steps = append(steps, removeStep(w.name))
		} else {
			steps = append(steps, setStep(w.name, w.value))
		}
	}
	switch v.kind {
	case start, latch:
		steps = append(steps, newStep("latch"))
	case turn:
		steps = append(steps, newStep("turn"))
	case uncountedTurn:
		steps = append(steps, newStep("uncounted_turn"))
	case interruption:
		steps = append(steps, newStep("interrupt"))
	case call, launch:
		steps = append(steps, claimAllowed(v.tool.name))
	}
	if v.kind != call && v.kind != landing {
		return steps
	}
	if v.outcome != failure {
		writes := v.tool.outcomes[v.outcome]
		for _, key := range slices.Sorted(maps.Keys(writes)) {
			steps = append(steps, setStep(key, writes[key]))
		}
	}
	return append(steps, resultStep(v.tool.name, v.outcome != failure))
}

func newStep(kind string) spec.ScenarioStep {
	return spec.ScenarioStep{Variant: spec.Variant{Kind: kind}}
}

func setStep(key string, value any) spec.ScenarioStep {
	step := newStep("set")
	step.Set = &spec.KeyValue{Key: key, Value: value}
	return step
}

func removeStep(key string) spec.ScenarioStep {
	step := newStep("remove")
	step.Remove = &spec.KeyOnly{Key: key}
	return step
}

func resultStep(tool string, ok bool) spec.ScenarioStep {
	step := newStep("tool_result")
	step.ToolResult = &spec.ToolOutcome{Tool: tool, OK: ok}
	return step
}

func claimAllowed(tool string) spec.ScenarioStep {
	step := newStep("expect_allowed")
	step.ExpectAllowed = tool
	return step
}

func claimDenied(tool string) spec.ScenarioStep {
	step := newStep("expect_denied")
	step.ExpectDenied = tool
	return step
}

func claimActive(ids ...string) spec.ScenarioStep {
	step := newStep("expect_active")
	step.ExpectActive = ids
	return step
}

func claimDone(ids ...string) spec.ScenarioStep {
	step := newStep("expect_done")
	step.ExpectDone = ids
	return step
}

func claimValue(key string, value any) spec.ScenarioStep {
	step := newStep("expect_slot")
	step.ExpectSlot = &spec.KeyValue{Key: key, Value: value}
	return step
}

// claimStanding asserts which steps are active or, if none is, which are done.
func claimStanding(w *world) []spec.ScenarioStep {
	if active := w.machine.Active(); len(active) > 0 {
		return []spec.ScenarioStep{claimActive(active...)}
	}
	if done := w.machine.Done(); len(done) > 0 {
		return []spec.ScenarioStep{claimDone(done...), newStep("expect_idle")}
	}
	return []spec.ScenarioStep{newStep("expect_idle")}
}

// claimValues asserts the values that a guard finds.
func claimValues(w *world, guard *spec.Guard) (claims []spec.ScenarioStep) {
	claimed := map[string]bool{}
	guard.Reads(func(key string, _ *spec.Guard, _ spec.Origin) {
		if value, found := w.machine.Lookup(key); found && !claimed[key] {
			claimed[key], claims = true, append(claims, claimValue(key, value))
		}
	})
	return claims
}
