package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/spec"
)

const noPhase = -1

type phase struct {
	*spec.Phase
	tools       []string // sorted
	transitions []transition
}

type transition struct {
	to   int
	when *flow.Guard
}

func (p *Program) compilePhases() (faults spec.Faults) {
	sources := p.agent.Phases
	names, index := make([]string, len(sources)), make(map[string]int, len(sources))
	for i := range sources {
		if _, repeated := index[sources[i].Name]; repeated {
			faults = append(faults, sources[i].At("name").Fault("duplicate_phase", "there is already a phase named '%s'", sources[i].Name))
		}
		names[i], index[sources[i].Name] = sources[i].Name, i
	}
	find := func(name string, at spec.Origin) int {
		i, known := index[name]
		if !known {
			faults = append(faults, at.Fault("unknown_phase", "no phase is named '%s'", name).Among(names))
		}
		return i
	}
	p.initialPhase = noPhase
	if p.agent.InitialPhase != "" || p.agent.Has("initial_phase") {
		p.initialPhase = find(p.agent.InitialPhase, p.agent.At("initial_phase"))
	} else if len(sources) > 0 {
		faults = append(faults, p.agent.At("phases").Fault("no_initial_phase", "a spec with phases needs an initial_phase").Among(names))
	}
	for i := range sources {
		compiled := phase{Phase: &sources[i], tools: slices.Sorted(slices.Values(sources[i].Tools))}
		for j := range sources[i].Transitions {
			source := &sources[i].Transitions[j]
			to := find(source.To, source.At("to"))
			compiled.transitions = append(compiled.transitions, transition{to, p.stateGuard(&source.When, "a phase", &faults)})
		}
		p.phases = append(p.phases, compiled)
	}
	return faults
}

// Phase returns the current phase, or nil if the spec has none.
func (m *Machine) Phase() *spec.Phase {
	if m.phase == noPhase {
		return nil
	}
	return m.program.phases[m.phase].Phase
}

func (m *Machine) enter(next int) {
	m.phase = next
	entered := m.Phase()
	m.write(map[string]any{state.Phase: entered.Name})
	m.emit(Phase, entered.Name)
	m.run(entered.OnEnter)
	if entered.PromptOnEnter != nil && *entered.PromptOnEnter {
		m.emit(Speak, "")
	}
	m.settle()
}

// turnPhase takes at most one transition, then counts the turn against the phase's needs.
func (m *Machine) turnPhase() {
	if m.phase == noPhase {
		return
	}
	if current := &m.program.phases[m.phase]; !current.Terminal {
		if i := slices.IndexFunc(current.transitions, func(t transition) bool { return t.when.Holds(&m.state, nil) }); i >= 0 {
			m.enter(current.transitions[i].to)
		}
	}
	if runtime := m.program.agent.Runtime; runtime != nil && runtime.Repair != nil {
		m.repairPhase(runtime.Repair)
	}
}

func (m *Machine) repairPhase(policy *spec.PhaseRepair) {
	missing := slices.DeleteFunc(slices.Clone(m.Phase().Needs), func(key string) bool { return m.state.LookupName(key).Present() })
	stalls := &m.stalls[m.phase]
	if len(missing) == 0 {
		*stalls = 0
		return
	}
	if *stalls < max(policy.EscalateAfter, 1) {
		*stalls++
	}
	switch {
	case *stalls >= policy.EscalateAfter:
		m.write(map[string]any{state.PhaseEscalation: true, state.PhaseUnfulfilled: values(missing)})
		m.settle()
	case *stalls >= policy.NudgeAfter:
		m.emit(Nudge, fmt.Sprintf("I have not yet collected %s, so I will ask now.", strings.Join(missing, ", ")))
		if *stalls == policy.NudgeAfter {
			m.emit(Speak, "")
		}
	}
}

func (m *Machine) phasePermits(tool string) bool {
	if m.phase == noPhase {
		return true
	}
	tools := m.program.phases[m.phase].tools
	_, listed := slices.BinarySearch(tools, tool)
	ambient := m.program.agent.Memory != nil && toolset.IsMemory(tool)
	return listed || ambient || len(tools) == 0
}
