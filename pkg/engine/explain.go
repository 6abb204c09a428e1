package engine

import (
	"fmt"
	"slices"

	"github.com/adk/adk/pkg/internal/flow"
)

// Explain says where a step stands and, if it is not done, which guard atoms it is waiting on.
// It shows values from state, so it is for the spec's author.
func (m *Machine) Explain(id string) string {
	driving := m.stack.Driving()
	step := driving.Flow.Find(id)
	switch {
	case step == flow.NoStep:
		return m.explainElsewhere(id)
	case driving.Done[step]:
		return fmt.Sprintf("'%s' is done", id)
	case m.stack.EndedBy != nil:
		return fmt.Sprintf("the digression '%s' has ended the conversation", m.stack.EndedBy.Name())
	}
	holdup := step
	for earlier := m.unfinishedSource(holdup); earlier != flow.NoStep; earlier = m.unfinishedSource(holdup) {
		holdup = earlier
	}
	if holdup == step {
		return fmt.Sprintf("'%s' %s", id, m.waiting(step))
	}
	return fmt.Sprintf("'%s' comes after '%s', which %s", id, driving.Flow.Steps[holdup].ID, m.waiting(holdup))
}

// unfinishedSource returns a step that must finish before this one can be active, or NoStep.
func (m *Machine) unfinishedSource(i int) int {
	driving := m.stack.Driving()
	step := &driving.Flow.Steps[i]
	sources := slices.Clone(step.Before)
	if step.Join != "any" || !slices.ContainsFunc(step.Edges, func(edge flow.Edge) bool { return driving.Done[edge.From] }) {
		for _, edge := range step.Edges {
			sources = append(sources, edge.From)
		}
	}
	if at := slices.IndexFunc(sources, func(source int) bool { return !driving.Done[source] }); at >= 0 {
		return sources[at]
	}
	return flow.NoStep
}

// waiting explains a step that no earlier step holds up.
func (m *Machine) waiting(i int) string {
	marking, s := &m.stack.Driving().Marking, &m.state
	step := &marking.Flow.Steps[i]
	switch {
	case marking.IsActive(i, s) && step.Done.Holds(s, marking):
		return "is active, and will finish at the next turn"
	case marking.IsActive(i, s):
		return "is active and waiting: " + step.Done.Unmet(s, marking)
	}
	return "has not opened: " + m.shutGuard(step).Unmet(s, marking)
}

// shutGuard returns the gate, or else the edge's condition, that keeps a step from opening.
func (m *Machine) shutGuard(step *flow.Step) *flow.Guard {
	marking, shut := &m.stack.Driving().Marking, step.Gate
	for _, edge := range step.Edges {
		if shut.Holds(&m.state, marking) && marking.Done[edge.From] {
			shut = edge.When
		}
	}
	return shut
}

func (m *Machine) explainElsewhere(id string) string {
	for _, layer := range m.program.plan.Layers {
		switch main := &m.stack.Open[0].Marking; {
		case layer.Graph.Find(id) == flow.NoStep:
		case m.stack.EndedBy != nil:
			return fmt.Sprintf("the digression '%s' has ended the conversation", m.stack.EndedBy.Name())
		case m.stack.IsOpen(layer):
			return fmt.Sprintf("'%s' is set aside while the digression '%s' drives", id, m.stack.Driving().Layer.Name())
		case layer.Trigger.Holds(&m.state, main):
			return fmt.Sprintf("'%s' is in the digression '%s', which can open only at a turn", id, layer.Name())
		default:
			return fmt.Sprintf("'%s' is in the digression '%s', which is not open: %s", id, layer.Name(), layer.Trigger.Unmet(&m.state, main))
		}
	}
	return fmt.Sprintf("no step or stage has the id '%s'", id)
}
