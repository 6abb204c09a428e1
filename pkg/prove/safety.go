package prove

import (
	"fmt"
	"slices"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/spec"
)

// A subject is what a finding is about. Each is reported once.
type subject struct {
	property Property
	at       spec.Origin
	name     string
}

// A witness is the cheapest evidence for a finding.
type witness struct {
	subject
	message string
	cost    int32
	// trail is nil if no path leads to the finding. claims assert what is so at its end.
	trail  []move
	claims []spec.ScenarioStep
}

// A judge observes a search, and finds the properties that one state can break.
type judge struct {
	*search
	found map[subject]*witness
	// reached holds the steps that have been active or done, by layer, and admitted is indexed by tool.
	reached  [][]bool
	admitted []bool
}

func newJudge(s *search) *judge {
	j := &judge{search: s, found: map[subject]*witness{}, admitted: make([]bool, len(s.tools))}
	for _, layer := range s.plan.Layers {
		j.reached = append(j.reached, make([]bool, len(layer.Graph.Steps)))
	}
	return j
}

// here is the cost of the scratch world, as an observer sees it.
func (s *search) here() int32 { return s.nodes[s.at].cost + int32(len(s.writes)) }

// trailHere is the trail to the scratch world, as an observer sees it.
func (s *search) trailHere() []move {
	return append(s.trail(s.at), move{writes: slices.Clone(s.writes)})
}

// report keeps the scratch world as a witness, unless there is one as cheap.
func (j *judge) report(about subject, explain func() (string, []spec.ScenarioStep)) {
	if best := j.found[about]; best == nil || j.here() < best.cost {
		message, claims := explain()
		j.found[about] = &witness{about, message, j.here(), j.trailHere(), claims}
	}
}

func (j *judge) state(active []int) {
	stack, open := j.scratch.Stack(), driving(j.scratch)
	reached := j.reached[j.layers[open.Layer]]
	for step, done := range open.Done {
		reached[step] = reached[step] || done
	}
	for _, step := range active {
		reached[step] = true
	}
	inMain := len(stack.Open) == 1
	if len(active) == 0 && !stack.Closing() && (!inMain || !hasEnded(open, active)) {
		j.limbo(open)
	}
	if inMain {
		j.twoEndings(open, active)
	}
}

func (j *judge) limbo(open *conversation.Open) {
	i := slices.IndexFunc(j.tools, func(t *tool) bool { return !t.ambient && j.scratch.Judge(t.name, nil, false).Cause == flow.Admitted })
	if i < 0 {
		return
	}
	step, t := open.Flow.Steps[stopOf(open)], j.tools[i]
	j.report(subject{Limbo, step.Origin, step.ID}, func() (string, []spec.ScenarioStep) {
		when, admitted := "before", fmt.Sprintf("'%s' is", t.name)
		if open.Done[stopOf(open)] {
			when = "after"
		}
		if t.unnamed {
			admitted = "any tool without a gate is"
		}
		message := fmt.Sprintf("%s '%s', no %s may be active although the %s has not ended, so nothing guides the model and %s admitted",
			when, step.ID, j.stepWord(), j.flowWord(), admitted)
		return message, append(claimStanding(j.scratch), claimAllowed(t.name))
	})
}

func (j *judge) twoEndings(main *conversation.Open, active []int) {
	first := firstEnding(main)
	if first == flow.NoStep {
		return
	}
	ending := main.Flow.Steps[first].ID
	for i := range main.Flow.Steps {
		step, format := &main.Flow.Steps[i], ""
		switch {
		case i > first && isEnding(step) && main.Done[i]:
			format = "one call can reach both of the endings '%s' and '%s'"
		case !step.Terminal && slices.Contains(active, i):
			format = "the ending '%s' can be reached while '%s' is active, so the call goes on"
		default:
			continue
		}
		j.report(subject{TwoEndings, step.Origin, step.ID}, func() (string, []spec.ScenarioStep) {
			claims := []spec.ScenarioStep{claimDone(ending), claimActive(step.ID)}
			if main.Done[i] {
				claims = []spec.ScenarioStep{claimDone(ending, step.ID)}
			}
			return fmt.Sprintf(format, ending, step.ID), claims
		})
	}
}

