package engine

import (
	"slices"

	"github.com/adk/adk/pkg/internal/flow"
)

// Admits reports whether a tool may run now. Any name can be asked about.
func (m *Machine) Admits(tool string) bool {
	return m.judge(tool, m.stack.Active(&m.state), false).Cause == flow.Admitted
}

// Offers reports whether a tool is admitted, or waits only for its gate.
func (m *Machine) Offers(tool string) bool {
	return m.judge(tool, m.stack.Active(&m.state), true).Cause == flow.Admitted
}

func (m *Machine) judge(name string, active []int, skipGates bool) flow.Verdict {
	tool := m.program.symbols.Tool(name)
	if cause, pending := m.calls[tool]; pending {
		return flow.Verdict{Cause: cause}
	}
	if !m.phasePermits(name) {
		return flow.Verdict{Cause: flow.OutOfPhase}
	}
	verdict := m.stack.Admit(flow.Question{Tool: tool, State: &m.state, Active: active, SkipGates: skipGates})
	if verdict.Cause == flow.Admitted && m.withheld != nil && !skipGates {
		if key, blind := m.blindGate(name); blind {
			return flow.Verdict{Cause: flow.Withheld, Key: key}
		}
	}
	return verdict
}

// ToolStarted notes that an admitted call is running. A tool that Commits is then refused
// until ToolSucceeded, ToolFailed or ToolCancelled.
func (m *Machine) ToolStarted(tool string) { m.hold(tool, flow.InFlight) }

// ToolLost notes that a call may or may not have taken effect. A tool that Commits stays
// refused until the application settles it with ToolSucceeded or ToolFailed.
func (m *Machine) ToolLost(tool string) { m.hold(tool, flow.Unsettled) }

// ToolCancelled notes that a call is known never to have run. It does not count toward repair.
func (m *Machine) ToolCancelled(tool string) { delete(m.calls, m.program.symbols.Tool(tool)) }

func (m *Machine) hold(tool string, cause flow.Cause) {
	if !m.program.Commits(tool) {
		return
	}
	if m.calls == nil {
		m.calls = map[flow.Tool]flow.Cause{}
	}
	m.calls[m.program.symbols.Tool(tool)] = cause
}

// Unsettled returns the tools whose outcome is unknown, sorted.
func (m *Machine) Unsettled() []string { return m.held(flow.Unsettled) }

func (m *Machine) held(cause flow.Cause) []string {
	var names []string
	for tool, why := range m.calls {
		if why == cause {
			names = append(names, m.program.symbols.ToolNames[tool])
		}
	}
	slices.Sort(names)
	return names
}

// ToolSucceeded applies a tool's writes (see Program.Writes), records its success and latches.
// It does not ask whether the tool was admitted: what has happened has happened.
func (m *Machine) ToolSucceeded(tool string, writes map[string]any) []Effect {
	m.ToolCancelled(tool)
	m.write(writes)
	m.settle()
	m.stack.ToolSucceeded(m.program.symbols.Tool(tool), &m.state)
	return m.finish()
}

// ToolFailed counts a failure toward repair. It writes nothing and satisfies no guard.
func (m *Machine) ToolFailed(tool string) []Effect {
	m.ToolCancelled(tool)
	m.stack.ToolFailed(&m.state)
	return m.finish()
}
