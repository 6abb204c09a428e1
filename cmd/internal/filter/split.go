package filter

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/adk/adk/pkg/jsondoc"
)

// A splitter cuts one input into its values, still unparsed.
type splitter struct {
	*scanner
	path  string
	yield func(*Input) bool
	// mayStall is set for pipes and the like, whose next byte can take for ever.
	mayStall bool
	// events says that the input is a stream whatever it holds, and never gives up on it.
	events bool
	// spread is set once a value has spanned lines. A line is then no place to resume.
	spread bool
}

// patience is how long a first value waits for a sign that it is the only one.
const patience = 500 * time.Millisecond

var errTooLarge = fmt.Errorf("the value is larger than the limit of %d MiB", jsondoc.MaxBytes>>20)

func (s *splitter) split() {
	more := s.events || s.first()
	for more {
		if s.discard(isSpace); !s.has(0) {
			s.failed()
			return
		}
		more = s.next(s.value(0))
	}
}

// first handles the first value, whose name depends on whether another follows.
func (s *splitter) first() bool {
	start := s.skip(0, isSpace)
	if !s.has(start) {
		return s.only(start)
	}
	value := s.value(start)
	if value.broken {
		if s.overflowed() || s.isPreamble(start) || !s.linesFollow(start) {
			return s.only(s.lineEnd(value.end))
		}
	} else {
		following, early, more := s.lookPast(start, value)
		if early {
			s.take(value.end)
			s.spread = value.multiline
			return more
		}
		if !s.has(following) {
			return s.only(following)
		}
		if s.isRemainder(following, value) {
			return s.only(s.lineEnd(following))
		}
	}
	s.take(start)
	value.end -= start
	return s.next(value)
}

// lookPast finds what follows the first value. If the input stays open and
// silent, it is a stream whose writer may be waiting: the value is yielded early.
func (s *splitter) lookPast(start int, value extent) (following int, early, more bool) {
	if !s.mayStall {
		return s.skip(value.end, isSpace), false, true
	}
	before := scanner{pending: s.pending, at: s.at}
	found := make(chan int, 1)
	go func() { found <- s.skip(value.end, isSpace) }()
	select {
	case following = <-found:
		return following, false, true
	case <-time.After(patience):
	}
	before.take(start)
	more = s.yield(s.numbered(before.at, before.pending[:value.end-start]))
	return <-found, true, more
}

// isRemainder tells the rest of a document that closed too soon, at i, from a second value.
func (s *splitter) isRemainder(i int, first extent) bool {
	if c := s.pending[i]; c == '{' || c == '[' {
		return false
	}
	if first.multiline {
		second := s.value(i)
		return second.broken || s.has(second.end) && s.pending[second.end] == ':'
	}
	sameLine := i < s.lineEnd(first.end)
	return sameLine && s.value(i).broken && !s.linesFollow(i)
}

// isPreamble reports whether a comment or a code fence starts at i. What follows belongs with it.
func (s *splitter) isPreamble(i int) bool { return strings.IndexByte("/#`", s.pending[i]) >= 0 }

// linesFollow tells a stream whose first line, at i, is bad from one document with a
// fault: in a stream, the next lines each start with a bracket, and one is a whole value.
func (s *splitter) linesFollow(i int) bool {
	const linesToTry = 8
	if end := s.lineEnd(i); len(bytes.TrimSpace(s.pending[:end])) == 1 {
		return false // a lone bracket
	}
	for range linesToTry {
		i = s.skip(s.lineEnd(i), isSpace)
		if !s.has(i) || !isBreak(s.pending[i-1]) || strings.IndexByte("{[", s.pending[i]) < 0 {
			return false
		}
		if value := s.value(i); !value.broken && !value.multiline && s.skip(value.end, isBlank) == s.lineEnd(value.end) {
			return true
		}
	}
	return false
}

// only yields the first n bytes as the input's one value.
func (s *splitter) only(n int) bool {
	if !s.failed() {
		in := &Input{Source: s.path, Path: s.path, start: s.at, text: s.pending[:n]}
		if s.overflowed() {
			in.text, in.err = nil, errTooLarge
		}
		s.yield(in)
	}
	return false
}

// next yields the value at the start of pending, as one of several.
func (s *splitter) next(value extent) bool {
	at := s.at
	if !value.broken {
		s.spread = s.spread || value.multiline
		return s.yield(s.numbered(at, s.take(value.end)))
	}
	if s.failed() {
		return false
	}
	resume := s.events || !s.spread
	end := 0
	if !resume {
		end = value.end
	}
	in := s.numbered(at, nil)
	if end = s.lineEnd(end); s.overflowed() && !s.has(max(end, value.end)) {
		in.err = errTooLarge
		more := s.yield(in) && resume && !value.multiline
		if more {
			s.discard(func(c byte) bool { return !isBreak(c) })
		}
		return more
	}
	in.text = s.take(end)
	return s.yield(in) && resume
}

func (s *splitter) numbered(at jsondoc.Position, text []byte) *Input {
	return &Input{Source: s.path + ":" + strconv.Itoa(at.Line), Path: s.path, start: at, text: text}
}

// failed yields the error that ended the reading, if one did.
func (s *splitter) failed() bool {
	if s.err == nil || errors.Is(s.err, io.EOF) {
		return false
	}
	s.yield(&Input{Source: s.path, Path: s.path, err: withoutPath(s.err)})
	return true
}
