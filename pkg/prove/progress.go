package prove

import (
	"fmt"
	"slices"
	"strings"
	"unique"

	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/spec"
)

// judgeProgress finds the properties that only the whole graph can show.
func (j *judge) judgeProgress() {
	if len(j.gaps) > 0 {
		return // what is not modelled may be the way on
	}
	g := newGraph(j.nodes)
	j.deadEnds(g.stalled(g.stuck(0)))
	for layer := 1; layer < len(j.plan.Layers); layer++ {
		if stalled := g.stalled(g.stuck(int32(layer))); len(stalled) > 0 {
			j.endless(stalled[0])
		}
	}
	if j.spent == nil {
		j.unreachable()
	}
}

func (j *judge) deadEnds(stalled []int32) {
	// States that have finished the same steps are stuck for the same reason.
	told := map[unique.Handle[string]]bool{}
	for _, id := range stalled {
		if n := j.nodes[id]; !told[n.done] {
			told[n.done] = true
			j.deadEnd(id)
		}
	}
}

func (j *judge) deadEnd(id int32) {
	trail := j.trail(id)
	w := j.replay(trail)
	step, why, claims := j.holdup(w)
	about := subject{DeadEnd, step.Origin, step.ID}
	if j.found[about] == nil {
		message := fmt.Sprintf("the %s can get stuck at '%s', with no way to an ending: %s", j.flowWord(), step.ID, why)
		j.found[about] = &witness{about, message + j.strayHint(), j.nodes[id].cost, trail, claims}
	}
}

// holdup finds the step at which the driving layer waits, and says for what.
func (j *judge) holdup(w *world) (step *flow.Step, why string, claims []spec.ScenarioStep) {
	open, active := driving(w), w.Stack().Active(w.Cells())
	claims = claimStanding(w)
	if len(active) == 0 {
		step = &open.Flow.Steps[stopOf(open)]
		shut := step
		if open.Done[stopOf(open)] && len(step.Successors) > 0 {
			shut = &open.Flow.Steps[step.Successors[0]]
		}
		return step, w.machine.Explain(shut.ID), claims
	}
	step = &open.Flow.Steps[active[0]]
	why = w.machine.Explain(step.ID)
	for _, name := range step.Step.Allow {
		if refusal := w.machine.Refusal(name); refusal != nil {
			why += ", and " + strings.TrimSuffix(refusal.Reason, ".")
			claims = append(claims, claimDenied(name))
		}
	}
	return step, why, claims
}

func (j *judge) endless(id int32) {
	n, trail := j.nodes[id], j.trail(id)
	w := j.replay(trail)
	d := driving(w).Layer.Digression
	about := subject{EndlessDigression, d.Origin, d.Name}
	if !n.closing {
		_, why, claims := j.holdup(w)
		message := fmt.Sprintf("the digression '%s' can open and never close: %s", d.Name, why)
		j.found[about] = &witness{about, message + j.strayHint(), n.cost, trail, claims}
		return
	}
	again := move{event: event{kind: turn}}
	j.perform(w, again.event)
	message := fmt.Sprintf("the digression '%s' opens again whenever it closes, because nothing can make its trigger false", d.Name)
	j.found[about] = &witness{about, message, n.cost, append(trail, again), append(claimValues(w, &d.Trigger), claimStanding(w)...)}
}

func (j *judge) unreachable() {
	add := func(at spec.Origin, name, format string, args ...any) {
		about := subject{Unreachable, at, name}
		j.found[about] = &witness{subject: about, message: fmt.Sprintf(format, args...) + j.strayHint()}
	}
	for i, layer := range j.plan.Layers {
		for k, step := range layer.Graph.Steps {
			switch {
			case j.reached[i][k]:
			case i > 0 && !slices.Contains(j.reached[i], true):
				add(step.Origin, step.ID, "no call reaches the stage '%s' of the digression '%s'", step.ID, layer.Name())
			default:
				add(step.Origin, step.ID, "no call reaches the %s '%s'", j.stepWord(), step.ID)
			}
		}
	}
	for _, t := range j.tools {
		if !j.admitted[t.index] && !t.indirect && (t.Node() != nil || t.listed) {
			add(t.Origin, t.name, "the tool '%s' is never admitted", t.name)
		}
	}
}

// strayHint names the keys that a call may be waiting for in vain.
func (j *judge) strayHint() string {
	if len(j.strays) == 0 || j.wary {
		return ""
	}
	return fmt.Sprintf(" (nothing writes '%s'; declare a key that the application sets under \"state\", with no default)",
		strings.Join(j.strays, "', '"))
}
