package engine

import (
	"time"

	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/spec"
)

type pattern struct {
	*spec.Pattern
	when *flow.Guard
}

// streak is an unbroken run of checks at which a pattern's guard held.
type streak struct {
	Checks uint32        `json:"checks,omitempty"`
	Since  time.Duration `json:"since_ns,omitempty"`
	Fired  bool          `json:"fired,omitempty"`
}

func (p *Program) compilePatterns() (faults spec.Faults) {
	for i := range p.agent.Patterns {
		source := &p.agent.Patterns[i]
		if (source.Turns == nil) == (source.SustainedSecs == nil) {
			faults = append(faults, source.Fault("pattern_duration", "the pattern '%s' needs exactly one of sustained_secs and turns", source.Name))
		}
		p.patterns = append(p.patterns, pattern{source, p.stateGuard(&source.When, "a pattern", &faults)})
	}
	return faults
}

// stateGuard compiles a guard that belongs to no flow.
func (p *Program) stateGuard(source *spec.Guard, owner string, faults *spec.Faults) *flow.Guard {
	source.Atoms(func(atom *spec.Guard, _ bool) {
		if atom.Kind == "called_ok" || atom.Kind == "done" {
			*faults = append(*faults, atom.Fault("state_only_guard", "%s sees only state, so it cannot use '%s'", owner, atom.Kind))
		}
	})
	return p.symbols.CompileGuard(source, nil)
}

// checkPatterns judges every pattern before it runs any. Those that count turns are judged only at one.
func (m *Machine) checkPatterns(atTurn bool) {
	var fired []*pattern
	for i := range m.streaks {
		p, run := &m.program.patterns[i], &m.streaks[i]
		switch {
		case p.Turns != nil && !atTurn:
		case !p.when.Holds(&m.state, nil):
			*run = streak{}
		case !run.Fired && run.extend(p, m.clock):
			*run, fired = streak{Fired: true}, append(fired, p)
		}
	}
	for _, p := range fired {
		m.run(p.Effects)
	}
}

// extend counts a check at which the guard held, and reports whether the streak is now long enough.
func (s *streak) extend(p *pattern, now time.Duration) bool {
	if p.Turns != nil {
		s.Checks++
		return s.Checks >= *p.Turns
	}
	if s.Checks == 0 {
		s.Checks, s.Since = 1, now
		return false
	}
	return uint64((now-s.Since)/time.Second) >= *p.SustainedSecs
}
