package memory

import (
	"cmp"
	"context"
	"slices"
	"sync"
)

const maxRecalled = 8

// Memory is one call's use of a Store. It is safe for concurrent use.
type Memory struct {
	Store Store
	// Slots are the predicates that fill state. Each has one value, so a new one replaces the old.
	Slots []string
	// Model draws facts from speech. Without one, only what is explicitly remembered is kept.
	Model Model
	// Secrets name what the Model must leave out. A fact with such a predicate is dropped.
	Secrets []string

	// changing is held from asking the Model to storing its answer, so that nothing is learnt behind a forget.
	changing  sync.Mutex
	forgotten []Fact
}

func text(args map[string]any, name string) string {
	value, _ := args[name].(string)
	return tidy(value)
}

// Recall answers the tool recall_context.
func (m *Memory) Recall(ctx context.Context, args map[string]any) (any, error) {
	matches, err := m.rank(ctx, args)
	if err != nil {
		return nil, err
	}
	if len(matches) == 0 {
		return map[string]any{"status": "not_found", "facts": []any{}}, nil
	}
	var facts []any
	var size int
	for _, found := range matches[:min(len(matches), maxRecalled)] {
		facts = append(facts, map[string]any{"statement": found.Statement, "kind": found.Kind, "temporal_scope": found.scope()})
		size += len(found.Statement)
	}
	const bytesPerToken = 4
	return map[string]any{"status": "found", "facts": facts, "token_count": (size + bytesPerToken - 1) / bytesPerToken}, nil
}

// rank returns the facts that answer a query, the best and then the newest first.
func (m *Memory) rank(ctx context.Context, args map[string]any) ([]match, error) {
	query, scope := text(args, "query"), cmp.Or(text(args, "scope"), "all")
	facts, err := m.Store.read(ctx)
	if err != nil || len(words(query)) == 0 {
		return nil, err
	}
	facts = slices.DeleteFunc(facts, func(f Fact) bool { return scope != "all" && f.scope() != scope })
	slices.Reverse(facts)
	wanted := terms(query)
	matches, err := search(ctx, facts, wanted)
	if err != nil {
		return nil, err
	}
	hints, err := search(ctx, facts, terms(text(args, "about")+" "+text(args, "attribute")))
	if err != nil {
		return nil, err
	}
	for i, hint := range hints {
		matches[i].score = (matches[i].score + hint.score) * float64(1+hint.terms)
	}
	if len(topics(wanted)) > 0 && !meansEverything(wanted) {
		matches = slices.DeleteFunc(matches, func(found match) bool { return found.terms == 0 })
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	return matches, nil
}

// topics leaves out the words that speak of memory itself, as in "what do you know about me".
func topics(wanted []string) []string {
	return slices.DeleteFunc(slices.Clone(wanted), func(term string) bool {
		return slices.Contains([]string{"forget", "delete", "know", "known", "remember", "remembered", "facts", "data", "information", "memories"}, term)
	})
}

func meansEverything(wanted []string) bool {
	rest := topics(wanted)
	return len(rest) == 1 && (rest[0] == "everything" || rest[0] == "all")
}

// Values returns the caller's latest value of each predicate that has one.
func (m *Memory) Values(ctx context.Context, predicates []string) (map[string]string, error) {
	facts, err := m.Store.read(ctx)
	values := map[string]string{}
	for _, f := range facts {
		for _, predicate := range predicates {
			if f.fills(predicate) {
				values[predicate] = f.Value
			}
		}
	}
	return values, err
}
