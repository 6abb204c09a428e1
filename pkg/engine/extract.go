package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/keys"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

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
		for _, rule := range keys.Promotions(extractor) {
			if value := fields[rule.Field]; m.promotes(&rule, value) {
				m.supply(rule.Key(), value)
				m.supply(state.Meta+rule.Key(), map[string]any{"source": "extraction", "extractor": extractor.Name, "field": rule.Field})
			}
		}
	}
	return m.finish()
}

// ownedKey finds a runtime's key that an extraction is named for or, with no rules, returns.
func ownedKey(extractor *spec.Extractor, fields map[string]any) (key string, found bool) {
	names := []string{extractor.Name}
	if len(extractor.Promote) == 0 {
		names = append(names, slices.Sorted(maps.Keys(fields))...)
	}
	if i := slices.IndexFunc(names, state.RuntimeOwned); i >= 0 {
		return names[i], true
	}
	return "", false
}

func (m *Machine) promotes(rule *spec.Promotion, value any) bool {
	stored := m.state.GetName(rule.Key())
	if lets := keys.Lets(rule.Policy, value); !lets || !stored.Present() {
		return lets
	}
	// Saying the same again is no news, except to a "turn:" key, which would otherwise expire.
	return keys.Overwrites(rule.Policy) && (strings.HasPrefix(rule.Key(), state.Turn) || !state.Equivalent(stored.Value(), value))
}
