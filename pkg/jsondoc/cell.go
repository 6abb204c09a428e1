package jsondoc

import (
	"errors"
	"fmt"
	"strings"

	"github.com/adk/adk/internal/plainjson"
)

// A cell is a value under edit. It is only a reference to parsed text until an
// operation reaches inside, which opens it into entries.
type cell struct {
	doc  *Document
	node *Node
	// indent is that of the line on which the value began in doc.
	indent string

	// A new value comes from a patch. It has no layout, and takes that of the value it replaced, if any.
	isNew    bool
	replaced example
	// height is known for new and copied values, as they were on arrival.
	height int

	isOpen  bool
	entries entryList
	members map[string]*entry
}

// An entry is an element or a member. Text that it lacks is supplied when it is printed.
type entry struct {
	// comma is the comma before the entry, with the white space around it.
	comma string
	// name is the key as it is spelled, and colon is all between that and the value.
	name, colon string
	key         string
	value       *cell // nil in a member that was removed
}

func newCell(value any) (*cell, error) {
	text, err := plainjson.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("the value is not JSON: %w", err)
	}
	doc, err := Parse(text)
	if err != nil {
		return nil, withoutPosition(err)
	}
	return &cell{doc: doc, node: doc.Root, isNew: true, height: doc.Root.height()}, nil
}

// withoutPosition is for errors in text that the user never saw.
func withoutPosition(err error) error {
	syntax, ok := errors.AsType[*SyntaxError](err)
	switch {
	case !ok:
		return err
	case syntax.Limit:
		return limitError(syntax.Reason)
	}
	return errors.New(syntax.Reason)
}

func (n *Node) isContainer() bool { return n.Kind == Array || n.Kind == Object }

// height counts the levels of containers in n.
func (n *Node) height() int {
	if !n.isContainer() {
		return 0
	}
	below := 0
	for _, child := range n.Children {
		below = max(below, child.height())
	}
	return below + 1
}

func (c *cell) succeeding(old *cell) *cell {
	c.replaced = old.example()
	return c
}

func (c *cell) example() example {
	if c.isNew {
		return c.replaced
	}
	return example{c.doc, c.node}
}

func (c *cell) opened() *cell {
	if c.isOpen {
		return c
	}
	c.isOpen = true
	if c.node.Kind == Object {
		c.members = make(map[string]*entry, len(c.node.Children))
	}
	indent := c.indent
	for i, child := range c.node.Children {
		before := c.doc.before(child)
		indent = indentAfter(before, indent)
		e := &entry{key: child.Key, value: &cell{doc: c.doc, node: child, indent: indent, isNew: c.isNew}}
		if i > 0 && !c.isNew {
			e.comma = before
		}
		if c.node.Kind == Object {
			e.name, e.colon = c.doc.head(child)
			c.members[child.Key] = e
		}
		c.entries.insert(i, e)
	}
	return c
}

// before returns the text between n and the sibling or bracket that precedes it.
func (d *Document) before(n *Node) string {
	if n.index == 0 {
		return d.Text[n.Parent.start+1 : n.keyStart]
	}
	return d.Text[n.Parent.Children[n.index-1].end:n.keyStart]
}

// head splits the text in front of a member's value into the name and what follows it.
func (d *Document) head(member *Node) (name, colon string) {
	head := d.Text[member.keyStart:member.start]
	end := strings.LastIndexByte(head, '"') + 1
	return head[:end], head[end:]
}

func (c *cell) addMember(key string, value *cell) {
	c.members[key] = &entry{key: key, name: Compact(key), value: value}
	c.entries.insert(c.entries.length, c.members[key])
}

func (c *cell) rename(from, to string) {
	member := c.members[from]
	member.key, member.name = to, Compact(to)
	c.members[to] = member
	delete(c.members, from)
}

// remove takes out an entry that exists.
func (c *cell) remove(token string) {
	if c.node.Kind == Object {
		c.members[token].value = nil
		delete(c.members, token)
		return
	}
	index, _ := ArrayIndex(token)
	c.entries.delete(index)
}

// value is Node.Value for a cell. Moves can nest cells without bound, hence the depth.
func (c *cell) value(depth int) (any, error) {
	if !c.isOpen {
		return c.node.Value(), nil
	}
	if depth > MaxDepth {
		return nil, errTooDeep
	}
	elements, members := []any{}, map[string]any{}
	for e := range c.entries.all() {
		value, err := e.value.value(depth + 1)
		switch {
		case err != nil:
			return nil, err
		case c.node.Kind == Array:
			elements = append(elements, value)
		default:
			members[e.key] = value
		}
	}
	if c.node.Kind == Array {
		return elements, nil
	}
	return members, nil
}
