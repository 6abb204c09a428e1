package check

import (
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/amend"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// lookups are what the advice on every slot and key consults. They take a pass
// over the spec, so they are built once, and only for a spec that needs advice.
type lookups struct {
	// written lists the written keys in order, uncollected those that no
	// stage collects, and intents those that a handoff may name.
	written, uncollected, intents []string
	// readers holds the reads of each key, with and without the derived prefix.
	readers map[string][]read
	// computedGate is set if a tool's gate reads a computed value.
	computedGate bool
	listenCost   int
}

func (s *scope) lookups() *lookups {
	if s.built != nil {
		return s.built
	}
	l := &lookups{written: s.written.Sorted(), readers: map[string][]read{}, listenCost: amend.ListenCost(s.Agent)}
	collected := map[string]bool{}
	s.Conversation.EachStage(func(stage *spec.Stage) {
		for _, name := range stage.Collect {
			collected[name] = true
		}
	})
	l.uncollected = slices.DeleteFunc(slices.Clone(l.written), func(key string) bool { return collected[key] })
	l.intents = slices.DeleteFunc(slices.Clone(l.written), func(key string) bool { return !strings.HasPrefix(key, state.Intent) })
	for _, r := range s.reads {
		key := strings.TrimPrefix(r.key, state.Derived)
		l.readers[key] = append(l.readers[key], r)
		l.computedGate = l.computedGate || r.tool != "" && s.written.Has(state.Derived+key)
	}
	s.built = l
	return l
}

// readsLike returns the reads of key, and those that differ from it only by the derived prefix.
func (s *scope) readsLike(key string) []read {
	reads := s.lookups().readers[strings.TrimPrefix(key, state.Derived)]
	s.spend(len(reads))
	return reads
}

// affordsListening pays for a fix that adds to an extractor.
func (s *scope) affordsListening() bool {
	return s.spend(s.lookups().listenCost)
}
