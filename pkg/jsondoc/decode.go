package jsondoc

import (
	"encoding/json"
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
)

// DecodePatch reads documents as one patch. Each holds an array of operations
// or a single one. The error is a *PatchError.
func DecodePatch(docs ...*Document) ([]Op, error) {
	patch := []Op{}
	for _, doc := range docs {
		nodes := []*Node{doc.Root}
		if doc.Root.Kind == Array {
			nodes = doc.Root.Children
		}
		for _, node := range nodes {
			op, err := decodeOp(doc, node)
			if err != nil {
				return nil, refusal(len(patch), op, err)
			}
			patch = append(patch, op)
		}
	}
	return patch, nil
}

func decodeOp(doc *Document, n *Node) (Op, error) {
	decoded, err := jsonpatch.DecodePatch([]byte("[" + doc.Source(n) + "]"))
	if err != nil {
		return explainOp(n)
	}
	op := Op{Op: decoded[0].Kind()}
	op.Path, _ = decoded[0].Path() // DecodePatch has checked both
	if op.hasFrom() {
		op.From, _ = decoded[0].From()
	}
	if op.hasValue() {
		value := n.Member("value")
		if value == nil { // the library lets a test without a value through
			return explainOp(n)
		}
		op.Value = json.RawMessage(doc.Source(value))
	}
	return op, nil
}

// explainOp says what is wrong with a malformed operation, in the terms of JSON and not of Go.
func explainOp(n *Node) (op Op, err error) {
	if n.Kind != Object {
		return op, fmt.Errorf(`an operation is an object with "op" and "path", not %v`, n.Kind)
	}
	text := func(key string) string {
		member := n.Member(key)
		if member != nil && member.Kind == String {
			return member.Text
		}
		if err == nil {
			err = fmt.Errorf("the operation needs %q, a string", key)
		}
		return ""
	}
	op.Op, op.Path = text("op"), text("path")
	switch {
	case err != nil:
	case op.hasFrom():
		op.From = text("from")
	case op.hasValue():
		err = fmt.Errorf(`%s needs a "value"`, op.Op)
	default:
		err = unknownOp(op.Op)
	}
	return op, err
}
