package engine

import (
	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/spec"
)

// Resolution asks for a tool's result to be Set as a slot.
type Resolution struct {
	*spec.Resolve
	// Arguments holds those of the resolver's keys that have a value.
	Arguments map[string]any
}

// Resolutions returns the resolvers of the active stages whose slot is unset and whose tool AdmitsUnasked.
func (m *Machine) Resolutions() (due []Resolution) {
	stages := m.stack.Driving().Layer.Stages
	if stages == nil {
		return nil
	}
	for _, step := range m.stack.Active(&m.state) {
		for i := range stages[step].Resolve {
			resolver := &stages[step].Resolve[i]
			if m.lookup(resolver.Slot).Present() || !m.AdmitsUnasked(resolver.Tool()) {
				continue
			}
			arguments := map[string]any{}
			for _, key := range resolver.Args {
				if value, found := m.Lookup(key); found {
					arguments[key] = value
				}
			}
			due = append(due, Resolution{resolver, arguments})
		}
	}
	return due
}

// AdmitsUnasked reports whether the spec itself may call a tool, as a resolver or a compensation.
// The lists that restrict the model do not bind it, but all else does, and it never calls a tool that Commits.
func (m *Machine) AdmitsUnasked(tool string) bool {
	question := flow.Question{Tool: m.program.symbols.Tool(tool), State: &m.state, Active: m.stack.Active(&m.state)}
	cause := m.stack.Admit(question).Cause
	return !m.program.Commits(tool) && (cause == flow.Admitted || cause == flow.NotAllowed)
}
