package prove

import (
	"context"
	"errors"

	"github.com/adk/adk/pkg/internal/state"
)

var errTooManyStates = errors.New("too many states")

// A chooser decides the world's writes as late as it can.
//
// A write that no guard has read has changed nothing, and could as well be made later. So an event
// is first tried with no writes, and then again for each other value of each input that the engine
// read meanwhile. Slots that no active guard reads are never written, and do not multiply.
type chooser struct {
	// scratch is the world of the current run: a copy of search.from with writes applied.
	scratch *world
	writes  []write
	values  map[string]any

	// decided marks the inputs that are written, or left as they are, on this branch.
	decided []bool
	// reads is a stack of the undecided inputs that each run on this branch has read.
	reads []*input
	// readIn is the last run in which each input was read.
	readIn []int
	// starting is set before the call begins, when only early inputs can be written.
	starting bool
}

func (s *search) onRead(key state.Key, presenceOnly bool) {
	for _, in := range s.view.readers[key] {
		if s.readIn[in.index] == s.runs || presenceOnly && in.key == key && !in.forgettable && s.held(in).Present() {
			continue
		}
		s.readIn[in.index] = s.runs
		if !s.decided[in.index] && (s.starting && in.early || !s.starting && in.timing != anyTime) {
			s.reads = append(s.reads, in)
		}
	}
}

// branch calls act on a fresh scratch world for each way of writing the inputs that it reads.
func (s *search) branch(act func()) {
	if !s.spend() {
		return
	}
	first := len(s.reads)
	s.scratch.copyFrom(s.from)
	s.scratch.write(s.writes, s.values)
	act()
	last := len(s.reads)
	for i := first; i < last; i++ {
		s.decided[s.reads[i].index] = true
		s.eachWrite(s.reads[i], func() { s.branch(act) })
	}
	for _, in := range s.reads[first:] {
		s.decided[in.index] = false
	}
	s.reads = s.reads[:first]
}

// spend counts a run, and reports whether there is budget for it.
func (b *budget) spend() bool {
	if b.runs++; b.runs%1024 == 1 && b.spent == nil {
		b.spent = context.Cause(b.ctx)
		if b.progress != nil {
			b.progress(b.states)
		}
	}
	return b.spent == nil
}

func (s *search) eachWrite(in *input, then func()) {
	if in.timing != opaque || s.starting {
		for _, value := range in.alternatives(s.held(in)) {
			s.with(write{input: in, value: value}, then)
		}
		return
	}
	// Any value will do. If it could have been given before the last turn, say it was, which keeps a correction open.
	given := write{input: in, value: in.always[0]}
	if s.from.unread[in.index] && !s.turning {
		given.earlier = state.Holding(given.value)
	}
	s.with(given, then)
}

func (s *search) with(w write, then func()) {
	if s.spent == nil {
		s.writes = append(s.writes, w)
		then()
		s.writes = s.writes[:len(s.writes)-1]
	}
}

// combine calls then for every way of writing, or leaving, the inputs that have some timing.
func (s *search) combine(inputs []*input, when timing, then func()) {
	for len(inputs) > 0 && inputs[0].timing != when {
		inputs = inputs[1:]
	}
	if len(inputs) == 0 {
		then()
		return
	}
	in, rest := inputs[0], func() { s.combine(inputs[1:], when, then) }
	s.decided[in.index] = true
	rest()
	s.eachWrite(in, rest)
	s.decided[in.index] = false
}
