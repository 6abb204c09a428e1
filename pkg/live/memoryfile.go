package live

import (
	"context"
	"slices"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/live/internal/memory"
	"github.com/adk/adk/pkg/spec"
)

// MemoryFile is a SQLite file of facts about any number of callers. Calls, agents and processes may share one.
type MemoryFile struct{ file *memory.File }

// OpenMemory opens a file, or creates one that only its owner can read.
func OpenMemory(ctx context.Context, path string) (*MemoryFile, error) {
	file, err := memory.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	return &MemoryFile{file}, nil
}

// Close closes the file. The calls that use it must have ended.
func (f *MemoryFile) Close() error { return f.file.Close() }

// Memory returns a CallOptions.Memory for one call with a user. Whoever can choose the user can
// read that user's facts, so it must come from the application and never from the caller.
func (a *Agent) Memory(file *MemoryFile, user string) (Memory, error) {
	store, err := file.file.User(user)
	if err != nil {
		return nil, err
	}
	return a.memoryIn(store), nil
}

// UsesMemory reports whether the spec, or any of its skills, has a memory section.
func (a *Agent) UsesMemory() bool { return len(a.memorySections()) > 0 }

func (a *Agent) memorySections() []*spec.Memory {
	sections := []*spec.Memory{a.spec.Memory}
	for i := range a.spec.Skills {
		sections = append(sections, a.spec.Skills[i].Memory)
	}
	return slices.DeleteFunc(sections, func(section *spec.Memory) bool { return section == nil })
}

func (a *Agent) memoryIn(store memory.Store) Memory {
	m := &memory.Memory{Store: store}
	if a.spec.Conversation != nil {
		for _, policy := range a.spec.Conversation.Policies {
			m.Secrets = append(m.Secrets, policy.Keys...)
		}
	}
	for _, section := range a.memorySections() {
		for _, slot := range section.Slots {
			if a.program.Redacts(slot.To) {
				m.Secrets = append(m.Secrets, slot.Predicate)
			} else if !slices.Contains(m.Slots, slot.Predicate) {
				m.Slots = append(m.Slots, slot.Predicate)
			}
		}
	}
	if a.canExtract() {
		m.Model = a.findFacts
	}
	return m
}

// findFacts is an extraction like any other, by an extractor named "memory".
func (a *Agent) findFacts(ctx context.Context, request memory.Request) (any, error) {
	due := engine.Extraction{
		Extractor: &spec.Extractor{Name: "memory", Instruction: request.Instruction, Schema: request.Schema},
		Window:    []engine.Exchange{{User: request.Utterance}},
	}
	return a.runExtractor(ctx, Extraction{due, request.Known})
}

// callMemory returns the memory that a call uses, given that of its options, which may be nil.
func (a *Agent) callMemory(given Memory) Memory {
	if !a.UsesMemory() {
		return nil
	}
	if given == nil {
		given = a.memoryIn(&memory.Transient{})
	}
	if a.program.RedactsAny() {
		return newDiscreet(given, a.program.Redacts)
	}
	return given
}
