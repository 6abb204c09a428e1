package task

import (
	"fmt"
	"maps"
	"slices"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/jsondoc"
)

func (s *skill) isMemoryTool(name string) bool {
	return s.Memory != nil && toolset.IsMemory(name)
}

// askMemory queues a job, if the task has memory.
func (t *task) askMemory(kind EffectKind, text string) {
	if t.skill.Memory != nil {
		t.Queue = append(t.Queue, event{Memory: kind, Text: text})
	}
}

func (t *task) awaitsProjection() bool {
	return slices.ContainsFunc(t.Queue, func(e event) bool { return e.Memory == Project })
}

// Recalled returns a Project, Ingest or Remember job, with all that memory now has for the skill's
// slots, by state key, or with its failure. The job of a task that has ended or been revised is dropped.
func (r *Runtime) Recalled(job Owner, slots map[string]any, failure error) []Effect {
	t := r.waitingFor(job)
	if t == nil || t.Job.Event.Memory == "" {
		return nil
	}
	if failure == nil {
		failure = t.skill.checkSlots(slots)
	}
	if failure != nil && t.Job.Event.Memory == Ingest && len(t.skill.slotKeys) > 0 {
		r.revoke(t, missedSpeech)
	}
	return r.finishJob(t, func() []engine.Effect {
		if failure != nil {
			return []engine.Effect{{Kind: engine.Error, Text: failure.Error()}}
		}
		return t.fillSlots(slots)
	})
}

func (s *skill) checkSlots(values map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		field := s.program.Agent().State[key]
		switch {
		case !s.slotKeys[key]:
			return fmt.Errorf("task memory has no slot '%s'", key)
		case values[key] != nil && !state.Fits(values[key], field):
			return fmt.Errorf("task memory slot '%s' has the wrong type", key)
		}
	}
	return nil
}

// fillSlots never replaces what the caller, a tool, an input or a default has put there.
func (t *task) fillSlots(values map[string]any) []engine.Effect {
	held, owned := t.machine.State(), map[string]any{}
	var forgotten []string
	for key := range t.skill.slotKeys {
		_, present := held[key]
		_, wasOwned := t.Owned[key]
		switch {
		case values[key] != nil && (wasOwned || !present):
			owned[key] = values[key]
		case wasOwned:
			forgotten = append(forgotten, key)
		}
	}
	t.Owned = owned
	return t.machine.Replace(owned, forgotten)
}

// disownChanged leaves to the call whatever it has changed.
func (t *task) disownChanged() {
	maps.DeleteFunc(t.Owned, func(key string, written any) bool {
		now, _ := t.machine.Lookup(key)
		return !jsondoc.Equal(written, now)
	})
}
