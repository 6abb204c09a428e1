package flow

import (
	"slices"

	"github.com/adk/adk/pkg/internal/state"
)

// Marking is the progress of one run of a flow.
type Marking struct {
	Flow *Flow
	// Done is indexed by step, Succeeded by tool, and Raised by reset: its guard's last value.
	Done, Succeeded, Raised []bool
}

// NewMarking returns a marking in which nothing has happened.
func NewMarking(f *Flow, symbols *Symbols) Marking {
	return cutMarking(f, len(symbols.ToolNames), make([]bool, len(f.Steps)+len(symbols.ToolNames)+len(f.Resets)))
}

func cutMarking(f *Flow, tools int, bits []bool) Marking {
	steps := len(f.Steps)
	return Marking{Flow: f, Done: bits[:steps], Succeeded: bits[steps : steps+tools], Raised: bits[steps+tools:]}
}

// Clone returns an independent copy.
func (m *Marking) Clone() Marking {
	return cutMarking(m.Flow, len(m.Succeeded), slices.Concat(m.Done, m.Succeeded, m.Raised))
}

// CopyFrom makes m a clone of other, reusing its memory if it is of the same flow.
func (m *Marking) CopyFrom(other *Marking) {
	if m.Flow != other.Flow {
		*m = other.Clone()
		return
	}
	copy(m.Done, other.Done)
	copy(m.Succeeded, other.Succeeded)
	copy(m.Raised, other.Raised)
}

// Restart forgets everything.
func (m *Marking) Restart() {
	clear(m.Done)
	clear(m.Succeeded)
	clear(m.Raised)
}

// IsActive reports whether a step is eligible and not done. It depends on state, so a
// write alone can change it.
func (m *Marking) IsActive(i int, s *state.State) bool {
	if m.Done[i] {
		return false
	}
	step := &m.Flow.Steps[i]
	for _, first := range step.Before {
		if !m.Done[first] {
			return false
		}
	}
	return m.isJoined(step, s) && step.Gate.Holds(s, m)
}

func (m *Marking) isJoined(step *Step, s *state.State) bool {
	anyWillDo := len(step.Edges) > 1 && step.Join == "any"
	for _, edge := range step.Edges {
		if satisfied := m.Done[edge.From] && edge.When.Holds(s, m); satisfied == anyWillDo {
			return anyWillDo
		}
	}
	return !anyWillDo
}

// Active returns the active steps, in the order declared.
func (m *Marking) Active(s *state.State) []int {
	var active []int
	for i := range m.Done {
		if m.IsActive(i, s) {
			active = append(active, i)
		}
	}
	return active
}

// DoneSteps returns the steps that are done, in the order declared.
func (m *Marking) DoneSteps() []int {
	var steps []int
	for step, done := range m.Done {
		if done {
			steps = append(steps, step)
		}
	}
	return steps
}

// Missing returns the required steps that are not done.
func (m *Marking) Missing() []int {
	return slices.DeleteFunc(slices.Clone(m.Flow.Required), func(step int) bool { return m.Done[step] })
}

// Complete reports whether every required step is done.
func (m *Marking) Complete() bool {
	return !slices.ContainsFunc(m.Flow.Required, func(step int) bool { return !m.Done[step] })
}

// ResetPass fires each reset whose guard has just become true, and returns the steps reopened.
func (m *Marking) ResetPass(s *state.State) (reopened []int) {
	var listed, upstream []int
	for i := range m.Flow.Resets {
		reset := &m.Flow.Resets[i]
		holds := reset.When.Holds(s, m)
		switch {
		case !holds || m.Raised[i]:
		case reset.Downstream:
			upstream = append(upstream, reset.Steps...)
		default:
			listed = append(listed, reset.Steps...)
		}
		m.Raised[i] = holds
	}
	for _, step := range append(listed, m.Flow.Downstream(upstream)...) {
		if m.Done[step] {
			m.Reopen(step, nil)
			reopened = append(reopened, step)
		}
	}
	return reopened
}

// Reopen undoes a step, and forgets the successes that its completion waits for, which renews
// a "once". Those of the tools marked in spent, which may be nil, stay.
func (m *Marking) Reopen(step int, spent []bool) {
	m.Done[step] = false
	m.Flow.Steps[step].Done.Atoms(func(atom *Guard) {
		if atom.Op == CalledOK && (spent == nil || !spent[atom.Tool]) {
			m.Succeeded[atom.Tool] = false
		}
	})
}

// Latch runs a reset pass, then completes steps in rounds until none is left to complete.
// Each round is judged against the marking at its start.
func (m *Marking) Latch(s *state.State) {
	m.ResetPass(s)
	finishes := func(i int) bool { return m.IsActive(i, s) && m.Flow.Steps[i].Done.Holds(s, m) }
	var round, affected []int
	for i := range m.Done {
		if finishes(i) {
			round = append(round, i)
		}
	}
	for len(round) > 0 {
		affected = affected[:0]
		for _, step := range round {
			m.Done[step] = true
			affected = append(affected, m.Flow.Steps[step].dependents...)
		}
		slices.Sort(affected)
		round = round[:0]
		for _, i := range slices.Compact(affected) {
			if finishes(i) {
				round = append(round, i)
			}
		}
	}
}
