package live

import (
	"context"
	"slices"
	"sync"

	"github.com/adk/adk/pkg/internal/journal"
	"github.com/adk/adk/pkg/live/internal/memory"
)

// discreet keeps a call's redacted values out of any Memory.
type discreet struct {
	Memory
	secrets *journal.Secrets

	mu sync.Mutex
	// earlier is what was known before the call. It is nil until that has been read.
	earlier []any
}

func newDiscreet(inner Memory, redacts func(name string) bool) *discreet {
	return &discreet{Memory: inner, secrets: journal.NewSecrets(redacts)}
}

func (d *discreet) Ingest(ctx context.Context, utterance string) error {
	return d.Memory.Ingest(ctx, d.secrets.Scrub(utterance))
}

func (d *discreet) Manage(ctx context.Context, args map[string]any) (any, error) {
	operation, _ := args["operation"].(string)
	statement, _ := args["statement"].(string)
	if !slices.Contains([]string{"forget", "delete", "list"}, operation) && d.secrets.In(statement) {
		return memory.Refusal(operation, "the statement holds a redacted value, which may not be stored"), nil
	}
	return d.Memory.Manage(ctx, args)
}

// Values follows every change, and first takes back what this call stored before it was known
// to be a secret: a caller may give a number well before the stage that collects it.
func (d *discreet) Values(ctx context.Context, predicates []string) (map[string]string, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	listed, err := d.Memory.Manage(ctx, map[string]any{"operation": "list"})
	if err == nil {
		listed, err = asJSON(listed)
	}
	if err != nil {
		return nil, err
	}
	result, _ := listed.(map[string]any)
	facts, _ := result["facts"].([]any)
	if d.earlier == nil {
		d.earlier = append([]any{}, facts...)
	}
	for _, fact := range facts {
		if statement, _ := fact.(string); d.secrets.In(statement) && !slices.Contains(d.earlier, fact) {
			if _, err := d.Memory.Manage(ctx, map[string]any{"operation": "forget", "statement": statement}); err != nil {
				return nil, err
			}
		}
	}
	return d.Memory.Values(ctx, predicates)
}

// noteSecrets shows snapshots and memory what the journal sees: each state, and each tool's arguments and result.
func (f *flow) noteSecrets(values map[string]any) {
	if f.saver != nil && f.saver.mask != nil {
		f.saver.mask.Learn("", values)
	}
	if d, guarded := f.memory.(*discreet); guarded && d.secrets.Learn(values) && !f.told.starting {
		f.consultMemory(nil)
	}
}
