// Package memory keeps facts about callers, in a SQLite file or for the length of one call.
package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// The limits keep each operation quick, as all of them read the whole of one user's facts.
const (
	maxFacts = 1000
	maxText  = 1000 // characters
)

var (
	errFull    = fmt.Errorf("a caller can have %d facts, and this one has that many: forget some", maxFacts)
	errTooLong = fmt.Errorf("a fact can have %d characters", maxText)
)

// Fact is one thing that is known.
type Fact struct {
	id        int64 // zero until a file has it
	Statement string
	// Kind is one of kinds.
	Kind string
	// About is empty for the caller.
	About string
	// Predicate and Value, if set, give the fact in a form that a slot can take.
	Predicate, Value string
}

var kinds = []any{"identity", "preference", "relationship", "event", "commitment", "note"}

func (f Fact) scope() string {
	if f.Kind == "event" || f.Kind == "commitment" {
		return "recent"
	}
	return "persistent"
}

func (f Fact) fills(predicate string) bool {
	return f.About == "" && f.Value != "" && f.Predicate != "" && sameWords(f.Predicate, predicate)
}

func (f Fact) tooLong() bool {
	return slices.ContainsFunc([]string{f.Statement, f.About, f.Predicate, f.Value}, func(text string) bool {
		return utf8.RuneCountInString(text) > maxText
	})
}

// tidy makes text one line of valid UTF-8.
func tidy(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.ToValidUTF8(text, " "), "\x00", " ")), " ")
}

// makeRoom drops the oldest events and commitments that are over the limit. Standing facts are never dropped.
func makeRoom(facts []Fact) ([]Fact, error) {
	for len(facts) > maxFacts {
		i := slices.IndexFunc(facts[:len(facts)-1], func(f Fact) bool { return f.scope() == "recent" })
		if i < 0 {
			return nil, errFull
		}
		facts = slices.Delete(facts, i, i+1)
	}
	return facts, nil
}

func isRefusal(err error) bool { return errors.Is(err, errFull) || errors.Is(err, errTooLong) }

// Store holds one user's facts, oldest first. It is safe for concurrent use.
type Store interface {
	read(ctx context.Context) ([]Fact, error)
	// update replaces the facts with what edit makes of them, all at once or not at all.
	update(ctx context.Context, edit func([]Fact) ([]Fact, error)) error
	// erase destroys any trace of the facts that have been removed.
	erase(ctx context.Context) error
	lasts() bool
}

// Transient is the Store of a call that has no file. Its zero value is empty, and holds no resources.
type Transient struct {
	mu    sync.Mutex
	facts []Fact
}

func (t *Transient) read(context.Context) ([]Fact, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.facts), nil
}

func (t *Transient) update(_ context.Context, edit func([]Fact) ([]Fact, error)) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	facts, err := edit(slices.Clone(t.facts))
	if err == nil {
		t.facts = facts
	}
	return err
}

func (*Transient) erase(context.Context) error { return nil }
func (*Transient) lasts() bool                 { return false }
