package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// Manage answers the tool manage_memory. A change is on disk when it returns.
func (m *Memory) Manage(ctx context.Context, args map[string]any) (any, error) {
	operation, statement := text(args, "operation"), text(args, "statement")
	m.changing.Lock()
	defer m.changing.Unlock()
	var removed []Fact
	var err error
	switch {
	case operation == "list":
		facts, err := m.Store.read(ctx)
		return map[string]any{"status": "accepted", "operation": operation, "facts": statements(facts)}, err
	case !slices.Contains([]string{"remember", "correct", "forget", "delete"}, operation):
		return Refusal(operation, "the operations are remember, correct, forget, delete and list"), nil
	case statement == "", operation == "remember" && m.slotNamed(statement) != "":
		return unclear(operation, "Say which fact is meant."), nil
	case operation == "remember" || operation == "correct":
		removed, err = m.remember(ctx, statement, operation == "correct")
	default:
		var near []Fact
		if removed, near, err = m.forget(ctx, statement); err == nil && removed == nil {
			result := unclear(operation, "Nothing was forgotten, as no fact says that. If one of these is meant, repeat it exactly.")
			result["facts"] = statements(near)
			return result, nil
		}
	}
	if isRefusal(err) {
		return Refusal(operation, err.Error()), nil
	}
	result := map[string]any{"status": "accepted", "operation": operation, "effective_in_session": true, "durable_commit": "none"}
	if m.Store.lasts() {
		result["durable_commit"] = "committed"
	}
	if removed != nil {
		result["removed"] = statements(removed)
	}
	return result, err
}

// Refusal is the result of an operation that changed nothing.
func Refusal(operation, reason string) map[string]any {
	return map[string]any{"status": "refused", "operation": operation, "effective_in_session": false, "durable_commit": "none", "message": reason}
}

func unclear(operation, message string) map[string]any {
	return map[string]any{"status": "needs_clarification", "operation": operation, "message": message}
}

func statements(facts []Fact) []any {
	list := make([]any, len(facts))
	for i, f := range slices.SortedFunc(slices.Values(facts), func(a, b Fact) int { return strings.Compare(a.Statement, b.Statement) }) {
		list[i] = f.Statement
	}
	return list
}

// remember keeps a statement in its own words, and returns the facts that it replaces.
func (m *Memory) remember(ctx context.Context, statement string, corrects bool) ([]Fact, error) {
	if (Fact{Statement: statement}).tooLong() {
		return nil, errTooLong
	}
	found := m.label(ctx, statement)
	if corrects && found[0].replaces == "" && !m.isSlot(found[0].Fact) {
		facts, err := m.Store.read(ctx)
		if err != nil {
			return nil, err
		}
		if found[0].replaces, err = closest(ctx, facts, statement); err != nil {
			return nil, err
		}
	}
	return m.store(ctx, found)
}

// closest returns the one statement that a correction is most like, if that has half of its words.
func closest(ctx context.Context, facts []Fact, correction string) (string, error) {
	wanted := terms(correction)
	matches, err := search(ctx, facts, wanted)
	slices.SortFunc(matches, func(a, b match) int { return cmp.Compare(b.terms, a.terms) })
	if len(matches) == 0 || 2*matches[0].terms < max(len(wanted), 1) || len(matches) > 1 && matches[1].terms == matches[0].terms {
		return "", err
	}
	return matches[0].Statement, nil
}

// store adds facts, each in the place of any that it repeats or outdates.
func (m *Memory) store(ctx context.Context, found []finding) (replaced []Fact, err error) {
	err = m.Store.update(ctx, func(facts []Fact) ([]Fact, error) {
		for _, f := range found {
			slot := m.isSlot(f.Fact)
			facts = slices.DeleteFunc(facts, func(old Fact) bool {
				if strings.EqualFold(strings.TrimRight(old.Statement, "."), strings.TrimRight(f.Statement, ".")) {
					if f.Value == "" { // a repeat keeps what the first had that it lacks
						f.Kind, f.About, f.Predicate, f.Value = old.Kind, old.About, old.Predicate, old.Value
					}
					return true
				}
				outdated := f.replaces != "" && old.Statement == f.replaces || slot && old.fills(f.Predicate)
				if outdated {
					replaced = append(replaced, old)
				}
				return outdated
			})
			facts = append(facts, f.Fact)
		}
		return makeRoom(facts)
	})
	return replaced, err
}

func (m *Memory) isSlot(f Fact) bool { return slices.ContainsFunc(m.Slots, f.fills) }

// forget removes the fact with these words or, if there is none, each that has them all.
// near are the facts that have only some.
func (m *Memory) forget(ctx context.Context, statement string) (removed, near []Fact, err error) {
	wanted := terms(statement)
	err = m.Store.update(ctx, func(facts []Fact) (kept []Fact, err error) {
		same := func(f Fact) bool { return sameWords(f.Statement, statement) }
		exact := slices.ContainsFunc(facts, same)
		matches, err := search(ctx, facts, wanted)
		for _, found := range matches {
			if same(found.Fact) || !exact && (meansEverything(wanted) || found.terms == max(len(wanted), 1)) {
				removed = append(removed, found.Fact)
				continue
			}
			if kept = append(kept, found.Fact); found.terms > 0 && len(near) < maxRecalled {
				near = append(near, found.Fact)
			}
		}
		return kept, err
	})
	if err != nil || removed == nil {
		return nil, near, err
	}
	m.forgotten = append(m.forgotten, removed...)
	m.forgotten = m.forgotten[max(0, len(m.forgotten)-maxFacts):]
	if err := m.Store.erase(ctx); err != nil {
		return nil, nil, fmt.Errorf("the facts are forgotten, but the file may keep traces of them: %w", err)
	}
	return removed, nil, nil
}
