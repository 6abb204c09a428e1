package live

import (
	"context"
	"errors"

	"github.com/adk/adk/pkg/spec"
)

var errNoMemory = errors.New("the spec uses memory, and this call has none")

func memoryTool(memory Memory, name string) ToolFunc {
	return func(ctx context.Context, args, _ map[string]any) (any, error) {
		switch {
		case memory == nil:
			return nil, errNoMemory
		case name == spec.RecallTool:
			return memory.Recall(ctx, args)
		}
		return memory.Manage(ctx, args)
	}
}

// memoryChange is something to do to a memory before its slots are read.
type memoryChange func(context.Context, Memory) error

func remembering(statement string) memoryChange {
	return func(ctx context.Context, memory Memory) error {
		_, err := memory.Manage(ctx, map[string]any{"operation": "remember", "statement": statement})
		return err
	}
}

func ingesting(utterance string) memoryChange {
	return func(ctx context.Context, memory Memory) error { return memory.Ingest(ctx, utterance) }
}

// readSlots makes a change, which may be nil, and returns the slots' values by state key.
// It is safe on any goroutine.
func (c *call) readSlots(section *spec.Memory, change memoryChange) (map[string]any, error) {
	if section == nil || c.memory == nil {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(c.ctx, c.agent.options.ToolTimeout)
	defer cancel()
	if change != nil {
		if err := change(ctx, c.memory); err != nil {
			return nil, err
		}
	}
	var predicates []string
	for _, slot := range section.Slots {
		predicates = append(predicates, slot.Predicate)
	}
	values, err := c.memory.Values(ctx, predicates)
	slots := map[string]any{}
	for _, slot := range section.Slots {
		if value, known := values[slot.Predicate]; known {
			slots[slot.To] = value
		}
	}
	return slots, err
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
	if f.agent.spec.Memory == nil || f.memory == nil {
		return
	}
	f.spawn(func() func() {
		slots, err := f.readSlots(f.agent.spec.Memory, change)
		return func() { f.fillSlots(slots, err) }
	})
}

// fillSlots writes only the keys that are absent.
func (f *flow) fillSlots(slots map[string]any, err error) {
	if err != nil {
		f.warn("memory: %v", err)
		return
	}
	for key := range slots {
		if _, present := f.machine.Lookup(key); present {
			delete(slots, key)
		}
	}
	if len(slots) > 0 {
		f.apply("memory", f.machine.Set(slots))
	}
}
