package jsondoc

import (
	"github.com/adk/adk/internal/plainjson"
)

// Op is one operation of a JSON Patch (RFC 6902). A []Op marshals as a patch.
type Op struct {
	// Op is add, remove, replace, move, copy or test.
	Op   string
	Path string
	// From is the source of a move or copy.
	From string
	// Value is anything that encoding/json marshals; nil is null. Use a struct
	// or a json.RawMessage to choose the order of a new object's keys.
	Value any
}

// Add sets an object's member, or inserts an element into an array.
func Add(path string, value any) Op { return Op{Op: "add", Path: path, Value: value} }

// Replace overwrites a value that exists.
func Replace(path string, value any) Op { return Op{Op: "replace", Path: path, Value: value} }

// Remove deletes a value that exists.
func Remove(path string) Op { return Op{Op: "remove", Path: path} }

// Move relocates a value. Within one object it is a rename, and the key keeps its place.
func Move(from, path string) Op { return Op{Op: "move", From: from, Path: path} }

// Append adds value to the end of the array at path below root. Where there is
// no array, it puts one there that holds only value.
func Append(root *Node, path string, value any) Op {
	if target := root.Find(path); target != nil && target.Kind == Array {
		return Add(path+"/-", value)
	}
	return Add(path, []any{value})
}

func (o Op) hasFrom() bool  { return o.Op == "move" || o.Op == "copy" }
func (o Op) hasValue() bool { return o.Op == "add" || o.Op == "replace" || o.Op == "test" }

// MarshalJSON writes exactly the members that the operation takes.
func (o Op) MarshalJSON() ([]byte, error) {
	wire := struct {
		Op    string  `json:"op"`
		From  *string `json:"from,omitempty"`
		Path  string  `json:"path"`
		Value *any    `json:"value,omitempty"`
	}{Op: o.Op, Path: o.Path}
	if o.hasFrom() {
		wire.From = &o.From
	}
	if o.hasValue() {
		wire.Value = &o.Value
	}
	return plainjson.Marshal(wire)
}
