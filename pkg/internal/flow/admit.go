package flow

import (
	"slices"

	"github.com/adk/adk/pkg/internal/state"
)

// Cause is why a tool is refused.
type Cause uint8

// The causes. A flow alone gives only the first five.
const (
	Admitted   Cause = iota
	AlreadyRun       // it may succeed once, and has
	GateShut         // Verdict.Gate fails
	Denied           // Verdict.Step denies it
	NotAllowed       // the active steps allow other tools only
	OutOfStage       // it is committed, and no active stage lists it
	Corrected        // the slot Verdict.Key has changed since the caller agreed
	Closing          // the driving digression is complete
	Terminated       // a digression has ended the conversation
	OutOfPhase       // the current phase does not list it
	InFlight         // it may succeed once, and is running
	Unsettled        // it may succeed once, and may have
	Withheld         // its gate depends on Verdict.Key, which a snapshot left out
)

// Verdict is the answer to a tool call.
type Verdict struct {
	Cause Cause
	Step  int
	Key   state.Key
	Gate  *Guard
	// Marking is what Gate was judged against.
	Marking *Marking
}

// Question asks whether a tool may run.
type Question struct {
	Tool  Tool
	State *state.State
	// Active is the driving marking's active steps, which one caller often needs for many tools.
	Active []int
	// SkipGates asks whether the tool is offered: admitted, or waiting only for its gate.
	SkipGates bool
}

// Admit applies a flow's constraints and its active steps' lists.
func (m *Marking) Admit(q Question) Verdict {
	rule := m.Flow.Rules[q.Tool]
	if rule != nil && rule.Once && m.Succeeded[q.Tool] {
		return Verdict{Cause: AlreadyRun}
	}
	if verdict := rule.JudgeGates(q, m); verdict.Cause != Admitted {
		return verdict
	}
	restricted, listed := false, rule != nil && rule.Ambient
	for _, i := range q.Active {
		step := &m.Flow.Steps[i]
		if _, denied := slices.BinarySearch(step.Deny, q.Tool); denied {
			return Verdict{Cause: Denied, Step: i}
		}
		restricted, listed = restricted || len(step.Allow) > 0, listed || step.Allows(q.Tool)
	}
	if restricted && !listed {
		return Verdict{Cause: NotAllowed}
	}
	return Verdict{}
}

// JudgeGates refuses for the first of the rule's gates that fails. A nil rule has none.
func (r *ToolRule) JudgeGates(q Question, m *Marking) Verdict {
	if r == nil || q.SkipGates {
		return Verdict{}
	}
	for _, gate := range r.Gates {
		if !gate.Holds(q.State, m) {
			return Verdict{Cause: GateShut, Gate: gate, Marking: m}
		}
	}
	return Verdict{}
}
