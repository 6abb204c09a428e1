package spec

import (
	"fmt"
	"iter"

	"github.com/adk/adk/pkg/jsondoc"
)

// Origin is the place in the text that a value came from. Every record embeds one,
// and what is spliced or lowered keeps the origin of the text that caused it.
// The zero Origin, of a record built in code, points at the root.
type Origin struct{ node *jsondoc.Node }

// Pointer returns the place as a JSON pointer.
func (o Origin) Pointer() string { return o.node.Pointer() }

// Node returns the text's value at this place, or nil for a record built in code.
func (o Origin) Node() *jsondoc.Node { return o.node }

// At returns the place of a member, or o itself if none was written.
func (o Origin) At(key string) Origin {
	if member := o.node.Member(key); member != nil {
		return Origin{member}
	}
	return o
}

// Index returns the place of an element, or o itself if there is none.
func (o Origin) Index(i int) Origin {
	if o.node != nil && o.node.Kind == jsondoc.Array && i < len(o.node.Children) {
		return Origin{o.node.Children[i]}
	}
	return o
}

// Below returns the place at a JSON pointer relative to o, or o itself if there is none.
func (o Origin) Below(pointer string) Origin {
	if node := o.node.Find(pointer); node != nil {
		return Origin{node}
	}
	return o
}

// Members yields the name and place of each member of an object, as written.
func (o Origin) Members() iter.Seq2[string, Origin] {
	return func(yield func(string, Origin) bool) {
		if o.node == nil || o.node.Kind != jsondoc.Object {
			return
		}
		for _, member := range o.node.Children {
			if !yield(member.Key, Origin{member}) {
				return
			}
		}
	}
}

// Has reports whether a member was written with a value other than null,
// which tells an empty string from an absent one.
func (o Origin) Has(key string) bool {
	member := o.node.Member(key)
	return member != nil && member.Kind != jsondoc.Null
}

// Fault returns an error at this place.
func (o Origin) Fault(rule, format string, args ...any) Fault {
	return Fault{Rule: rule, Origin: o, Message: fmt.Sprintf(format, args...)}
}

// Variant is embedded by records that take one of several forms, written either as
// "kind" or as {"kind": operand}. Only the field named by Kind is set.
type Variant struct {
	Origin
	Kind string
}

// unit is the type of a variant that has no operand.
type unit struct{}
