package jsondoc

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// Position is a place in a text. Both numbers start at 1, and a column counts code points.
type Position struct {
	Line, Column int
}

// Document is one parsed JSON value and its text. It is safe for concurrent use.
type Document struct {
	// Text is exactly what was parsed, surrounding white space included.
	Text string
	Root *Node

	start     Position
	indexOnce sync.Once
	marks     []mark
}

// A mark is a known position. There is one at each line start and at intervals
// within long lines, so that many look-ups in one long line stay linear.
type mark struct {
	offset int
	Position
}

const markInterval = 512

// Source returns the text of one of the document's nodes.
func (d *Document) Source(n *Node) string { return d.Text[n.start:n.end] }

// Locate returns where the value at pointer begins or, if there is none, where
// the nearest enclosing value does.
func (d *Document) Locate(pointer string) Position {
	node, _ := d.Root.nearest(pointer)
	return d.PositionAt(int(node.start))
}

// PositionAt converts a byte offset in Text.
func (d *Document) PositionAt(offset int) Position {
	d.indexOnce.Do(d.index)
	offset = min(max(offset, 0), len(d.Text))
	from := d.marks[sort.Search(len(d.marks), func(i int) bool { return d.marks[i].offset > offset })-1]
	return Position{from.Line, from.Column + utf8.RuneCountInString(d.Text[from.offset:offset])}
}

// Sub returns one of the document's values as a document of its own. Pointers
// are then relative to it, while positions still refer to the outer text.
func (d *Document) Sub(n *Node) *Document {
	sub, _ := ParseAt([]byte(d.Source(n)), d.PositionAt(int(n.start))) // it has parsed once
	return sub
}

func (d *Document) index() {
	at := mark{0, d.start}
	d.marks = append(d.marks, at)
	for at.offset < len(d.Text) {
		end := min(at.offset+markInterval, len(d.Text))
		for end < len(d.Text) && !utf8.RuneStart(d.Text[end]) {
			end++
		}
		piece := d.Text[at.offset:end]
		if i := strings.IndexAny(piece, "\r\n"); i < 0 {
			at = mark{end, Position{at.Line, at.Column + utf8.RuneCountInString(piece)}}
		} else {
			if strings.HasPrefix(d.Text[at.offset+i:], "\r\n") {
				i++
			}
			at = mark{at.offset + i + 1, Position{at.Line + 1, 1}}
		}
		d.marks = append(d.marks, at)
	}
}
