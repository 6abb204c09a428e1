package engine

import (
	"slices"

	"github.com/adk/adk/pkg/internal/flow"
)

// Guards are those that decide what can happen next, beside the completion guards in Status.
type Guards struct {
	// Tools has the gate of each tool that is admitted, or blocked by that gate.
	Tools map[string]Truth `json:"tools"`
	// Steps has what opens each unfinished step of the driving layer that waits for no other.
	Steps map[string]Truth `json:"steps"`
	// Digressions has the trigger of each one that is not open.
	Digressions map[string]Truth `json:"digressions"`
}

// Guards returns a snapshot that shares nothing with m. It is empty once the conversation has ended.
func (m *Machine) Guards() Guards {
	found := Guards{Tools: map[string]Truth{}, Steps: map[string]Truth{}, Digressions: map[string]Truth{}}
	if m.stack.EndedBy != nil {
		return found
	}
	driving, active := m.stack.Driving(), m.stack.Active(&m.state)
	for _, tool := range m.universe() {
		var gates []Truth
		m.stack.EachGate(m.program.symbols.Tool(tool), func(gate *flow.Guard, marking *flow.Marking) { gates = append(gates, m.truth(gate, marking)) })
		if cause := m.judge(tool, active, false).Cause; gates != nil && (cause == flow.Admitted || cause == flow.GateShut) {
			found.Tools[tool] = allOf(gates)
		}
	}
	for i := range driving.Flow.Steps {
		if step := &driving.Flow.Steps[i]; !driving.Done[i] && m.unfinishedSource(i) == flow.NoStep {
			if parts := m.entry(step); parts != nil {
				found.Steps[step.ID] = allOf(parts)
			}
		}
	}
	for _, layer := range m.program.plan.Layers[1:] {
		if !m.stack.IsOpen(layer) {
			found.Digressions[layer.Name()] = m.truth(layer.Trigger, &m.stack.Open[0].Marking)
		}
	}
	return found
}

// entry returns a step's gate, and the conditions of its edges from steps that are done.
func (m *Machine) entry(step *flow.Step) (parts []Truth) {
	marking, unconditional := &m.stack.Driving().Marking, false
	for _, edge := range step.Edges {
		if marking.Done[edge.From] && edge.When != nil {
			parts = append(parts, m.truth(edge.When, marking))
		}
		unconditional = unconditional || marking.Done[edge.From] && edge.When == nil
	}
	if step.Join == "any" && unconditional {
		parts = nil
	} else if step.Join == "any" && len(parts) > 1 {
		parts = []Truth{{Desc: connectives["any"], Holds: slices.ContainsFunc(parts, func(t Truth) bool { return t.Holds }), Children: parts}}
	}
	if step.Gate != nil {
		parts = append(parts, m.truth(step.Gate, marking))
	}
	return parts
}

func allOf(parts []Truth) Truth {
	if len(parts) == 1 {
		return parts[0]
	}
	return Truth{Desc: connectives["all"], Holds: !slices.ContainsFunc(parts, func(t Truth) bool { return !t.Holds }), Children: parts}
}
