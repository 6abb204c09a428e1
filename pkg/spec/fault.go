package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/jsondoc"
)

// The rules that loading can break.
const (
	RuleNotAnObject  = "not_an_object"
	RuleNotASpec     = "not_a_spec"
	RuleInvalidSpec  = "invalid_spec"
	RuleUnknownField = "unknown_field"
	RuleUnsupported  = "unsupported"
	RuleMisplaced    = "misplaced_flow"
)

// Fault is something wrong with a spec, at the text that caused it.
type Fault struct {
	Origin
	Rule    string
	Message string
	// Warning marks a fault that leaves the spec valid.
	Warning bool
	// OnKey is set when the member's name is at fault, rather than its value.
	OnKey bool
	// Known lists the names that could stand here, when the fault is an unknown name.
	Known []string
}

// Among returns f with the names that could have stood at its place.
func (f Fault) Among(known []string) Fault {
	f.Known = known
	return f
}

// AsWarning returns f as a warning.
func (f Fault) AsWarning() Fault {
	f.Warning = true
	return f
}

// Position is where the fault stands in the document that was loaded.
func (f Fault) Position(doc *jsondoc.Document) jsondoc.Position {
	node := cmp.Or(f.node, doc.Root)
	offset, _ := node.Span()
	if f.OnKey {
		offset = node.KeyStart()
	}
	return doc.PositionAt(offset)
}

// Name is the text at fault, which one of Known might replace. It is empty for a record built in code.
func (f Fault) Name() string {
	switch {
	case f.node == nil:
		return ""
	case f.OnKey:
		return f.node.Key
	}
	return f.node.Text
}

// String gives the pointer and the message.
func (f Fault) String() string {
	if pointer := f.Pointer(); pointer != "" {
		return fmt.Sprintf("%s: %s", pointer, f.Message)
	}
	return f.Message
}

// Faults is every fault that one stage of reading found, in order.
type Faults []Fault

// Err returns an error that lists the faults other than warnings, or nil if there are none.
func (faults Faults) Err() error {
	errs := slices.DeleteFunc(slices.Clone(faults), func(f Fault) bool { return f.Warning })
	if len(errs) == 0 {
		return nil
	}
	return faultError(errs)
}

type faultError []Fault

func (e faultError) Error() string {
	lines := make([]string, len(e))
	for i, fault := range e {
		lines[i] = fault.String()
	}
	return strings.Join(lines, "; ")
}
