package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// Severity says whether a diagnostic makes its spec invalid.
type Severity string

// A spec with an Error does not run. One with a Warning does, though hardly as it was meant to.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Report is the result of checking one spec.
type Report struct {
	// Source names the input. It is left for the caller to set.
	Source string `json:"source,omitempty"`
	// Valid means that no diagnostic is an error.
	Valid bool `json:"valid"`
	// Diagnostics has the errors first. It is never nil.
	Diagnostics []Diagnostic `json:"diagnostics"`

	// Agent is the spec if it loads, valid or not.
	Agent *spec.Agent `json:"-"`
	// Program is the compiled Agent if it is valid, and nil otherwise.
	Program *engine.Program `json:"-"`

	names   func() vocabularies
	ignored []string
}

// Diagnostic is one fault.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	// Code is one of seven broad classes. Rule names the exact check, and
	// repeats Code unless that is "validation".
	Code string `json:"code"`
	Rule string `json:"rule"`
	// Path is a JSON pointer. Line and Column start at 1, and a column counts code points.
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Fix     *Fix   `json:"fix,omitempty"`
}

// Fix repairs one diagnostic.
type Fix struct {
	Description string       `json:"description"`
	Patch       []jsondoc.Op `json:"patch"`
	// Review marks a fix that could open a gate, which a person should see before it is applied.
	Review bool `json:"review,omitempty"`
}

// Document checks a spec, a bare flow or a bare conversation. Warnings of the rules
// named in ignore, or in the spec's own "$adk", are left out. Errors never are.
func Document(doc *jsondoc.Document, ignore ...string) *Report {
	c := &checker{doc: doc, budget: adviceBudget}
	agent, faults := spec.Load(doc)
	c.loadFaults(faults)
	report := &Report{Agent: agent}
	if agent != nil {
		report.Program = c.agent(agent)
	}
	report.names, report.ignored = c.names, slices.Concat(ignore, ignoredBySpec(doc.Root))
	report.Diagnostics = c.diagnostics(report.ignored)
	report.Valid = len(report.Diagnostics) == 0 || report.Diagnostics[0].Severity != Error
	if !report.Valid {
		report.Program = nil
	}
	return report
}

// Text is Document for UTF-8 text, which need not be JSON.
func Text(text []byte, ignore ...string) *Report {
	doc, err := jsondoc.Parse(text)
	if syntax, ok := errors.AsType[*jsondoc.SyntaxError](err); ok {
		return Syntax(syntax)
	}
	return Document(doc, ignore...)
}

// Syntax is the report on a text that is not JSON.
func Syntax(err *jsondoc.SyntaxError) *Report {
	return &Report{Diagnostics: []Diagnostic{{
		Severity: Error, Code: ruleInvalidJSON, Rule: ruleInvalidJSON, Line: err.Line, Column: err.Column, Message: err.Reason,
	}}}
}

// Errors returns the diagnostics that make the spec invalid.
func (r *Report) Errors() []Diagnostic {
	if i := slices.IndexFunc(r.Diagnostics, func(d Diagnostic) bool { return d.Severity != Error }); i >= 0 {
		return r.Diagnostics[:i:i]
	}
	return r.Diagnostics
}

// Err returns nil for a valid spec, and otherwise an error that lists the first few Errors.
func (r *Report) Err() error {
	const most = 10
	errs := r.Errors()
	if len(errs) == 0 {
		return nil
	}
	var parts []string
	for _, d := range errs[:min(len(errs), most)] {
		parts = append(parts, d.String())
	}
	if len(errs) > most {
		parts = append(parts, fmt.Sprintf("and %d more", len(errs)-most))
	}
	return errors.New(strings.Join(parts, "; "))
}

// String gives the position, the message and the rule.
func (d Diagnostic) String() string {
	return fmt.Sprintf("line %d, column %d: %s [%s]", d.Line, d.Column, d.Message, d.Rule)
}
