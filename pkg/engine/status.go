package engine

import (
	"maps"
	"slices"

	"github.com/adk/adk/pkg/internal/flow"
)

// Status is a snapshot of a machine. Complete, OverlayPath and Terminated describe the
// whole conversation, and the rest the layer that is driving it.
type Status struct {
	Active []string `json:"active"`
	// AllowedTools and BlockedTools split the tools that the layer names. The latter gives each reason.
	AllowedTools        []string          `json:"allowed_tools"`
	BlockedTools        map[string]string `json:"blocked_tools"`
	MissingRequirements []string          `json:"missing_requirements"`
	// ActiveProgress shows the completion guard of each active step that has one.
	ActiveProgress map[string]Truth `json:"active_progress,omitempty"`
	Done           []string         `json:"done"`
	Complete       bool             `json:"complete"`
	// OverlayPath names the open digressions, outermost first.
	OverlayPath []string `json:"overlay_path"`
	Terminated  bool     `json:"terminated"`
	Phase       string   `json:"phase,omitempty"`
}

// Truth is a guard with the value of each of its parts.
type Truth struct {
	Desc     string  `json:"desc"`
	Holds    bool    `json:"holds"`
	Children []Truth `json:"children,omitempty"`
}

// Equal reports whether two snapshots say the same.
func (s *Status) Equal(other *Status) bool {
	return s.Complete == other.Complete && s.Terminated == other.Terminated && s.Phase == other.Phase &&
		slices.Equal(s.Active, other.Active) && slices.Equal(s.Done, other.Done) && slices.Equal(s.OverlayPath, other.OverlayPath) &&
		slices.Equal(s.AllowedTools, other.AllowedTools) && maps.Equal(s.BlockedTools, other.BlockedTools) &&
		slices.Equal(s.MissingRequirements, other.MissingRequirements) && maps.EqualFunc(s.ActiveProgress, other.ActiveProgress, Truth.equal)
}

func (t Truth) equal(other Truth) bool {
	return t.Desc == other.Desc && t.Holds == other.Holds && slices.EqualFunc(t.Children, other.Children, Truth.equal)
}

// Status returns a snapshot that shares nothing with m.
func (m *Machine) Status() Status {
	driving, active := m.stack.Driving(), m.stack.Active(&m.state)
	status := Status{
		Active: driving.Flow.IDs(active), AllowedTools: []string{}, BlockedTools: map[string]string{},
		MissingRequirements: m.missing(), ActiveProgress: map[string]Truth{}, Done: m.Done(),
		Complete: m.Complete(), OverlayPath: []string{}, Terminated: m.stack.EndedBy != nil,
	}
	for _, tool := range m.universe() {
		if verdict := m.judge(tool, active, false); verdict.Cause == flow.Admitted {
			status.AllowedTools = append(status.AllowedTools, tool)
		} else {
			status.BlockedTools[tool] = m.reason(tool, verdict, active)
		}
	}
	for _, i := range active {
		if step := &driving.Flow.Steps[i]; step.Done != nil {
			status.ActiveProgress[step.ID] = m.truth(step.Done, &driving.Marking)
		}
	}
	for _, open := range m.stack.Open[1:] {
		status.OverlayPath = append(status.OverlayPath, open.Layer.Name())
	}
	if phase := m.Phase(); phase != nil {
		status.Phase = phase.Name
	}
	return status
}

var connectives = map[string]string{"all": "all of", "any": "any of", "not": "not"}

func (m *Machine) truth(g *flow.Guard, marking *flow.Marking) Truth {
	node := Truth{Desc: connectives[g.Source.Kind], Holds: g.Holds(&m.state, marking)}
	if node.Desc == "" {
		node.Desc = flow.Describe(g.Source)
	}
	node.Children = slices.Grow(node.Children, len(g.Parts))
	for i := range g.Parts {
		node.Children = append(node.Children, m.truth(&g.Parts[i], marking))
	}
	return node
}

// Active returns the driving layer's active steps, in the order declared.
func (m *Machine) Active() []string { return m.stack.Driving().Flow.IDs(m.stack.Active(&m.state)) }

// Done returns the driving layer's finished steps, sorted.
func (m *Machine) Done() []string {
	driving := m.stack.Driving()
	ids := driving.Flow.IDs(driving.DoneSteps())
	slices.Sort(ids)
	return ids
}

// IsActive reports whether a step of the driving layer is active.
func (m *Machine) IsActive(id string) bool {
	step := m.stack.Driving().Flow.Find(id)
	return step != flow.NoStep && m.stack.EndedBy == nil && m.stack.Driving().IsActive(step, &m.state)
}

// IsDone reports whether a step of the driving layer is done.
func (m *Machine) IsDone(id string) bool {
	step := m.stack.Driving().Flow.Find(id)
	return step != flow.NoStep && m.stack.Driving().Done[step]
}

// Complete reports whether the main flow has met its requirements with no digression open,
// or a digression has ended the conversation. Completion itself stops nothing.
func (m *Machine) Complete() bool { return m.stack.Complete() }

func (m *Machine) missing() []string {
	if m.stack.EndedBy != nil {
		return []string{}
	}
	return m.stack.Driving().Flow.IDs(m.stack.Driving().Missing())
}

// universe returns the tools that the driving layer names, sorted.
func (m *Machine) universe() []string {
	rules := m.stack.Driving().Flow.Rules
	names := make([]string, 0, len(rules))
	for tool := range rules {
		names = append(names, m.program.symbols.ToolNames[tool])
	}
	slices.Sort(names)
	return names
}
