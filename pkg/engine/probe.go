package engine

import (
	"maps"
	"time"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/probe"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

func init() {
	probe.Program = func(program any) probe.Compiled { return (*probedProgram)(program.(*Program)) }
	probe.Machine = func(machine any) probe.Running { return (*probedMachine)(machine.(*Machine)) }
}

type probedProgram Program

func (p *probedProgram) Plan() *conversation.Plan { return p.plan }

func (p *probedProgram) Extend(source *spec.Guard) *flow.Guard {
	guard := p.symbols.CompileGuard(source, nil)
	p.commits = append(p.commits, make([]bool, len(p.symbols.ToolNames)-len(p.commits))...)
	p.published = nil
	(*Program)(p).findPublished()
	return guard
}

// A field that is added to Machine needs a place here and in the fingerprints of package prove.
type probedMachine Machine

func (m *probedMachine) Cells() *state.State            { return &m.state }
func (m *probedMachine) Stack() *conversation.Stack     { return &m.stack }
func (m *probedMachine) PhaseProgress() (int, []uint32) { return m.phase, m.stalls }
func (m *probedMachine) Expiring(key string) bool       { return m.turnKeys[key] }
func (m *probedMachine) Turns() uint64                  { return m.turns }

func (m *probedMachine) Judge(tool string, active []int, skipGates bool) flow.Verdict {
	return (*Machine)(m).judge(tool, active, skipGates)
}

func (m *probedMachine) Streak(pattern int) (checks uint32, lasted time.Duration, fired bool) {
	run := m.streaks[pattern]
	if run.Checks > 0 && m.program.patterns[pattern].Turns == nil {
		lasted = m.clock - run.Since
	}
	return run.Checks, lasted, run.Fired
}

func (m *probedMachine) CopyFrom(other probe.Running) {
	from, own := other.(*probedMachine), *m
	own.state.CopyFrom(&from.state)
	own.stack.CopyFrom(&from.stack)
	*m = *from
	m.state, m.stack = own.state, own.stack
	m.watched, m.streaks, m.stalls = own.watched, own.streaks, own.stalls
	m.watched = append(m.watched[:0], from.watched...)
	m.streaks = append(m.streaks[:0], from.streaks...)
	m.stalls = append(m.stalls[:0], from.stalls...)
	m.calls, m.turnKeys = maps.Clone(from.calls), maps.Clone(from.turnKeys)
}
