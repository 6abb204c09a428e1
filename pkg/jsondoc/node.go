package jsondoc

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// Kind is the JSON type of a value.
type Kind uint8

// The six JSON types.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// String names the type as a message would: "a string", "an object", "null".
func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "an array", "an object"}[k]
}

// Node is one value of a Document. Nodes are read-only. Member and Find accept
// a nil receiver, so look-ups can be chained.
type Node struct {
	// Key is the value's name in its object, and empty elsewhere.
	Key string
	// Text is a string's content, or the spelling of any other scalar.
	Text string
	// Children are an array's elements or an object's members, as written.
	Children []*Node
	// Parent is nil for the root.
	Parent *Node

	index, keyStart, start, end int32

	Kind Kind
}

// Span gives the byte offsets of the value in its document's text.
func (n *Node) Span() (start, end int) { return int(n.start), int(n.end) }

// KeyStart gives the byte offset of a member's name, or of the value if it has none.
func (n *Node) KeyStart() int { return int(n.keyStart) }

// Member returns the value that an object holds under key, or nil.
func (n *Node) Member(key string) *Node {
	if n == nil || n.Kind != Object {
		return nil
	}
	for _, child := range n.Children {
		if child.Key == key {
			return child
		}
	}
	return nil
}

// Find returns the value at a JSON pointer below n, or nil.
func (n *Node) Find(pointer string) *Node {
	if found, exact := n.nearest(pointer); exact {
		return found
	}
	return nil
}

// nearest follows pointer as far as it leads.
func (n *Node) nearest(pointer string) (found *Node, exact bool) {
	tokens, ok := SplitPointer(pointer)
	if !ok || n == nil {
		return n, false
	}
	for _, token := range tokens {
		next := n.Member(token)
		if i, isIndex := ArrayIndex(token); isIndex && n.Kind == Array && i < len(n.Children) {
			next = n.Children[i]
		}
		if next == nil {
			return n, false
		}
		n = next
	}
	return n, true
}

// Pointer returns the JSON pointer from the root to n.
func (n *Node) Pointer() string {
	var tokens []string
	for ; n != nil && n.Parent != nil; n = n.Parent {
		if n.Parent.Kind == Array {
			tokens = append(tokens, strconv.Itoa(int(n.index)))
		} else {
			tokens = append(tokens, tokenEscaper.Replace(n.Key))
		}
	}
	tokens = append(tokens, "")
	slices.Reverse(tokens)
	return strings.Join(tokens, "/")
}

// Value returns n as nil, bool, json.Number, string, []any or map[string]any.
// These are the types of every free-form value in this module.
func (n *Node) Value() any {
	switch n.Kind {
	case Bool:
		return n.Text == "true"
	case Number:
		return json.Number(n.Text)
	case String:
		return n.Text
	case Array:
		elements := make([]any, len(n.Children))
		for i, child := range n.Children {
			elements[i] = child.Value()
		}
		return elements
	case Object:
		members := make(map[string]any, len(n.Children))
		for _, child := range n.Children {
			members[child.Key] = child.Value()
		}
		return members
	default:
		return nil
	}
}
