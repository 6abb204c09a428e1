package jsondoc

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// Diff returns a small patch that turns one document's value into another's.
// Values that are Equal give an empty patch, whatever their layout. A renamed
// key and a reordered element are each one move, and a changed value is
// patched at the deepest place that differs.
func Diff(from, to *Document) []Op {
	d := differ{to: to, patch: []Op{}, ids: map[*Node]rune{}, known: map[string]rune{}}
	d.diff("", from.Root, to.Root)
	return d.patch
}

type differ struct {
	to    *Document
	patch []Op
	ids   map[*Node]rune
	known map[string]rune
}

// id numbers values so that equal ones get the same number, reading each node once.
func (d *differ) id(n *Node) rune {
	if id, ok := d.ids[n]; ok {
		return id
	}
	content := n.Text
	switch n.Kind {
	case Number:
		content = normalNumber(json.Number(n.Text))
	case Array, Object:
		parts := make([]string, len(n.Children))
		for i, child := range n.Children {
			parts[i] = d.part(child)
		}
		if n.Kind == Object {
			slices.Sort(parts)
		}
		content = strings.Join(parts, ",")
	}
	content = string(rune(n.Kind)) + content
	id, ok := d.known[content]
	if !ok {
		id = rune(len(d.known))
		d.known[content] = id
	}
	if n.isContainer() {
		d.ids[n] = id
	}
	return id
}

// part identifies a member, key included, or an element.
func (d *differ) part(n *Node) string {
	return strconv.Itoa(len(n.Key)) + ":" + n.Key + strconv.Itoa(int(d.id(n)))
}

func (d *differ) emit(op Op) { d.patch = append(d.patch, op) }

func (d *differ) raw(n *Node) json.RawMessage { return json.RawMessage(d.to.Source(n)) }

func (d *differ) diff(path string, from, to *Node) {
	switch {
	case d.id(from) == d.id(to):
	case from.Kind == Object && to.Kind == Object:
		d.objects(path, from, to)
	case from.Kind == Array && to.Kind == Array:
		d.arrays(path, from.Children, to.Children)
	default:
		d.emit(Replace(path, d.raw(to)))
	}
}

func byKey(members []*Node) map[string]*Node {
	named := make(map[string]*Node, len(members))
	for _, member := range members {
		named[member.Key] = member
	}
	return named
}

func (d *differ) objects(path string, from, to *Node) {
	before, after := byKey(from.Children), byKey(to.Children)
	added := map[rune][]string{}
	for _, member := range to.Children {
		if before[member.Key] == nil {
			added[d.id(member)] = append(added[d.id(member)], member.Key)
		}
	}
	for _, member := range from.Children {
		at, id := JoinPointer(path, member.Key), d.id(member)
		switch {
		case after[member.Key] != nil:
			d.diff(at, member, after[member.Key])
		case len(added[id]) > 0:
			d.emit(Move(at, JoinPointer(path, added[id][0])))
			before[added[id][0]], added[id] = member, added[id][1:]
		default:
			d.emit(Remove(at))
		}
	}
	for _, member := range to.Children {
		if before[member.Key] == nil {
			d.emit(Add(JoinPointer(path, member.Key), d.raw(member)))
		}
	}
}
