package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

var runtimePrefixes = []string{
	"flow", "session", "verbatim", "correction", "repair", "telephony", "derived", "state_meta",
	"task", "idempotency", "compensated", "decision", "bg",
}

// RuntimeOwned reports whether a key has a prefix that the runtime keeps for itself.
// No extractor writes one, since the caller's words decide what an extractor returns.
func RuntimeOwned(key string) bool {
	prefix, _, prefixed := strings.Cut(key, ":")
	return prefixed && slices.Contains(runtimePrefixes, prefix)
}

// Promotions returns the rules by which an extractor writes state: its own or, if it has none,
// one that overwrites for each property of its schema. Keys that the runtime owns are left out.
func Promotions(extractor *spec.Extractor) []spec.Promotion {
	rules := slices.Clone(extractor.Promote)
	if len(rules) == 0 {
		schema, _ := extractor.Schema.(map[string]any)
		properties, _ := schema["properties"].(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			at := extractor.At("schema").At("properties")
			rules = append(rules, spec.Promotion{Origin: at, Field: name, Policy: "overwrite"})
		}
	}
	return slices.DeleteFunc(rules, func(rule spec.Promotion) bool { return RuntimeOwned(rule.Key()) })
}

// Exchange is one turn of a transcript.
type Exchange struct {
	User  string `json:"user,omitempty"`
	Agent string `json:"agent,omitempty"`
}

// Extraction asks for one extractor to be run over some turns.
type Extraction struct {
	Extractor *spec.Extractor
	Window    []Exchange
}

// Due returns the extractions that a trigger calls for, given the transcript so far.
// None is due unless the caller spoke within its window: in the newest turn, for "every_turn".
func (p *Program) Due(trigger string, transcript []Exchange) []Extraction {
	spoke := func(turn Exchange) bool { return strings.TrimSpace(turn.User) != "" }
	var due []Extraction
	for i := range p.agent.Extract {
		extractor := &p.agent.Extract[i]
		window := transcript[uint64(len(transcript))-min(extractor.Window, uint64(len(transcript))):]
		if extractor.Trigger == trigger && slices.ContainsFunc(window, spoke) && (trigger != "every_turn" || spoke(window[len(window)-1])) {
			due = append(due, Extraction{extractor, slices.Clone(window)})
		}
	}
	return due
}

// Extracted takes results by extractor name. In the order declared, each is stored whole and
// its fields are promoted. No step completes until the next latch or turn.
func (m *Machine) Extracted(results map[string]any) []Effect {
	for i := range m.program.agent.Extract {
		extractor := &m.program.agent.Extract[i]
		result, given := results[extractor.Name]
		if !given {
			continue
		}
		fields, _ := result.(map[string]any)
		if key, found := ownedKey(extractor, fields); found {
			m.emitError("extraction '%s': the key '%s' is reserved for the runtime", extractor.Name, key)
			continue
		}
		m.supply(extractor.Name, result)
		for _, rule := range Promotions(extractor) {
			if value := fields[rule.Field]; m.promotes(&rule, value) {
				m.supply(rule.Key(), value)
				m.supply(conversation.MetaKey(rule.Key()), map[string]any{"source": "extraction", "extractor": extractor.Name, "field": rule.Field})
			}
		}
	}
	return m.finish()
}

// ownedKey finds a runtime's key that an extraction is named for or, with no rules, returns.
func ownedKey(extractor *spec.Extractor, fields map[string]any) (key string, found bool) {
	keys := []string{extractor.Name}
	if len(extractor.Promote) == 0 {
		keys = append(keys, slices.Sorted(maps.Keys(fields))...)
	}
	if i := slices.IndexFunc(keys, RuntimeOwned); i >= 0 {
		return keys[i], true
	}
	return "", false
}

func (m *Machine) promotes(rule *spec.Promotion, value any) bool {
	stored := m.state.GetName(rule.Key())
	// Saying the same again is no news, except to a "turn:" key, which would otherwise expire.
	if value == nil || stored.Present() && state.Equivalent(stored.Value(), value) && !strings.HasPrefix(rule.Key(), "turn:") {
		return false
	}
	switch rule.Policy {
	case "overwrite":
		return true
	case "true_only":
		return state.Holding(value).IsTrue()
	case "non_empty":
		text, _ := value.(string)
		return strings.TrimSpace(text) != ""
	}
	return !stored.Present()
}
