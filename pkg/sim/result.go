package sim

import (
	"fmt"

	"github.com/adk/adk/internal/spelling"
	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// Result is the verdict on one case.
type Result struct {
	// Source names the input that holds the script. It is left for the caller to set.
	Source string `json:"source,omitempty"`
	Kind   Kind   `json:"kind"`
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	// Failures is never nil.
	Failures []Failure `json:"failures"`
}

// Failure is one thing that was not as the script says.
type Failure struct {
	// Index counts the script's events from 0, and Event is a label for that one.
	// A script that could not start has index 0 and the event Setup.
	Index   int    `json:"index"`
	Event   string `json:"event"`
	Message string `json:"message"`
	// At is the place in the text, or zero if there is none.
	At jsondoc.Position `json:"-"`
}

// Setup is the Event of a failure that comes before any event.
const Setup = "setup"

// String gives the event and the message.
func (f Failure) String() string {
	if f.Event == Setup {
		return f.Message
	}
	return fmt.Sprintf("event %d (%s): %s", f.Index, f.Event, f.Message)
}

// Failed is the result for an input that yields no script to run.
func Failed(kind Kind, name, message string) Result {
	return Result{Kind: kind, Name: name, Failures: []Failure{{Event: Setup, Message: message}}}
}

// NotJSON is the result for a spec or a script that has a syntax error.
func NotJSON(kind Kind, err *jsondoc.SyntaxError) Result {
	return Result{Kind: kind, Failures: diagnosed(check.Syntax(err).Diagnostics)}
}

func diagnosed(errs []check.Diagnostic) []Failure {
	failures := make([]Failure, len(errs))
	for i, d := range errs {
		failures[i] = Failure{Event: Setup, Message: d.String(), At: jsondoc.Position{Line: d.Line, Column: d.Column}}
	}
	return failures
}

// faulted lists the faults of a script that stands outside a spec. None is a mere warning there.
func faulted(doc *jsondoc.Document, faults spec.Faults) []Failure {
	errs := make([]check.Diagnostic, len(faults))
	for i, fault := range faults {
		at := fault.Position(doc)
		errs[i] = check.Diagnostic{Rule: fault.Rule, Line: at.Line, Column: at.Column, Message: fault.Message + spelling.Hint(fault.Name(), fault.Known)}
	}
	return diagnosed(errs)
}
