package spec

import (
	"reflect"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/jsondoc"
)

func (o *Origin) setNode(node *jsondoc.Node) { o.node = node }

func (v *Variant) setKind(kind string) { v.Kind = kind }

func (d *decoder) record(node *jsondoc.Node, target reflect.Value, s *shape) {
	target.Addr().Interface().(interface{ setNode(*jsondoc.Node) }).setNode(node)
	outer := d.inScript
	d.inScript = outer || s.script
	switch {
	case s.union:
		d.union(node, target, s)
	case s.tuple:
		d.tuple(node, target, s)
	case s.shorthand && node.Kind == jsondoc.String:
		d.member(node, target, s.fields[0])
	case d.is(node, jsondoc.Object):
		d.object(node, node.Children, target, s)
	}
	d.inScript = outer
}

func (d *decoder) member(node *jsondoc.Node, record reflect.Value, f *field) {
	d.value(node, record.FieldByIndex(f.Index), f)
}

// object decodes some members of node. A bare form shares its node with the agent around it.
func (d *decoder) object(node *jsondoc.Node, members []*jsondoc.Node, target reflect.Value, s *shape) {
	kind, ok := d.kindOf(node, s)
	if !ok {
		return
	}
	for _, f := range s.expected {
		switch {
		case f.defaultValue.IsValid() && f.presentIn(kind):
			target.FieldByIndex(f.Index).Set(f.defaultValue)
		case f.requiredIn(kind) && node.Member(f.name) == nil:
			d.invalid(node, "%s needs '%s'", label(node), f.name)
		}
	}
	for _, child := range members {
		switch f := s.byName[child.Key]; {
		case f == nil || !f.presentIn(kind):
			d.unknown(child, s, kind)
		case child.Key == f.alias && node.Member(f.name) != nil:
			d.invalid(child, "'%s' is another name for '%s'; give only one", f.alias, f.name).OnKey = true
		case child.Kind != jsondoc.Null || !f.nullable || f.requiredIn(kind):
			d.member(child, target, f)
		}
	}
}

// kindOf reads the tag of a tagged record, without which its other members mean nothing.
func (d *decoder) kindOf(node *jsondoc.Node, s *shape) (kind string, ok bool) {
	if !s.tagged {
		return "", true
	}
	tag := s.fields[0]
	value := node.Member(tag.name)
	if value == nil {
		d.invalid(node, "%s needs '%s', one of %s", label(node), tag.name, strings.Join(tag.enum, ", "))
		for _, child := range node.Children {
			if s.byName[child.Key] == nil {
				d.unknown(child, s, "")
			}
		}
		return "", false
	}
	if d.is(value, jsondoc.String) {
		d.choice(value, tag.enum)
	}
	return value.Text, slices.Contains(tag.enum, value.Text)
}

func (d *decoder) tuple(node *jsondoc.Node, target reflect.Value, s *shape) {
	if node.Kind != jsondoc.Array || len(node.Children) != len(s.fields) {
		d.invalid(node, "%s must be written as [%s]", label(node), strings.Join(s.names(""), ", "))
		return
	}
	for i, f := range s.fields {
		d.member(node.Children[i], target, f)
	}
}

func (d *decoder) union(node *jsondoc.Node, target reflect.Value, s *shape) {
	named, kind := node, node.Text
	switch {
	case node.Kind == jsondoc.Object && len(node.Children) == 1:
		named, kind = node.Children[0], node.Children[0].Key
	case node.Kind == jsondoc.Object:
		d.invalid(node, "%s must have exactly one key, not %d; it is one of %s", label(node), len(node.Children), strings.Join(s.names(""), ", "))
		return
	case !d.isNameOrObject(node, s):
		return
	}
	switch f := s.byName[kind]; {
	case slices.Contains(s.unsupported, kind):
		d.unsupported(named, kind)
	case f == nil:
		fault := d.invalid(named, "%s cannot be '%s'; it is one of %s", label(node), kind, strings.Join(s.names(""), ", "))
		fault.Known, fault.OnKey = s.names(""), named != node
	case f.Type == unitType && named != node && named.Kind != jsondoc.Null:
		d.invalid(node, `'%s' takes no value; write "%s"`, kind, kind)
	case f.Type != unitType && named == node:
		d.invalid(node, `'%s' needs a value; write {"%s": …}`, kind, kind)
	default:
		target.Addr().Interface().(interface{ setKind(string) }).setKind(kind)
		if f.Type != unitType {
			d.member(named, target, f)
		}
	}
}

func (d *decoder) isNameOrObject(node *jsondoc.Node, s *shape) bool {
	if node.Kind != jsondoc.String {
		d.invalid(node, "%s must be an object with one key, not %s; it is one of %s", label(node), node.Kind, strings.Join(s.names(""), ", "))
	}
	return node.Kind == jsondoc.String
}
