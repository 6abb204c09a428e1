package prove

import (
	"slices"

	"github.com/adk/adk/pkg/internal/state"
)

// A corrector tries the corrections of opaque slots by what they do, rather than by which slots change.
type corrector struct {
	turning bool
	reaches map[*input]*reach
	// invented is the last slot on this branch that is taken to have been given before the last turn,
	// only so that it can be corrected now.
	invented *input
	// foundNew is set when a run leads where no other from this state has.
	foundNew bool
}

// A reach is what correcting a slot does: the steps that it reopens and the keys that it removes.
type reach struct {
	steps []int
	keys  []state.Key
}

func (s *search) reachOf(in *input) *reach {
	if s.reaches[in] == nil {
		if s.reaches == nil {
			s.reaches = map[*input]*reach{}
		}
		slot := s.plan.Watched[in.slot]
		s.reaches[in] = &reach{s.plan.Main().Graph.Downstream(slot.Stages), s.plan.ClearList(slot)}
	}
	return s.reaches[in]
}

// effect marks the steps and keys that correcting a slot would touch now. It is nil if there are none.
func (s *search) effect(in *input) []byte {
	done, r := s.from.Stack().Open[0].Done, s.reachOf(in)
	var marks []byte
	mark := func(i int) {
		if marks == nil {
			marks = make([]byte, (len(done)+s.keys.Len())/8+1)
		}
		marks[i/8] |= 1 << (i % 8)
	}
	for _, step := range r.steps {
		if done[step] {
			mark(step)
		}
	}
	reacts := len(s.view.patterns) > 0 || len(s.agent.Phases) > 0 // these read and write in a turn, before corrections are seen
	for _, key := range r.keys {
		if s.from.Cells().Get(key).Present() || reacts {
			mark(len(done) + int(key))
		}
	}
	return marks
}

func (s *search) tryTurn(kind eventKind) {
	e := event{kind: kind}
	s.turning = true
	defer func() { s.turning = false }()
	if !s.view.main {
		s.attempt(e)
		return
	}
	sets, unread := s.corrections()
	s.combine(s.view.inputs, everyTurn, func() {
		for _, set := range sets {
			s.writes = append(s.writes, set.writes...)
			s.tryInventing(e, unread)
			s.writes = s.writes[:len(s.writes)-len(set.writes)]
		}
	})
}

// A correctionSet is some slots changed together.
type correctionSet struct {
	writes []write
	effect []byte
}

// corrections returns one set of slots to change for each distinct effect, the empty set first,
// and the slots that are not given yet and whose correction would have some.
func (s *search) corrections() (sets []correctionSet, unread []*input) {
	sets = []correctionSet{{}}
	var seen map[string]bool
	for _, in := range s.view.inputs {
		if in.timing != opaque || !s.from.unread[in.index] && !s.from.Stack().Remembered[in.slot].Present() {
			continue
		}
		effect := s.effect(in)
		if effect == nil {
			continue
		}
		if s.from.unread[in.index] && !in.blind {
			unread = append(unread, in)
			continue
		}
		if seen == nil {
			seen = map[string]bool{}
		}
		change := write{input: in, value: in.otherThan(s.held(in).Value())}
		if s.from.unread[in.index] {
			change = in.givenAndCorrected()
		}
		for _, set := range sets {
			if joint := union(effect, set.effect); !seen[string(joint)] && s.spend() {
				seen[string(joint)] = true
				sets = append(sets, correctionSet{append(slices.Clip(set.writes), change), joint})
			}
		}
	}
	return sets, unread
}

func union(a, b []byte) []byte {
	joint := slices.Clone(a)
	for i := range b {
		joint[i] |= b[i]
	}
	return joint
}

func (in *input) otherThan(value any) any {
	if state.Equivalent(value, in.always[0]) {
		return in.always[1]
	}
	return in.always[0]
}

func (in *input) givenAndCorrected() write {
	return write{in, in.always[1], state.Holding(in.always[0])}
}

// tryInventing ends the turn, and then again with each unread slot given earlier and now corrected.
// It goes on to further slots only while that leads somewhere new.
func (s *search) tryInventing(e event, unread []*input) {
	s.foundNew = false
	s.attempt(e)
	outer := s.invented
	if outer != nil && !s.foundNew {
		return
	}
	for i, in := range unread {
		s.invented, s.decided[in.index] = in, true
		s.with(in.givenAndCorrected(), func() { s.tryInventing(e, unread[i+1:]) })
		s.invented, s.decided[in.index] = outer, false
	}
}

// isNeedless reports whether the invented correction has changed nothing but its own slot,
// which no guard has read. The state without it can still do all that this one can.
func (s *search) isNeedless() bool {
	in, w := s.invented, s.scratch
	if in == nil || s.readIn[in.index] == s.runs {
		return false
	}
	held, remembered := w.Cells().Get(in.key), &w.Stack().Remembered[in.slot]
	w.Cells().Put(in.key, state.Cell{})
	*remembered, w.unread[in.index] = state.Cell{}, true
	id := s.find(func(n *node) bool { return n.stamp == s.at+1 })
	w.Cells().Put(in.key, held)
	*remembered, w.unread[in.index] = held, false
	return id != noNode
}
