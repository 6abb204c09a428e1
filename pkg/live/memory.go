package live

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

func memoryTool(memory Memory, name string) ToolFunc {
	return func(ctx context.Context, call Invocation) (any, error) {
		if name == toolset.Recall {
			return memory.Recall(ctx, call.Args)
		}
		return memory.Manage(ctx, call.Args)
	}
}

// memoryChange is something to do to a memory before its slots are read.
type memoryChange func(context.Context, Memory) error

func remembering(statement string) memoryChange {
	return func(ctx context.Context, memory Memory) error {
		result, err := memory.Manage(ctx, map[string]any{"operation": "remember", "statement": statement})
		if fields, _ := result.(map[string]any); fields["status"] == "refused" {
			return fmt.Errorf("a 'remember' effect was refused: %v", fields["message"])
		}
		return err
	}
}

func ingesting(utterance string) memoryChange {
	return func(ctx context.Context, memory Memory) error { return memory.Ingest(ctx, utterance) }
}

// readSlots makes a change, which may be nil, and returns the slots' values by state key.
// It is safe on any goroutine.
func (c *call) readSlots(section *spec.Memory, change memoryChange) (map[string]any, error) {
	if section == nil {
		return nil, nil
	}
	var predicates []string
	for _, slot := range section.Slots {
		predicates = append(predicates, slot.Predicate)
	}
	result, err := contain(c.ctx, c.agent.options.ToolTimeout, func(ctx context.Context) (any, error) {
		if change != nil {
			if err := change(ctx, c.memory); err != nil {
				return nil, err
			}
		}
		return c.memory.Values(ctx, predicates)
	})
	if err != nil {
		return nil, err
	}
	values, _ := result.(map[string]any)
	slots := map[string]any{}
	for _, slot := range section.Slots {
		if value, known := values[slot.Predicate]; known {
			slots[slot.To] = value
		}
	}
	return slots, nil
}

// recall is readSlots for a step that cannot go on without them.
func (f *flow) recall() (slots map[string]any, err error) {
	if f.agent.spec.Memory != nil {
		f.await(func() { slots, err = f.readSlots(f.agent.spec.Memory, nil) })
	}
	return slots, err
}

// consultMemory is readSlots beside the call.
func (f *flow) consultMemory(change memoryChange) {
	if f.agent.spec.Memory == nil {
		return
	}
	if f.memoryQueue = append(f.memoryQueue, change); len(f.memoryQueue) == 1 {
		f.consultNext()
	}
}

func (f *flow) consultNext() {
	change := f.memoryQueue[0]
	f.spawn(func() func() {
		slots, err := f.readSlots(f.agent.spec.Memory, change)
		return func() {
			f.fillSlots(slots, err)
			if f.memoryQueue = f.memoryQueue[1:]; len(f.memoryQueue) > 0 {
				f.consultNext()
			}
		}
	})
}

// fillSlots never replaces what the caller, a tool or a default has put there. What memory
// itself wrote follows memory, so a fact that is corrected or forgotten does not linger in state.
func (f *flow) fillSlots(slots map[string]any, err error) {
	if err != nil {
		f.warn("memory: %v", err)
		return
	}
	owned, written, changed := f.keysFromMemory(), map[string]any{}, map[string]any{}
	for key, value := range slots {
		now, present := f.machine.Lookup(key)
		if present && !slices.Contains(owned, key) {
			continue
		}
		if written[key] = value; !present || !jsondoc.Equal(now, value) {
			changed[key] = value
		}
	}
	forgotten := slices.DeleteFunc(owned, func(key string) bool { return slots[key] != nil })
	if f.fromMemory = written; len(changed)+len(forgotten) > 0 {
		f.apply("memory", f.machine.Replace(changed, forgotten))
	}
}

// keysFromMemory lists, in order, the keys that still hold what memory wrote.
func (d *durable) keysFromMemory() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d.fromMemory)), func(key string) bool {
		now, _ := d.machine.Lookup(key)
		return now == nil || !jsondoc.Equal(now, d.fromMemory[key])
	})
}
