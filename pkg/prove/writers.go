package prove

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/keys"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// A writer is one source of a key's values. Its policy is that of a promotion.
type writer struct {
	shape
	policy string
	// early is set if it can write before the call starts, and forgets if it can take a value back.
	early, forgets bool
}

// findWriters lists who can write each key, apart from tools, resolvers and the spec's own reactions.
func (m *model) findWriters() map[string][]writer {
	writers := map[string][]writer{}
	add := func(key string, w writer) { writers[key] = append(writers[key], w) }
	for i := range m.agent.Extract {
		m.addExtractor(&m.agent.Extract[i], add)
	}
	for i := range m.plan.Frames {
		add(m.plan.Frames[i].StateKey, writer{shape: frameShape(&m.plan.Frames[i]), policy: "overwrite"})
	}
	if m.agent.Memory != nil {
		for _, slot := range m.agent.Memory.Slots {
			// Memory never replaces a default.
			if key, known := m.keys.Find(slot.To); m.agent.State[slot.To].Default == nil || known && m.clearable()[key] {
				add(slot.To, writer{shape: m.declared(slot.To), policy: "overwrite", early: true, forgets: true})
			}
		}
	}
	for _, key := range m.applicationKeys() {
		add(key, writer{shape: m.declared(key), policy: "overwrite", early: true})
	}
	return writers
}

// addExtractor adds a writer for each of its keys that matters, and owns up to what that leaves out.
func (m *model) addExtractor(extractor *spec.Extractor, add func(string, writer)) {
	add(extractor.Name, writer{shape: typed("object"), policy: "overwrite"})
	rules := slices.DeleteFunc(keys.Promotions(extractor), func(rule spec.Promotion) bool { return m.uses.keys[rule.Key()] == nil })
	keepsResult := m.uses.keys[extractor.Name] != nil
	if extractor.Trigger == "on_phase_change" && (len(rules) > 0 || keepsResult) {
		m.gapf("the extractor '%s' runs only as a phase changes, and was tried at any moment", extractor.Name)
	}
	if len(rules) == 0 {
		return
	}
	fields, firstKey := newFieldReader(extractor.Schema), map[string]string{}
	for _, rule := range rules {
		shapes, loose := fields.read(rule.Field)
		for _, s := range shapes {
			add(rule.Key(), writer{shape: s.promoted(rule.Policy), policy: rule.Policy})
		}
		if loose {
			m.gapf("'%s' was given values that its schema may not allow", rule.Key())
		}
		partner, tied := firstKey[rule.Field]
		if firstKey[rule.Field] = rule.Key(); keepsResult {
			partner, tied = extractor.Name, true
		}
		if tied && partner != rule.Key() {
			m.gapf("'%s' and '%s' are written together, and were tried apart", partner, rule.Key())
		}
	}
}

func (m *model) gapf(format string, args ...any) {
	m.gaps = append(m.gaps, fmt.Sprintf(format, args...))
}

func (m *model) declared(key string) shape { return typed(m.agent.State[key].Type) }

// promoted narrows a field's shape to what a promotion lets through.
func (s shape) promoted(policy string) shape {
	if policy == "true_only" {
		possible := s.allows(true) && (s.options == nil || slices.ContainsFunc(s.options, func(v any) bool { return v == true })) &&
			(s.named == nil || s.named(true))
		return shape{options: []any{true}, accepts: func(any) bool { return possible }}
	}
	inner := s.accepts
	s.accepts = func(value any) bool { return keys.Lets(policy, value) && (inner == nil || inner(value)) }
	return s
}

// applicationKeys sorts out the keys that matter and that nothing in the spec writes, and returns
// those that the application sets. The rest are strays, which it sets only if the search is wary.
func (m *model) applicationKeys() (expected []string) {
	bare := *m.agent
	bare.State = nil // a default is no writer: it may stand for a value that the application gives
	written := keys.Written(&bare)
	speechless := len(m.agent.Extract) == 0 && !slices.ContainsFunc(m.agent.Tools, func(tool spec.Tool) bool {
		return len(tool.SetState) > 0 || tool.SaveResponseAs != ""
	})
	for _, key := range slices.Sorted(maps.Keys(m.uses.keys)) {
		field, declared := m.agent.State[key]
		switch telephony := strings.HasPrefix(key, state.Telephony); {
		case state.RuntimeOwned(key) && !telephony:
			if !runtimeWrites(key) {
				m.gapf("a live call writes '%s', and that is not modelled", key)
			}
		case m.skill != nil: // nothing outside a task can set its state
		case written.Filled(key) && !telephony:
		case written.Has(key) || telephony || speechless || declared && field.Default == nil:
			expected = append(expected, key)
		default:
			m.strays = append(m.strays, key)
		}
	}
	m.assumed = expected
	if m.wary {
		return slices.Concat(expected, m.strays)
	}
	return expected
}

// runtimeWrites reports whether the engine itself gives a runtime key whatever values it has in a live call.
func runtimeWrites(key string) bool {
	return state.Under(key, state.Verbatim, state.Correction, state.Repair, state.Derived) || state.IsPublished(key)
}

// writtenBySpec returns the keys that tools, resolvers, watchers, patterns and phases write.
func writtenBySpec(agent *spec.Agent) map[string]bool {
	own := spec.Agent{Tools: agent.Tools, Watch: agent.Watch, Patterns: agent.Patterns, Phases: agent.Phases}
	written := map[string]bool{}
	for key := range keys.Written(&own) {
		written[key] = true
	}
	agent.Conversation.EachStage(func(stage *spec.Stage) {
		for _, resolve := range stage.Resolve {
			written[resolve.Slot] = true
		}
	})
	return written
}
