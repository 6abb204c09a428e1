package filter

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/adk/adk/pkg/jsondoc"
)

const chunkSize = 64 << 10

// A scanner finds where JSON values end, by quotes and brackets alone, so that
// the real parsing can be done in parallel. It reads no further than it must.
type scanner struct {
	reader io.Reader
	err    error
	// pending is read but not yet taken. Its bytes are never overwritten.
	pending []byte
	at      jsondoc.Position
	afterCR bool
	open    []byte
}

func newScanner(reader io.Reader) *scanner {
	decoded := transform.NewReader(bufio.NewReaderSize(reader, chunkSize), unicode.BOMOverride(transform.Nop))
	return &scanner{reader: decoded, at: jsondoc.Position{Line: 1, Column: 1}}
}

// has reports whether there is a byte at offset i, and waits for it if need be.
func (s *scanner) has(i int) bool { return i < len(s.pending) || s.fill(i) }

// fill gives up a little past the size limit, which overflowed then reports.
func (s *scanner) fill(i int) bool {
	for i >= len(s.pending) && s.err == nil && !s.overflowed() {
		if len(s.pending) == cap(s.pending) {
			size := min(max(2*len(s.pending), chunkSize), jsondoc.MaxBytes+2*chunkSize)
			s.pending = append(make([]byte, 0, size), s.pending...)
		}
		var n int
		n, s.err = s.reader.Read(s.pending[len(s.pending):cap(s.pending)])
		s.pending = s.pending[:len(s.pending)+n]
	}
	return i < len(s.pending)
}

func (s *scanner) overflowed() bool { return len(s.pending) > jsondoc.MaxBytes+chunkSize }

// take removes n bytes from pending, and moves the position past them.
func (s *scanner) take(n int) []byte {
	text := s.pending[:n:n]
	s.pending = s.pending[n:]
	if n == 0 {
		return text
	}
	breaks, lastBreak := bytes.Count(text, []byte("\n")), -1
	if returns := bytes.Count(text, []byte("\r")); returns > 0 {
		breaks += returns - bytes.Count(text, []byte("\r\n"))
	}
	s.at.Line += breaks
	if s.afterCR && text[0] == '\n' {
		s.at.Line--
	}
	s.afterCR = text[n-1] == '\r'
	if breaks > 0 {
		lastBreak, s.at.Column = bytes.LastIndexAny(text, "\r\n"), 1
	}
	s.at.Column += utf8.RuneCount(text[lastBreak+1:])
	return text
}

func isBreak(c byte) bool { return c == '\n' || c == '\r' }
func isBlank(c byte) bool { return c == ' ' || c == '\t' }
func isSpace(c byte) bool { return isBlank(c) || isBreak(c) }

// skip returns the first offset from i on whose byte does not match.
func (s *scanner) skip(i int, match func(byte) bool) int {
	for s.has(i) && match(s.pending[i]) {
		i++
	}
	return i
}

func (s *scanner) lineEnd(i int) int { return s.skip(i, func(c byte) bool { return !isBreak(c) }) }

// discard takes all the bytes that match, however many, without keeping them.
func (s *scanner) discard(match func(byte) bool) {
	for s.has(0) && match(s.pending[0]) {
		n := 1
		for n < len(s.pending) && match(s.pending[n]) {
			n++
		}
		s.take(n)
	}
}

// An extent is how far a value reaches.
type extent struct {
	end int
	// broken is set when the text up to end cannot be JSON within the limits.
	broken    bool
	multiline bool
}

// value scans the value that starts at offset i.
func (s *scanner) value(i int) extent {
	switch s.pending[i] {
	case '{', '[':
		return s.container(i)
	case '"':
		end, closed := s.stringEnd(i + 1)
		return extent{end: end, broken: !closed}
	}
	end := s.skip(i, func(c byte) bool { return !isSpace(c) && strings.IndexByte(`{["`, c) < 0 })
	_, err := jsondoc.Parse(s.pending[i:end])
	return extent{end: end, broken: err != nil}
}

var endsPlainText = [256]bool{'"': true, '\\': true, '\n': true, '\r': true}

func (s *scanner) stringEnd(i int) (end int, closed bool) {
	for ; s.has(i); i++ {
		text := s.pending // most bytes of any input pass through this loop
		for i < len(text)-1 && !endsPlainText[text[i]] {
			i++
		}
		switch text[i] {
		case '"':
			return i + 1, true
		case '\n', '\r':
			return i, false
		case '\\':
			if s.has(i+1) && !isBreak(s.pending[i+1]) {
				i++
			}
		}
	}
	return i, false
}

func (s *scanner) container(i int) extent {
	s.open = s.open[:0]
	var previous byte
	multiline := false
	for s.has(i) {
		c := s.pending[i]
		i++
		switch c {
		case ' ', '\t':
			continue
		case '\n', '\r':
			multiline = true
			continue
		case '"':
			var closed bool
			misplaced := multiline && strings.IndexByte("{[,:", previous) < 0
			if i, closed = s.stringEnd(i); !closed || misplaced {
				return extent{i, true, multiline}
			}
		case '{', '[':
			if len(s.open) == jsondoc.MaxDepth || multiline && !s.expectsValue(previous) {
				return extent{i, true, multiline}
			}
			s.open = append(s.open, c)
		case '}', ']':
			if s.open = s.open[:len(s.open)-1]; len(s.open) == 0 {
				return extent{i, false, multiline}
			}
		}
		previous = c
	}
	return extent{i, true, multiline}
}

// expectsValue is what notices that a line was cut short: the next line's value cannot continue it.
func (s *scanner) expectsValue(previous byte) bool {
	return previous == ':' || previous == '[' || previous == ',' && s.open[len(s.open)-1] == '['
}