func (j *judge) tool(t *tool, active []int, admitted bool) {
	if !admitted {
		return
	}
	j.admitted[t.index] = true
	j.invariants(t, "'%s' can be admitted while its invariant fails: %s", claimAllowed(t.name))
	if name := j.program.Compensation(t.name); name != "" && j.scratch.machine.AdmitsUnasked(name) {
		j.unasked(name)
	}
	if t.once {
		j.bypass(t)
		j.repeat(t)
		j.outOfStage(t, active)
	}
}

func (j *judge) unasked(name string) {
	if i := slices.IndexFunc(j.tools, func(t *tool) bool { return t.name == name }); i >= 0 {
		j.invariants(j.tools[i], "the runtime itself can call '%s', to resolve a slot or to compensate, while its invariant fails: %s")
	}
}

func (j *judge) invariants(t *tool, format string, claims ...spec.ScenarioStep) {
	for _, never := range t.never {
		if marking := j.jointMarking(j.scratch); !never.unless.Holds(j.scratch.Cells(), marking) {
			j.brokenGuard(subject{Invariant, never.Unless.Origin, t.name}, never.unless, marking, format, claims...)
		}
	}
}

func (j *judge) brokenGuard(about subject, guard *flow.Guard, marking *flow.Marking, format string, claims ...spec.ScenarioStep) {
	w := j.scratch
	j.report(about, func() (string, []spec.ScenarioStep) {
		message := fmt.Sprintf(format, about.name, guard.Unmet(w.Cells(), marking))
		return message, slices.Concat(claimStanding(w), claimValues(w, guard.Source), claims)
	})
}

// bypass finds a digression whose own gate admits what a layer beneath it would refuse.
func (j *judge) bypass(t *tool) {
	w := j.scratch
	open := w.Stack().Open
	for i := range open[:len(open)-1] {
		verdict := open[i].Flow.Rules[t.id].JudgeGates(flow.Question{Tool: t.id, State: w.Cells()}, &open[i].Marking)
		if verdict.Cause == flow.GateShut {
			j.brokenGuard(subject{GateBypassed, verdict.Gate.Source.Origin, t.name}, verdict.Gate, verdict.Marking,
				"a digression with a gate of its own can admit '%s' while this gate is shut: %s", claimAllowed(t.name))
		}
	}
}

func (j *judge) repeat(t *tool) {
	switch j.scratch.commits[t.index] {
	case committed:
		j.admission(DoubleCommit, t, "'%s' can succeed a second time in one call, with no correction in between")
	case recalled:
		j.admission(CommitAfterCorrection, t, "'%s' can succeed a second time after the caller corrects a slot, and nothing undoes the first")
	}
}

func (j *judge) outOfStage(t *tool, active []int) {
	open := driving(j.scratch)
	if open.Layer != j.plan.Main() {
		return // where the engine admits a committed tool only in a stage that lists it
	}
	if firstEnding(open) != flow.NoStep {
		j.admission(CommitOutsideStage, t, "'%s' is meant to run once, in its place, and can be admitted after an ending")
	} else if t.listed && !t.ambient && !slices.ContainsFunc(active, func(step int) bool { return open.Flow.Steps[step].Allows(t.id) }) {
		j.admission(CommitOutsideStage, t, "'%s' is meant to run once, in its place, and can be admitted while no step that lists it is active")
	}
}

func (j *judge) admission(property Property, t *tool, format string) {
	j.report(subject{property, t.limit, t.name}, func() (string, []spec.ScenarioStep) {
		return fmt.Sprintf(format, t.name), append(claimStanding(j.scratch), claimAllowed(t.name))
	})
}
