package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/flow"
)

// Refusal says why a tool may not run.
type Refusal struct {
	// Reason is one sentence. It holds no value from state.
	Reason string
	// Advice tells the model what to do instead.
	Advice string
	// Unmet names the atoms of a gate that fail, with the values found. It is for the spec's author.
	Unmet string
	// GateKeys are the state keys that the gate reads, if nothing else stands in the way.
	// Extracting them from the turn in progress may open it.
	GateKeys []string
}

// Error returns what the model is told: the reason and the advice.
func (r *Refusal) Error() string { return r.Reason + " " + r.Advice }

// Refusal explains why a tool may not run now, and is nil if it may.
func (m *Machine) Refusal(tool string) *Refusal {
	active := m.stack.Active(&m.state)
	verdict := m.judge(tool, active, false)
	if verdict.Cause == flow.Admitted {
		return nil
	}
	refusal := &Refusal{Reason: m.reason(tool, verdict, active), Advice: m.advice(verdict, active)}
	if verdict.Cause != flow.GateShut {
		return refusal
	}
	refusal.Unmet = verdict.Gate.Unmet(&m.state, verdict.Marking)
	if m.Offers(tool) {
		refusal.GateKeys = m.program.gateKeys(tool)
	}
	return refusal
}

func (m *Machine) reason(tool string, verdict flow.Verdict, active []int) string {
	driving := m.stack.Driving()
	var why string
	switch verdict.Cause {
	case flow.AlreadyRun:
		why = "has already run"
	case flow.GateShut:
		why = "is not permitted yet — first, " + flow.Describe(verdict.Gate.Source)
	case flow.Corrected:
		why = fmt.Sprintf("is not permitted yet — '%s' has changed, so the caller must agree again", m.state.Keys().Name(verdict.Key))
	case flow.Withheld:
		why = fmt.Sprintf("is not permitted yet — first, '%s' must be known again", m.state.Keys().Name(verdict.Key))
	case flow.Denied:
		why = fmt.Sprintf("is not allowed during the current step ('%s')", driving.Flow.Steps[verdict.Step].ID)
	case flow.Closing:
		why = fmt.Sprintf("cannot run while the digression '%s' is closing", driving.Layer.Name())
	case flow.Terminated:
		why = fmt.Sprintf("cannot run, because the digression '%s' ended the conversation", m.stack.EndedBy.Name())
	case flow.OutOfPhase:
		why = fmt.Sprintf("is not available in the current phase ('%s')", m.Phase().Name)
	case flow.InFlight:
		why = "is already running"
	case flow.Unsettled:
		why = "may already have run, and its outcome is not known"
	default:
		why = "runs only in a stage that lists it, and no stage is active"
		if len(active) > 0 {
			why = fmt.Sprintf("is not part of the current step (%s)", quoted(driving.Flow.IDs(active)))
		}
	}
	return "'" + tool + "' " + why + "."
}

func (m *Machine) advice(verdict flow.Verdict, active []int) string {
	switch verdict.Cause {
	case flow.AlreadyRun, flow.InFlight:
		return "Do not call it again."
	case flow.Unsettled:
		return "Do not call it again, and do not say that it worked or that it failed."
	}
	available := slices.DeleteFunc(m.universe(), func(tool string) bool { return m.judge(tool, active, false).Cause != flow.Admitted })
	advice := "It did not run, so do not say that it did. No tool of this flow is available now."
	if len(available) > 0 {
		advice = fmt.Sprintf("It did not run, so do not say that it did. Available now: %s.", strings.Join(available, ", "))
	}
	if postures := m.Steering().Postures; len(postures) > 0 {
		advice += " " + postures[0]
	}
	return advice
}

// quoted lists a few names. A status repeats the list for every tool, so it cannot be long.
func quoted(names []string) string {
	const most = 8
	text := "'" + strings.Join(names[:min(len(names), most)], "', '") + "'"
	if len(names) > most {
		text += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return text
}
