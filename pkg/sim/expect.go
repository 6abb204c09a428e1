package sim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/jsondoc"
)

// A rig is the machine under a test or a scenario, with the expectations that the two share.
// Each failure says what was expected, what was found and, where a guard is the cause, which atom.
type rig struct {
	program *engine.Program
	machine *engine.Machine
	outcome
}

func (s *Suite) newRig(skill string) (rig, error) {
	program, err := s.program(skill)
	if err != nil {
		return rig{}, err
	}
	r := rig{program: program, machine: program.New(nil)}
	r.take(r.machine.Start())
	return r, nil
}

// finish hands over the outcome of the event under way.
func (r *rig) finish() outcome {
	finished := r.outcome
	r.outcome = outcome{}
	return finished
}

func (r *rig) describe(snapshot *Snapshot) {
	status := r.machine.Status()
	snapshot.Status, snapshot.State = &status, r.machine.State()
	snapshot.Guards = new(r.machine.Guards())
}

func (r *rig) expectDone(ids []string) {
	for _, id := range ids {
		if !r.machine.IsDone(id) {
			r.failf("expected step '%s' done; %s; %s", id, r.active(), r.machine.Explain(id))
		}
	}
}

func (r *rig) expectActive(ids []string) {
	for _, id := range ids {
		if !r.machine.IsActive(id) {
			r.failf("expected step '%s' active; %s; %s", id, r.active(), r.machine.Explain(id))
		}
	}
}

func (r *rig) expectIdle() {
	if active := r.machine.Active(); len(active) > 0 {
		r.failf("expected no step active; %s", r.explain(active))
	}
}

func (r *rig) expectAllowed(tool string) {
	if !r.machine.Admits(tool) {
		r.failf("expected tool '%s' allowed; it was refused: %s", tool, r.refusal(tool))
	}
}

func (r *rig) expectBlocked(tool string) {
	if r.machine.Admits(tool) {
		r.failf("expected tool '%s' blocked; it was admitted; %s", tool, r.active())
	}
}

func (r *rig) expectState(key string, want any) {
	switch got, found := r.machine.Lookup(key); {
	case !found:
		r.failf("expected state '%s' = %s; got <absent>", key, jsondoc.Compact(want))
	case !jsondoc.Equal(got, want):
		r.failf("expected state '%s' = %s; got %s", key, jsondoc.Compact(want), jsondoc.Compact(got))
	}
}

func (r *rig) expectComplete(want bool) {
	if r.machine.Complete() != want {
		r.failf("expected complete = %t; got %t; %s", want, !want, r.completion())
	}
}

// completion says why the flow is complete, or what it is waiting on.
func (r *rig) completion() string {
	status := r.machine.Status()
	why := r.explain(status.MissingRequirements)
	switch open := status.OverlayPath; {
	case status.Terminated:
		why = "a digression has ended the conversation"
	case status.Complete:
		why = "no required step is left"
	case why == "":
		why = fmt.Sprintf("the digression '%s' closes at the next turn", open[len(open)-1])
	case len(open) > 0:
		why = fmt.Sprintf("the digression '%s' is open; %s", open[len(open)-1], why)
	}
	return why
}

// refusal says why a tool is refused: the atoms of its gate that fail, or else what the active steps wait on.
func (r *rig) refusal(tool string) string {
	refusal := r.machine.Refusal(tool)
	reason := strings.TrimSuffix(refusal.Reason, ".")
	detail := r.explain(r.machine.Active())
	if refusal.Unmet != "" {
		detail = "unmet: " + refusal.Unmet
	}
	if detail == "" {
		return reason
	}
	return reason + "; " + detail
}

// mostNamed keeps a message short when many steps are active or missing.
const mostNamed = 4

func (r *rig) active() string {
	active := r.machine.Active()
	if len(active) == 0 {
		return "no step is active"
	}
	return "active: " + brief(active, ", ", func(id string) string { return "'" + id + "'" })
}

func (r *rig) explain(ids []string) string { return brief(ids, "; ", r.machine.Explain) }

func brief(ids []string, separator string, describe func(string) string) string {
	parts := slices.Clone(ids[:min(len(ids), mostNamed)])
	for i, id := range parts {
		parts[i] = describe(id)
	}
	if len(ids) > mostNamed {
		parts = append(parts, fmt.Sprintf("and %d more", len(ids)-mostNamed))
	}
	return strings.Join(parts, separator)
}
