package conversation

import (
	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// Repair is how one main step is counted.
type Repair struct {
	// Policy is nil for a step that never reprompts or escalates.
	Policy *spec.Repair
	// Answer is the stage's own completion guard, or nil if it has none.
	Answer             *flow.Guard
	Reprompt, Escalate state.Key
}

// Counters are one main step's. Each stops at its last threshold, beyond which nothing differs.
type Counters struct {
	// Counting is set from the first turn on which the step is active.
	Counting      bool   `json:"counting,omitempty"`
	Turns         uint32 `json:"turns,omitempty"`
	Interruptions uint32 `json:"interruptions,omitempty"`
	Failures      uint32 `json:"failures,omitempty"`
}

func (p *Plan) addRepairs() {
	main, keys := p.Main(), &p.Symbols.Keys
	p.Repairs = make([]Repair, len(main.Graph.Steps))
	for i := range p.Repairs {
		id, repair := main.Graph.Steps[i].ID, &p.Repairs[i]
		repair.Reprompt, repair.Escalate = keys.Intern(RepromptKey(id)), keys.Intern(EscalateKey(id))
		if main.Stages != nil && main.Stages[i].Repair != nil {
			repair.Policy, repair.Answer = main.Stages[i].Repair, p.Symbols.CompileGuard(answer(&main.Stages[i]), main.Graph)
			p.countsRepair = true
		}
	}
}

func (k *Stack) clearRepair(step int, s *state.State) {
	if k.Counters != nil {
		k.Counters[step] = Counters{}
	}
	s.Set(k.Plan.Repairs[step].Reprompt, false)
	s.Set(k.Plan.Repairs[step].Escalate, false)
}

// countTurn runs before the latch, so the turn that completes a stage counts for it.
func (k *Stack) countTurn(counted bool, s *state.State) {
	if k.Counters == nil {
		return
	}
	main := &k.Open[0].Marking
	active := main.Active(s)
	for step, rest := 0, active; step < len(k.Counters); step++ {
		if len(rest) > 0 && rest[0] == step {
			rest = rest[1:]
		} else if k.Counters[step].Counting {
			escalated := s.Get(k.Plan.Repairs[step].Escalate)
			k.clearRepair(step, s)
			if main.Done[step] {
				s.Put(k.Plan.Repairs[step].Escalate, escalated) // its escalation target still reads it
			}
		}
	}
	for _, step := range active {
		counters, repair := &k.Counters[step], &k.Plan.Repairs[step]
		counters.Counting = true
		if repair.Policy == nil {
			continue
		}
		if counted && counters.Turns < max(repair.Policy.RepromptAfter, repair.Policy.EscalateAfter) {
			counters.Turns++
		}
		if counters.Turns >= repair.Policy.RepromptAfter {
			s.Set(repair.Reprompt, true)
		}
		answered := repair.Answer != nil && repair.Answer.Holds(s, main)
		if counters.Turns >= repair.Policy.EscalateAfter && !answered {
			s.Set(repair.Escalate, true)
		}
	}
}

// ToolFailed counts a failure against the active main stages.
func (k *Stack) ToolFailed(s *state.State) {
	k.countMishap(s, func(policy *spec.Repair, c *Counters) (*uint32, *uint32) {
		return &c.Failures, policy.EscalateAfterToolFailures
	})
}

// Interrupted counts an interruption against the active main stages.
func (k *Stack) Interrupted(s *state.State) {
	k.countMishap(s, func(policy *spec.Repair, c *Counters) (*uint32, *uint32) {
		return &c.Interruptions, policy.EscalateAfterInterruptions
	})
}

func (k *Stack) countMishap(s *state.State, pick func(*spec.Repair, *Counters) (count, threshold *uint32)) {
	if k.EndedBy != nil || len(k.Open) > 1 || k.Counters == nil {
		return
	}
	for _, step := range k.Open[0].Active(s) {
		repair := &k.Plan.Repairs[step]
		if repair.Policy == nil {
			continue
		}
		count, threshold := pick(repair.Policy, &k.Counters[step])
		if threshold == nil {
			continue
		}
		if *count < *threshold {
			*count++
		}
		if *count == *threshold {
			s.Set(repair.Escalate, true)
		}
	}
}
