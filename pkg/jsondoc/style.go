package jsondoc

import (
	"cmp"
	"strings"
)

// A style is a document's habits of layout, which new text follows.
type style struct {
	// margin is the indentation of the root, and step that of one level.
	margin, step string
	newline      string
	// colon and comma are as on one line; padding stands inside the braces of a one-line object.
	colon, comma, padding string
	// multiline is set when some container spans lines, and mixed when some with content does not.
	multiline, mixed bool
}

func styleOf(d *Document) style {
	s := style{margin: indentAfter("\n"+d.Text[:d.Root.start], "")}
	s.learn(d, d.Root, s.margin)
	if source := d.Source(d.Root); breaksLine(source) {
		s.multiline, s.newline = true, lineEnd(source)
		s.colon = cmp.Or(s.colon, ": ")
	}
	s.step, s.newline = cmp.Or(s.step, "  "), cmp.Or(s.newline, "\n")
	s.colon = cmp.Or(s.colon, strings.Replace(s.comma, ",", ":", 1), ":")
	if s.comma == "" {
		s.comma = "," + s.colon[strings.IndexByte(s.colon, ':')+1:]
	}
	return s
}

// learn takes each habit from the first place that shows it.
func (s *style) learn(d *Document, n *Node, indent string) {
	for i, child := range n.Children {
		before := d.before(child)
		inner := indentAfter(before, indent)
		switch broken := breaksLine(before); {
		case broken:
			if i == 0 && s.step == "" && strings.HasPrefix(inner, indent) {
				s.step = inner[len(indent):]
			}
		case i > 0:
			s.comma = cmp.Or(s.comma, before)
		case (example{d, n}).onOneLine():
			s.mixed = true
			if n.Kind == Object {
				s.padding = cmp.Or(s.padding, before)
			}
		}
		if n.Kind == Object && s.colon == "" {
			if _, colon := d.head(child); !breaksLine(colon) {
				s.colon = colon
			}
		}
		s.learn(d, child, inner)
	}
}

func breaksLine(space string) bool {
	return strings.Contains(space, "\n") || strings.Contains(space, "\r")
}

// lineEnd returns the first line end in space, which has one.
func lineEnd(space string) string {
	rest := space[strings.IndexAny(space, "\r\n"):]
	if strings.HasPrefix(rest, "\r\n") {
		return "\r\n"
	}
	return rest[:1]
}

// indentAfter returns the indentation of the line on which space ends, which
// is current unless space starts a new line.
func indentAfter(space, current string) string {
	i := strings.LastIndexAny(space, "\r\n")
	if i < 0 {
		return current
	}
	line := space[i+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// An example is a written value whose layout a new one can imitate. The zero example shows nothing.
type example struct {
	doc  *Document
	node *Node
}

func (e example) shows(kind Kind) bool {
	return e.node != nil && e.node.Kind == kind && len(e.node.Children) > 0
}

// onOneLine looks only at the container's own white space, and only at its start, to take constant time.
func (e example) onOneLine() bool {
	for _, child := range e.node.Children[:min(2, len(e.node.Children))] {
		if breaksLine(e.doc.before(child)) {
			return false
		}
	}
	return true
}

// part returns the example's counterpart of a member or element.
func (e example) part(key string) example {
	const searched = 64 // a record has fewer keys; searching a large map for each new key is quadratic
	switch {
	case e.shows(Array):
		return example{e.doc, e.node.Children[0]}
	case e.shows(Object):
		for _, child := range e.node.Children[:min(searched, len(e.node.Children))] {
			if child.Key == key {
				return example{e.doc, child}
			}
		}
	}
	return example{}
}
