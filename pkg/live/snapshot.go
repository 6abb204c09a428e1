package live

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/internal/plainjson"
	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/journal"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/jsondoc"
)

const snapshotFormat = 1

// snapshot is a stored format: docs/sessions.md describes it.
type snapshot struct {
	Format int    `json:"format"`
	Agent  string `json:"agent"`
	Source string `json:"source,omitempty"`
	User   string `json:"user,omitempty"`

	Engine json.RawMessage `json:"engine,omitempty"`
	Tasks  json.RawMessage `json:"tasks,omitempty"`
	// Commits were sent, and have no known outcome.
	Commits []savedCommit `json:"commits,omitempty"`
	// FromMemory lists the keys of Engine that still hold what memory wrote.
	FromMemory []string `json:"from_memory,omitempty"`

	Turns      int         `json:"turns"`
	Transcript []savedTurn `json:"transcript,omitempty"`
	Open       savedTurn   `json:"open,omitzero"`
	// Unheard means that the caller had spoken, and the words are not here to be read.
	Unheard bool `json:"unheard,omitempty"`
}

type savedCommit struct {
	Tool      string `json:"tool"`
	ID        string `json:"id"`
	ResultKey string `json:"result_key,omitempty"`
	// Args is null if it held a redacted value.
	Args map[string]any `json:"args"`
}

type savedTurn struct {
	engine.Exchange
	Notes []string `json:"notes,omitempty"`
}

func decodeSnapshot(text []byte) (*snapshot, error) {
	var saved snapshot
	switch err := plainjson.Unmarshal(text, &saved); {
	case saved.Format > snapshotFormat:
		return nil, fmt.Errorf("its snapshot has format %d, and this release reads format %d", saved.Format, snapshotFormat)
	case err != nil:
		return nil, fmt.Errorf("its snapshot is damaged: %w", err)
	case saved.Format != snapshotFormat:
		return nil, errors.New("its file is not a snapshot that adk wrote")
	}
	return &saved, nil
}

func (c *call) snapshot() (text []byte, err error) {
	saved := snapshot{Format: snapshotFormat, Agent: c.agent.spec.Name, Source: c.saver.Source, User: c.saver.User, Turns: c.turns}
	if c.tasks != nil {
		saved.Tasks, err = c.tasks.Snapshot()
	} else {
		saved.Engine, err = redactedSnapshot(c.machine, c.saver.mask)
		saved.FromMemory = c.keysFromMemory()
	}
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(c.commits)) {
		a := c.commits[name]
		commit := savedCommit{Tool: name, ID: a.ID, ResultKey: a.resultKey}
		if !conceals(c.saver.mask, "", a.Args) {
			commit.Args = a.Args
		}
		saved.Commits = append(saved.Commits, commit)
	}
	// Sound runs ahead of its transcript, so a voice call may always have lost some words.
	saved.Unheard = len(c.steps) > 0 || c.voice.mic != nil || c.saver.mayLag() ||
		slices.ContainsFunc(c.held, func(in Input) bool { return in.User != "" })
	// Speech can spell a secret in ways that no mask would find, so a spec that redacts keeps none.
	if c.saver.mask != nil {
		saved.Unheard = saved.Unheard || c.open.User != ""
		return json.Marshal(saved)
	}
	for _, t := range c.transcript {
		saved.Transcript = append(saved.Transcript, savedTurn{t.Exchange, t.Notes})
	}
	saved.Open = savedTurn{c.open.Exchange, c.open.Notes}
	return json.Marshal(saved)
}

// redactedSnapshot leaves out each key that is redacted, or that holds a redacted value.
func redactedSnapshot(machine *engine.Machine, mask *journal.Mask) ([]byte, error) {
	if mask == nil {
		return machine.Snapshot(nil)
	}
	held, results := machine.State(), map[string]any{}
	mask.Learn("", held)
	for key, value := range held {
		if strings.HasPrefix(key, state.Idempotency) { // without it, a repeat would run
			results[key] = mask.Hide("", value)
		}
	}
	// A slot's value at the last turn is saved beside its present one.
	whole, err := machine.Snapshot(nil)
	if err != nil {
		return nil, err
	}
	var earlier struct{ Remembered map[string]any }
	if err := plainjson.Unmarshal(whole, &earlier); err != nil {
		return nil, err
	}
	machine = machine.Clone()
	machine.Set(results)
	return machine.Snapshot(func(key string) bool {
		_, isResult := results[key]
		return !isResult && (conceals(mask, key, true) || conceals(mask, "", []any{held[key], earlier.Remembered[key]}))
	})
}

func conceals(mask *journal.Mask, name string, value any) bool {
	return mask != nil && !jsondoc.Equal(mask.Hide(name, value), value)
}
