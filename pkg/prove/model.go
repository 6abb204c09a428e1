package prove

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/probe"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// A scope is what one search covers: a spec's own flow, or one skill's.
type scope struct {
	agent *spec.Agent
	skill *spec.Skill // or nil
	never []spec.Invariant
	// wary lets the application set the keys that nothing in the spec accounts for.
	wary bool
	// covering keeps what only coverage tells apart.
	covering bool
	// unreduced turns off every reduction, so that tests can compare verdicts.
	unreduced bool
}

func scopesOf(agent *spec.Agent) []scope {
	var scopes []scope
	if len(agent.Skills) == 0 || agent.Flow != nil || agent.Conversation != nil {
		scopes = append(scopes, scope{agent: agent})
	}
	for i := range agent.Skills {
		scopes = append(scopes, scope{agent: agent.Skills[i].Agent(), skill: &agent.Skills[i]})
	}
	return scopes
}

// A model is a scope's program with everything that the world around it can do.
// It holds no rule of the engine, only what to feed it and which differences matter.
type model struct {
	scope
	program *engine.Program
	plan    *conversation.Plan
	keys    *state.Keys
	layers  map[*conversation.Compiled]int

	uses        *uses
	selfWritten map[string]bool
	inputs      []*input
	// seeds are a skill's inputs.
	seeds []*input
	tools []*tool
	// resolvable has, by slot, the values that a resolver can give.
	resolvable map[string][]any
	// timers are the lengths of the timed patterns that matter.
	timers []time.Duration

	// whole is what matters of a state, and leaving what still does under a digression that terminates.
	whole, leaving *view

	// assumed are the keys taken to be set by the application, and strays those that nothing accounts for.
	assumed, strays []string
	// gaps say what is not modelled.
	gaps []string
}

func newModel(s scope) (*model, error) {
	program, faults := engine.Compile(s.agent) // a copy of its own, since invariants extend it
	if err := faults.Err(); err != nil {
		return nil, err
	}
	plan := probe.Program(program).Plan()
	m := &model{
		scope: s, program: program, plan: plan, keys: &plan.Symbols.Keys, layers: map[*conversation.Compiled]int{},
		selfWritten: writtenBySpec(s.agent),
	}
	for i, layer := range plan.Layers {
		m.layers[layer] = i
	}
	m.uses = m.usesOf(plan.Layers)
	m.useMain()
	m.addResolvers()
	m.addInputs()
	m.addSeeds()
	m.addTools()
	m.addTimers()
	m.addViews()
	return m, nil
}

// usesOf follows the guards of some layers, and the invariants.
func (m *model) usesOf(layers []*conversation.Compiled) *uses {
	u := newUses(m.agent)
	for i := range m.never {
		u.guard(&m.never[i].Unless)
	}
	for _, layer := range m.plan.Layers[1:] {
		u.guard(&layer.Digression.Trigger)
	}
	readsMain := u.marking
	for _, layer := range layers {
		for _, step := range layer.Flow.Steps {
			u.guard(step.Gate)
			u.guard(step.Done)
			for _, edge := range step.After {
				u.guard(edge.When)
			}
		}
		for _, constraint := range layer.Flow.Constraints {
			if constraint.NeverUntil != nil {
				u.guard(&constraint.NeverUntil.Until)
			}
		}
		for _, reset := range layer.Graph.Resets {
			if !reset.Downstream || layer != m.plan.Main() { // the search follows main's corrections itself
				u.guard(reset.When.Source)
			}
		}
	}
	u.marking = readsMain
	return u
}

// useMain adds what the main flow reads other than through its steps' guards.
func (m *model) useMain() {
	for _, slot := range m.plan.Watched {
		name := m.keys.Name(slot.Key)
		m.uses.read(name, use{reactive: m.isComputed(name)})
	}
	for _, repair := range m.plan.Repairs {
		if repair.Answer != nil {
			m.uses.guard(repair.Answer.Source)
		}
		if repair.Policy != nil && m.covering {
			m.uses.read(m.keys.Name(repair.Escalate), use{constants: []any{true}})
		}
	}
	if u := m.uses.keys[state.TurnCount]; u != nil && u.sampledBy != "" {
		m.sampled(state.TurnCount, u)
	}
}

func (m *model) isComputed(key string) bool {
	return m.uses.computed[strings.TrimPrefix(key, state.Derived)] != nil
}

func (m *model) addSeeds() {
	if m.skill == nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(m.skill.Inputs)) {
		if m.uses.keys[name] != nil {
			m.seeds = append(m.seeds, &input{name: name, slot: -1, always: m.valuesOf(name, m.declared(name), false)})
		}
	}
}

func (m *model) addResolvers() {
	m.resolvable = map[string][]any{}
	m.agent.Conversation.EachStage(func(stage *spec.Stage) {
		for _, resolve := range stage.Resolve {
			m.uses.read(resolve.Slot, use{presence: true})
			m.resolvable[resolve.Slot] = m.valuesOf(resolve.Slot, shape{}.promoted("overwrite"), false)
		}
	})
}

func (m *model) addTimers() {
	const longest = 1 << 31 // seconds, so that a sum of waits cannot overflow
	for _, i := range slices.Sorted(maps.Keys(m.uses.patterns)) {
		if secs := m.agent.Patterns[i].SustainedSecs; secs != nil {
			m.timers = append(m.timers, time.Duration(min(*secs, longest))*time.Second)
		}
	}
	if len(m.timers) > 1 {
		m.gaps = append(m.gaps, "several patterns count seconds, and not every overlap of their times was tried")
	}
}

// stepWord is what the spec calls the nodes of its flow, and flowWord what it calls the whole.
func (m *model) stepWord() string { return m.word("stage", "step") }
func (m *model) flowWord() string { return m.word("conversation", "flow") }

func (m *model) word(inConversation, inFlow string) string {
	if m.agent.Conversation != nil {
		return inConversation
	}
	return inFlow
}
