package prove

import (
	"slices"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/spec"
)

// tryEverything shows the current state to the observer, and follows every event that can come next.
func (s *search) tryEverything() {
	offered, due := s.look()
	s.tryTurn(turn)
	if s.view.main && len(s.view.counted) > 0 {
		s.tryTurn(uncountedTurn)
	}
	for _, t := range s.tools {
		if offered[t.index] || s.covering {
			s.tryTool(t)
		}
		if s.from.running[t.index] {
			s.tryOutcomes(landing, t)
		}
	}
	for _, step := range due {
		s.tryVerbatim(step)
	}
	if len(s.resolvable) > 0 {
		s.tryResolvers()
	}
	if s.counts(func(policy *spec.Repair) *uint32 { return policy.EscalateAfterInterruptions }) {
		s.attempt(event{kind: interruption})
	}
	for _, lasts := range s.timers {
		s.attempt(event{kind: wait, lasts: lasts})
	}
	s.tryWrites()
	s.attempt(event{kind: latch})
}

// look returns the tools that can be offered, and the verbatim stages that can be active.
func (s *search) look() (offered []bool, due []int) {
	offered = make([]bool, len(s.tools))
	s.branch(func() {
		w := s.scratch
		active := w.Stack().Active(w.Cells())
		for _, t := range s.tools {
			offered[t.index] = offered[t.index] || w.Judge(t.name, active, true).Cause == flow.Admitted
		}
		for _, step := range active {
			if stages := driving(w).Layer.Stages; stages != nil && stages[step].Verbatim != "" && !slices.Contains(due, step) {
				due = append(due, step)
			}
		}
		if len(w.Stack().Open) == 1 && hasEnded(driving(w), active) {
			s.nodes[s.at].ended = true
		}
		s.observer.state(active)
	})
	return offered, due
}

func (s *search) attempt(e event) {
	s.branch(func() {
		if e.kind == call || e.kind == launch {
			if !s.scratch.machine.Admits(e.tool.name) {
				return
			}
		}
		s.perform(s.scratch, e)
		s.arrive(e)
	})
}

func (s *search) tryTool(t *tool) {
	possible := false
	s.branch(func() {
		w := s.scratch
		active := w.Stack().Active(w.Cells())
		admitted := w.Judge(t.name, active, false).Cause == flow.Admitted
		s.observer.tool(t, active, admitted)
		if possible = possible || admitted; !admitted {
			s.keepWrites()
		}
	})
	if !possible {
		return
	}
	s.tryOutcomes(call, t)
	if t.background && !s.from.running[t.index] {
		s.attempt(event{kind: launch, tool: t})
	}
}

// keepWrites makes a state of the writes that a gate has read. No event follows a refusal,
// yet a value that cannot be taken back may have shut the gate for good.
func (s *search) keepWrites() {
	if slices.ContainsFunc(s.writes, s.canShut) {
		s.arrive(event{})
	}
}

// canShut is false of a write that leaves open every gate that could have opened without it.
func (m *model) canShut(w write) bool {
	u := m.uses.keys[w.name]
	return m.uses.negated[w.name] || u.exact || len(w.first) > 0 && len(u.constants) > 0
}

func (s *search) tryOutcomes(kind eventKind, t *tool) {
	for outcome := range t.outcomes {
		s.attempt(event{kind: kind, tool: t, outcome: outcome})
	}
	if kind == landing || s.counts(func(policy *spec.Repair) *uint32 { return policy.EscalateAfterToolFailures }) {
		s.attempt(event{kind: kind, tool: t, outcome: failure})
	}
}

// counts reports whether a stage that is not done has a threshold for some mishap.
func (s *search) counts(threshold func(*spec.Repair) *uint32) bool {
	stack := s.from.Stack()
	return len(stack.Open) == 1 && slices.ContainsFunc(s.view.counted, func(c counted) bool {
		policy := s.plan.Repairs[c.step].Policy
		return policy != nil && threshold(policy) != nil && !stack.Open[0].Done[c.step]
	})
}

// tryVerbatim has the agent say a stage's text, or get it wrong.
func (s *search) tryVerbatim(step int) {
	name := conversation.VerbatimKey(driving(s.from).Flow.Steps[step].ID)
	u := s.uses.keys[name]
	if u == nil || s.from.Cells().GetName(name).IsTrue() {
		return
	}
	for _, said := range (shape{options: booleans}).values(u, false) {
		s.writeIf(name, said, func(w *world) bool { return driving(w).IsActive(step, w.Cells()) })
	}
}

// tryResolvers has each resolver that can be due fill its slot.
func (s *search) tryResolvers() {
	var slots []string
	s.branch(func() {
		for _, due := range s.scratch.machine.Resolutions() {
			s.observer.unasked(due.Tool())
			if !slices.Contains(slots, due.Slot) {
				slots = append(slots, due.Slot)
			}
		}
		s.keepWrites()
	})
	for _, slot := range slots {
		for _, value := range s.resolvable[slot] {
			s.writeIf(slot, value, func(w *world) bool {
				return slices.ContainsFunc(w.machine.Resolutions(), func(due engine.Resolution) bool { return due.Slot == slot })
			})
		}
	}
}

// writeIf makes a write that is possible only at some moments, and so cannot be put off.
func (s *search) writeIf(key string, value any, possible func(*world) bool) {
	s.branch(func() {
		if w := s.scratch; possible(w) {
			s.with(write{input: &input{name: key}, value: value}, func() {
				w.write(s.writes[len(s.writes)-1:], s.values)
				s.arrive(event{})
			})
		}
	})
}

// tryWrites makes the writes that cannot wait to be read. Watchers see a batch as one change.
func (s *search) tryWrites() {
	var batched []*input
	for _, in := range s.view.inputs {
		if in.timing != anyTime {
			continue
		}
		s.eachWrite(in, func() { s.attempt(event{}) })
		if s.uses.keys[in.name].reactive {
			batched = append(batched, in)
		}
	}
	s.combine(batched, anyTime, func() {
		if len(s.writes) > 1 {
			s.attempt(event{})
		}
	})
}
