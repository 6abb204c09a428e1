package jsondoc

import (
	"cmp"
	"strings"
)

// lineWidth is how far a new one-line container may reach, unless its example is wider.
const lineWidth = 100

// A setting is what surrounds a value that is about to be printed.
type setting struct {
	indent string
	// inline is set when the container around the value stands on one line.
	inline    bool
	neighbour example
	depth     int
}

// A frame is the white space of a container: after the opening bracket, with each comma, and before the closing one.
type frame struct {
	lead, comma, tail string
}

func (f frame) inline() bool { return !breaksLine(f.lead) && !breaksLine(f.comma) }

type printer struct {
	style
	text []byte
	err  error
}

// document prints a cell between two pieces of white space, and parses the result.
func (e *editor) document(c *cell, indent, before, after string, start Position) (*Document, error) {
	p := printer{style: e.style, text: []byte(before)}
	p.print(c, setting{indent: indent, inline: !e.style.multiline})
	if p.err != nil {
		return nil, p.err
	}
	doc, err := ParseAt(append(p.text, after...), start)
	return doc, withoutPosition(err)
}

func (e *editor) snapshot(c *cell) (*Document, error) {
	return e.document(c, c.indent, "", "", Position{1, 1})
}

func (p *printer) write(text string) {
	if len(p.text)+len(text) > MaxBytes {
		p.err = errTooLarge
	}
	if p.err == nil {
		p.text = append(p.text, text...)
	}
}

func (p *printer) print(c *cell, at setting) {
	switch {
	case at.depth > MaxDepth:
		p.err = errTooDeep
	case c.isNew && c.node.isContainer():
		p.container(c.opened(), at)
	case c.isOpen:
		p.container(c, at)
	default:
		p.shifted(c.doc.Source(c.node), c.indent, at.indent)
	}
}

// shifted writes text whose lines were indented by from as if they were indented by to.
func (p *printer) shifted(text, from, to string) {
	for from != to {
		line, rest, found := strings.Cut(text, p.newline)
		if !found {
			break
		}
		p.write(line)
		p.write(p.newline)
		text = rest
		if rest, indented := strings.CutPrefix(text, from); indented && !strings.HasPrefix(text, p.newline) {
			p.write(to)
			text = rest
		}
	}
	p.write(text)
}

func (p *printer) container(c *cell, at setting) {
	source := c.doc.Source(c.node)
	opener, closer := source[:1], source[len(source)-1:]
	first := c.entries.first()
	if first == nil {
		if len(c.node.Children) > 0 {
			source = opener + closer
		}
		p.shifted(source, c.indent, at.indent)
		return
	}
	model := at.neighbour
	if c.replaced.shows(c.node.Kind) {
		model = c.replaced
	}
	f, written := p.frame(c, model, at)
	inner := setting{indent: at.indent, inline: f.inline(), depth: at.depth + 1}
	neighbour := c.firstWritten()
	p.write(opener)
	for e := range c.entries.all() {
		space := f.lead
		if e != first {
			space = cmp.Or(e.comma, f.comma)
		}
		start := len(p.text)
		p.shifted(space, written, at.indent)
		inner.indent = indentAfter(string(p.text[start:]), inner.indent)
		if c.node.Kind == Object {
			p.head(e, c, at)
		}
		if c.node.Kind == Array && !e.value.isNew {
			neighbour = e.value.example()
		}
		inner.neighbour = neighbour
		if neighbour.node == nil {
			inner.neighbour = model.part(e.key)
		}
		if p.print(e.value, inner); p.err != nil {
			return
		}
	}
	p.shifted(f.tail, written, at.indent)
	p.write(closer)
}

func (p *printer) head(member *entry, object *cell, at setting) {
	p.write(member.name)
	if member.colon == "" || object.isNew {
		p.write(p.colon)
		return
	}
	p.shifted(member.colon, object.indent, at.indent)
}

// firstWritten returns the first element of an array that has a layout of its own.
func (c *cell) firstWritten() example {
	if c.node.Kind == Array {
		for e := range c.entries.all() {
			if !e.value.isNew {
				return e.value.example()
			}
		}
	}
	return example{}
}

// frame returns a container's white space, and the indentation that it assumes.
func (p *printer) frame(c *cell, model example, at setting) (f frame, indent string) {
	switch {
	case !c.isNew && len(c.node.Children) > 0:
		return p.writtenFrame(c), c.indent
	case (c.isNew || !breaksLine(c.doc.Source(c.node))) && p.belongsOnOneLine(c, model, at):
		padding := ""
		if model.shows(c.node.Kind) {
			padding = model.doc.before(model.node.Children[0])
		} else if c.node.Kind == Object {
			padding = p.padding
		}
		return frame{padding, p.comma, padding}, at.indent
	}
	line := p.newline + at.indent
	return frame{line + p.step, "," + line + p.step, line}, at.indent
}

func (p *printer) writtenFrame(c *cell) frame {
	children := c.node.Children
	last := children[len(children)-1]
	f := frame{lead: c.doc.before(children[0]), comma: p.comma, tail: c.doc.Text[last.end : c.node.end-1]}
	switch {
	case len(children) > 1:
		f.comma = c.doc.before(last)
	case breaksLine(f.lead):
		f.comma = "," + f.lead
	}
	return f
}

func (p *printer) belongsOnOneLine(c *cell, model example, at setting) bool {
	room := lineWidth - len(at.indent)
	if model.shows(c.node.Kind) {
		room = max(room, 2*len(model.doc.Source(model.node)))
		return model.onOneLine() && (at.inline || c.roomLeft(room) >= 0)
	}
	collection := c.entries.first().value.node.isContainer() // of records, and likely to grow
	return at.inline || p.mixed && at.depth > 0 && !collection && c.roomLeft(room) >= 0
}

// roomLeft subtracts the cell's rough width from room, and stops counting below zero.
func (c *cell) roomLeft(room int) int {
	if !c.isOpen {
		return room - len(c.doc.Source(c.node))
	}
	for e := range c.entries.all() {
		if room < 0 {
			break
		}
		room = e.value.roomLeft(room - len(e.name) - len(", : "))
	}
	return room
}
