package memory

import (
	"context"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/journal"
)

const (
	// minWords keeps "yes" and "thank you" from costing a request each.
	minWords = 3
	maxFound = 10 // facts in one utterance
	maxKnown = 50 // facts that the model is shown

	instruction = "List the facts in the caller's words that would help in a later call with them: who they are, what they prefer, " +
		"the people in their life, what has happened and what they have agreed to. Most turns have none. " +
		"Leave out questions, small talk, what holds only for this call, what is already remembered, whatever they ask to have forgotten, " +
		"and all passwords, codes, and card, account and identity numbers."
)

// Request asks a Model to fill Schema from an utterance.
type Request struct {
	Instruction, Utterance string
	Schema                 any
	Known                  map[string]any
}

// Model answers a Request with a JSON value.
type Model func(ctx context.Context, request Request) (any, error)

// finding is a fact that is not yet stored.
type finding struct {
	Fact
	replaces string // the statement that it outdates
}

// Ingest stores the facts that the Model finds in something that the caller said.
func (m *Memory) Ingest(ctx context.Context, utterance string) error {
	if m.Model == nil || len(words(utterance)) < minWords {
		return nil
	}
	m.changing.Lock()
	defer m.changing.Unlock()
	found, err := m.ask(ctx, utterance)
	// "Forget that I am vegan" says that the caller is vegan.
	if found = slices.DeleteFunc(found, m.wasForgotten); len(found) > 0 {
		_, err = m.store(ctx, found)
	}
	return err
}

func (m *Memory) wasForgotten(f finding) bool {
	return slices.ContainsFunc(m.forgotten, func(old Fact) bool {
		return sameWords(old.Statement, f.Statement) || old.Value != "" && sameWords(old.Value, f.Value)
	})
}

// label finds out what a statement says. The first finding has the statement's own words.
func (m *Memory) label(ctx context.Context, statement string) []finding {
	note := finding{Fact: Fact{Statement: statement, Kind: "note"}}
	if name, value := splitLabel(statement); m.slotNamed(name) != "" && value != "" {
		note.Predicate, note.Value = m.slotNamed(name), value
		return []finding{note}
	}
	if m.Model == nil {
		return []finding{note}
	}
	// The statement is worth keeping even if the model is down.
	found, _ := m.ask(ctx, statement)
	if len(found) == 1 {
		found[0].Statement = statement
		return found
	}
	return append([]finding{note}, slices.DeleteFunc(found, func(f finding) bool { return !m.isSlot(f.Fact) })...)
}

// splitLabel reads "PREDICATE: VALUE". A predicate may have a colon of its own, but no space after it.
func splitLabel(statement string) (name, value string) {
	name, value, found := strings.Cut(statement, ": ")
	if !found {
		name, value, _ = strings.Cut(statement, ":")
	}
	return name, value
}

func (m *Memory) slotNamed(name string) string {
	if i := slices.IndexFunc(m.Slots, func(slot string) bool { return sameWords(slot, name) }); i >= 0 {
		return m.Slots[i]
	}
	return ""
}

func (m *Memory) ask(ctx context.Context, utterance string) (found []finding, err error) {
	facts, err := m.Store.read(ctx)
	if err != nil {
		return nil, err
	}
	answer, err := m.Model(ctx, m.request(utterance, facts))
	if err != nil {
		return nil, err
	}
	root, _ := answer.(map[string]any)
	items, _ := root["facts"].([]any)
	for _, item := range items[:min(len(items), maxFound)] {
		fields, _ := item.(map[string]any)
		f := readFinding(fields)
		secret := strings.Contains(f.Statement, journal.Masked) || slices.ContainsFunc(m.Secrets, func(name string) bool { return sameWords(name, f.Predicate) })
		if f.Statement != "" && !f.tooLong() && !secret {
			found = append(found, f)
		}
	}
	return found, nil
}

func readFinding(fields map[string]any) finding {
	f := finding{Fact{
		Statement: text(fields, "statement"), Kind: text(fields, "kind"), About: text(fields, "about"),
		Predicate: text(fields, "predicate"), Value: text(fields, "value"),
	}, text(fields, "replaces")}
	if !slices.Contains(kinds, any(f.Kind)) {
		f.Kind = "note"
	}
	if len(terms(f.About)) == 0 { // "the caller", "me"
		f.About = ""
	}
	// A list of the statements then shows all that is kept.
	if f.Statement != "" && !strings.Contains(strings.ToLower(f.Statement), strings.ToLower(f.Value)) {
		f.Statement += " (" + f.Value + ")"
	}
	return f
}

func (m *Memory) request(utterance string, facts []Fact) Request {
	r := Request{Instruction: instruction, Utterance: utterance, Schema: findingsSchema(), Known: map[string]any{}}
	if len(m.Secrets) > 0 {
		r.Instruction += " Never record these: " + strings.Join(m.Secrets, ", ") + "."
	}
	if len(m.Slots) > 0 {
		r.Instruction += " Use these predicates wherever they fit: " + strings.Join(m.Slots, ", ") +
			". Each holds one value, so give the whole of it, with any remembered part that is still true."
	}
	older := len(facts) - min(len(facts), maxKnown)
	shown := slices.Concat(slices.DeleteFunc(slices.Clone(facts[:older]), func(f Fact) bool { return !m.isSlot(f) }), facts[older:])
	if len(shown) > 0 {
		r.Known["remembered"] = statements(shown)
	}
	return r
}

func findingsSchema() any {
	field := func(description string) any { return map[string]any{"type": "string", "description": description} }
	fact := map[string]any{"type": "object", "required": []any{"statement", "kind"}, "properties": map[string]any{
		"statement": field("The fact, as one sentence that stands alone."),
		"kind":      map[string]any{"type": "string", "enum": kinds},
		"about":     field("Whom it concerns, if not the caller."),
		"predicate": field("What it tells, in snake_case."),
		"value":     field("The predicate's value, in a few words."),
		"replaces":  field("The remembered statement that is no longer true because of it, if any, word for word."),
	}}
	return map[string]any{"type": "object", "properties": map[string]any{"facts": map[string]any{"type": "array", "items": fact}}}
}
