// Package envelope reads what --report prints: an object whose member "spec" is an object.
package envelope

import "github.com/adk/adk/pkg/jsondoc"

// Spec returns the spec inside doc, or nil if doc is nil or no envelope.
func Spec(doc *jsondoc.Document) *jsondoc.Document {
	if inner := member(doc, "spec"); inner != nil && inner.Root.Kind == jsondoc.Object {
		return inner
	}
	return nil
}

// Decisions returns an envelope's decisions, or nil if it is nil or has none.
func Decisions(doc *jsondoc.Document) *jsondoc.Document { return member(doc, "decisions") }

func member(doc *jsondoc.Document, name string) *jsondoc.Document {
	if doc == nil {
		return nil
	}
	if node := doc.Root.Member(name); node != nil {
		return doc.Sub(node)
	}
	return nil
}
