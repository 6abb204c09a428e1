package memory

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

type object = map[string]any

func manage(t testing.TB, m *Memory, operation, statement string) object {
	t.Helper()
	result, err := m.Manage(t.Context(), object{"operation": operation, "statement": statement})
	if err != nil {
		t.Fatal(err)
	}
	return result.(object)
}

func knowing(t testing.TB, store Store, statements ...string) *Memory {
	m := &Memory{Store: store, Slots: []string{"seating_preference"}}
	for _, statement := range statements {
		manage(t, m, "remember", statement)
	}
	return m
}

func listed(t testing.TB, m *Memory) string { return fmt.Sprint(manage(t, m, "list", "")["facts"]) }

func recalled(t testing.TB, m *Memory, args object) string {
	t.Helper()
	result, err := m.Recall(t.Context(), args)
	if err != nil {
		t.Fatalf("%q: %v", args, err)
	}
	var found []string
	for _, fact := range result.(object)["facts"].([]any) {
		found = append(found, fact.(object)["statement"].(string))
	}
	if (result.(object)["status"] == "not_found") != (found == nil) {
		t.Errorf("got %v", result)
	}
	return strings.Join(found, "|")
}

func want(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func answering(facts ...any) Model {
	return func(context.Context, Request) (any, error) { return object{"facts": facts}, nil }
}

func TestRecall(t *testing.T) {
	m := knowing(t, &Transient{}, "Prefers the café's patio", "Her son is allergic to nuts", "Is allergic to shellfish", "窓際の席が好きです")
	for query, found := range map[string]string{
		"what does the caller prefer?": "Prefers the café's patio", "CAFE": "Prefers the café's patio", "窓際": "窓際の席が好きです",
		"allergic to a nut": "Her son is allergic to nuts|Is allergic to shellfish", "parking": "", " ": "", "*": "",
		// None of these is query syntax.
		"patio NOT patio": "Prefers the café's patio", "pat*": "", `"patio`: "Prefers the café's patio", "text:patio AND (": "Prefers the café's patio",
		"NEAR(x y)": "", "'; DROP TABLE facts; --": "", "patio\x00\xff": "Prefers the café's patio",
	} {
		want(t, recalled(t, m, object{"query": query}), found)
	}
	want(t, recalled(t, m, object{"query": "allergic"}), "Is allergic to shellfish|Her son is allergic to nuts")
	want(t, recalled(t, m, object{"query": "allergic", "about": "son"}), "Her son is allergic to nuts|Is allergic to shellfish")
	want(t, strings.Count(recalled(t, m, object{"query": "everything about the caller"}), "|"), 3)
	want(t, strings.Count(recalled(t, m, object{"query": "What do you know about me?"}), "|"), 3)
}

func FuzzRecall(f *testing.F) {
	for _, query := range []string{`a" OR "b`, "^x + y", "{text}: z", "\u0301"} {
		f.Add(query)
	}
	m := knowing(f, &Transient{}, "Likes tea")
	f.Fuzz(func(t *testing.T, query string) { recalled(t, m, object{"query": query, "about": query}) })
}

func TestScopeIsAFilter(t *testing.T) {
	m := &Memory{Store: &Transient{}, Model: answering(object{"statement": "Visited Rome", "kind": "event"}, object{"statement": "Born in Rome", "kind": "identity"})}
	want(t, m.Ingest(t.Context(), "I went back to Rome, where I was born"), nil)
	want(t, recalled(t, m, object{"query": "rome", "scope": "recent"}), "Visited Rome")
	want(t, recalled(t, m, object{"query": "rome", "scope": "persistent"}), "Born in Rome")
}

func TestManage(t *testing.T) {
	const all = "[Allergic to nuts Allergic to nuts and bolts Lives in Leeds seating_preference: patio]"
	for _, c := range [][4]string{
		{"remember", "lives in Leeds.", "accepted", "[Allergic to nuts Allergic to nuts and bolts lives in Leeds. seating_preference: patio]"},
		{"remember", "Seating preference: bar", "accepted", "[Allergic to nuts Allergic to nuts and bolts Lives in Leeds Seating preference: bar]"},
		{"correct", "Lives in York", "accepted", "[Allergic to nuts Allergic to nuts and bolts Lives in York seating_preference: patio]"},
		{"correct", "Allergic to eggs", "accepted", "[Allergic to eggs " + all[1:]}, // which one is not clear
		{"forget", "allergic to nuts.", "accepted", "[Allergic to nuts and bolts Lives in Leeds seating_preference: patio]"},
		{"delete", "my nut", "accepted", "[Lives in Leeds seating_preference: patio]"},
		{"forget", "everything you know about me", "accepted", "[]"},
		{"forget", "all about Leeds", "needs_clarification", all},
		{"forget", "lives in York", "needs_clarification", all},
		{"forget", "that", "needs_clarification", all},
		{"forget", "*", "needs_clarification", all},
		{"forget", "what you know", "needs_clarification", all},
		{"remember", "seating_preference: ", "needs_clarification", all}, // as an effect gives when its key has no value
		{"remember", " ", "needs_clarification", all},
		{"remember", strings.Repeat("x", maxText+1), "refused", all},
		{"purge", "Leeds", "refused", all},
	} {
		for _, store := range []Store{&Transient{}, user(t, open(t, tempPath(t)), "ann")} {
			m := knowing(t, store, "Lives in Leeds", "Allergic to nuts", "Allergic to nuts and bolts", "seating_preference: patio")
			want(t, []any{c[1], manage(t, m, c[0], c[1])["status"], listed(t, m)}, []any{c[1], c[2], c[3]})
		}
	}
}

func TestSlotsTakeTheCallersLatestValue(t *testing.T) {
	m := knowing(t, &Transient{}, "seating_preference: patio", "Lives in Leeds")
	m.Model = answering(
		object{"statement": "Prefers a window", "about": "the caller", "predicate": "seating_preference", "value": "window"},
		object{"statement": "Her son likes stools", "about": "son", "predicate": "seating_preference", "value": "bar"},
		object{"statement": "Lives in York", "replaces": "Lives in Leeds"}, object{"statement": 4}, "junk")
	want(t, m.Ingest(t.Context(), "yes please"), nil)
	want(t, listed(t, m), "[Lives in Leeds seating_preference: patio]")
	want(t, m.Ingest(t.Context(), "a longer turn"), nil)
	want(t, listed(t, m), "[Her son likes stools (bar) Lives in York Prefers a window]")
	values, _ := m.Values(t.Context(), []string{"seating_preference", "diet"})
	want(t, values, map[string]string{"seating_preference": "window"})
}

func TestAStatementIsLabelledAndKeepsItsWords(t *testing.T) {
	m := knowing(t, &Transient{})
	m.Model = answering(object{"statement": "Prefers the patio", "predicate": "seating_preference", "value": "patio"})
	manage(t, m, "remember", "Always outside")
	m.Model = func(context.Context, Request) (any, error) { return nil, errors.New("down") }
	manage(t, m, "remember", "Has a dog")
	manage(t, m, "remember", "Always outside")
	want(t, listed(t, m), "[Always outside Has a dog]")
	values, _ := m.Values(t.Context(), m.Slots)
	want(t, values["seating_preference"], "patio")
}

func TestAskingToForgetDoesNotTeachItAgain(t *testing.T) {
	m := knowing(t, &Transient{}, "seating_preference: patio")
	manage(t, m, "forget", "patio")
	m.Model = answering(object{"statement": "Likes the patio", "predicate": "seating_preference", "value": "Patio"})
	want(t, m.Ingest(t.Context(), "forget that I like the patio"), nil)
	want(t, listed(t, m), "[]")
}

func TestASecretPredicateIsDropped(t *testing.T) {
	m := &Memory{Store: &Transient{}, Secrets: []string{"pin"}, Model: answering(object{"statement": "The PIN is 12", "predicate": "PIN", "value": "12"})}
	want(t, m.Ingest(t.Context(), "my pin is 12"), nil)
	want(t, listed(t, m), "[]")
}

func TestAFullMemoryGivesUpOnlyEvents(t *testing.T) {
	store := &Transient{facts: make([]Fact, maxFacts)}
	store.facts[5] = Fact{Statement: "Rang on Monday", Kind: "event"}
	m := knowing(t, store, "Has a dog")
	want(t, manage(t, m, "remember", "Has a cat")["status"], "refused")
	want(t, recalled(t, m, object{"query": "dog cat Monday"}), "Has a dog")
}
