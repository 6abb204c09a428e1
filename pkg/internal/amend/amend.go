// Package amend builds the patches that check's fixes and plan's answers have in common,
// above all those that give a key a writer by listening to the caller.
package amend

import (
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// Append returns the operation that adds value to a record's list, which need not exist yet.
func Append(record spec.Origin, list string, value any) jsondoc.Op {
	op := jsondoc.Append(record.Node(), "/"+list, value)
	op.Path = record.Pointer() + op.Path
	return op
}
