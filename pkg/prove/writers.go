package prove

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/keys"
	"github.com/adk/adk/pkg/spec"
)

// A writer is one source of a key's values. Its policy is that of a promotion.
type writer struct {
	shape
	policy string
	early  bool
}

// findWriters lists who can write each key, apart from tools, resolvers and the spec's own reactions.
func (m *model) findWriters() map[string][]writer {
	writers := map[string][]writer{}
	add := func(key string, s shape, policy string) {
		writers[key] = append(writers[key], writer{s, policy, false})
	}
	addEarly := func(key string) { writers[key] = append(writers[key], writer{m.declared(key), "overwrite", true}) }
	for i := range m.agent.Extract {
		extractor := &m.agent.Extract[i]
		add(extractor.Name, typed("object"), "overwrite")
		for _, rule := range engine.Promotions(extractor) {
			s := schemaShape(keys.Properties(extractor.Schema)[rule.Field])
			add(rule.Key(), s.promoted(rule.Policy), rule.Policy)
		}
	}
	for i := range m.plan.Frames {
		add(m.plan.Frames[i].StateKey, frameShape(&m.plan.Frames[i]), "overwrite")
	}
	if m.agent.Memory != nil {
		for _, slot := range m.agent.Memory.Slots {
			addEarly(slot.To)
		}
	}
	for _, key := range m.applicationKeys() {
		addEarly(key)
	}
	return writers
}

func (m *model) declared(key string) shape { return typed(m.agent.State[key].Type) }

// promoted narrows a field's shape to what a promotion lets through.
func (s shape) promoted(policy string) shape {
	if policy == "true_only" {
		possible := s.allows(true) && (s.options == nil || slices.ContainsFunc(s.options, func(v any) bool { return v == true }))
		return shape{options: []any{true}, accepts: func(any) bool { return possible }}
	}
	inner := s.accepts
	s.accepts = func(value any) bool {
		text, _ := value.(string)
		return value != nil && (policy != "non_empty" || strings.TrimSpace(text) != "") && (inner == nil || inner(value))
	}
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
		switch telephony := strings.HasPrefix(key, "telephony:"); {
		case written.Filled(key) || m.isSkillInput(key):
		case engine.RuntimeOwned(key) && !telephony:
			if !runtimeWrites(key) {
				m.gaps = append(m.gaps, fmt.Sprintf("only a live call writes '%s', and that is not modelled", key))
			}
		case m.skill != nil && !written.Has(key): // nothing outside a task can set its state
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

func (m *model) isSkillInput(key string) bool {
	if m.skill == nil {
		return false
	}
	_, isInput := m.skill.Inputs[key]
	return isInput
}

// runtimeWrites reports whether the engine itself gives a runtime key whatever values it has in a live call.
func runtimeWrites(key string) bool {
	prefix, _, _ := strings.Cut(key, ":")
	return slices.Contains([]string{"verbatim", "correction", "repair", "derived"}, prefix) || slices.Contains(publishedKeys, key)
}

const turnCount = "session:turn_count"

var publishedKeys = []string{
	"flow:done", "flow:active", "flow:overlay", "flow:terminated", turnCount, "session:phase", "session:verbatim", "session:voice_timing",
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
