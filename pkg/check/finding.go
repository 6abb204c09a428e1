package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// maxAdvised caps the diagnostics that get a suggestion and a fix. Each may cost a pass
// over the spec, and the rest get theirs once these are repaired.
const maxAdvised = 200

// A finding is a fault that has not yet been ordered, filtered or placed.
type finding struct {
	spec.Fault
	skill  *spec.Skill
	advise func() advice
}

// advice is what a fault was probably meant to be, and how to repair it. Either may be missing.
type advice struct {
	meant []string
	fix   *Fix
}

type checker struct {
	doc      *jsondoc.Document
	findings []finding
	// misspelt holds the fields that an unknown one is about to be renamed to.
	misspelt map[string]bool
	budget   int
	// names gives what scripts may name, once the spec has loaded.
	names func() vocabularies
}

func (c *checker) diagnostics(ignore []string) []Diagnostic {
	ignored := setOf(ignore)
	diagnostics := make([]Diagnostic, 0, len(c.findings))
	for _, warnings := range []bool{false, true} {
		for _, f := range c.findings {
			if f.Warning == warnings && (!warnings || !ignored[f.Rule]) {
				diagnostics = append(diagnostics, c.diagnostic(f, len(diagnostics) < maxAdvised))
			}
		}
	}
	return diagnostics
}

func (c *checker) diagnostic(f finding, advised bool) Diagnostic {
	at := f.Position(c.doc)
	d := Diagnostic{
		Severity: Error, Code: codeOf(f.Rule), Rule: f.Rule,
		Path: f.Pointer(), Line: at.Line, Column: at.Column, Message: f.Message,
	}
	if f.Warning {
		d.Severity = Warning
	}
	if f.skill != nil {
		d.Message = fmt.Sprintf("skill '%.64s': %s", f.skill.Name, d.Message)
	}
	if f.advise != nil && c.affords(f, advised) {
		advice := f.advise()
		d.Fix = advice.fix
		if len(advice.meant) > 0 {
			d.Message += "; did you mean " + quoted(advice.meant, "or") + "?"
		}
	}
	return d
}

// affords reports whether a finding gets its advice. The commonest slips need no pass over
// the spec, or pay for it themselves, so that a fix loop gets many of them in each round.
func (c *checker) affords(f finding, advised bool) bool {
	switch f.Rule {
	case spec.RuleUnknownField:
		return c.spend(len(f.Node().Parent.Children))
	case ruleUnknownTool, ruleUnfilledSlot, ruleUnwrittenKey:
		return c.spend(0)
	}
	return advised && c.spend(len(c.doc.Text))
}

func newFix(review bool, description string, patch ...jsondoc.Op) *Fix {
	return &Fix{Description: description, Patch: patch, Review: review}
}

// offer is the advice of a fix that needs no search.
func offer(fix func() *Fix) func() advice { return func() advice { return advice{fix: fix()} } }

func onKey(f spec.Fault) spec.Fault {
	f.OnKey = true
	return f
}

// quoted lists a few names as a sentence would.
func quoted(names []string, conjunction string) string {
	const most = 5
	items := slices.Clone(names[:min(len(names), most)])
	for i, name := range items {
		items[i] = "'" + name + "'"
	}
	if len(names) > most {
		items = append(items, fmt.Sprintf("%d more", len(names)-most))
	}
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

func setOf(names []string) map[string]bool {
	if len(names) == 0 {
		return nil
	}
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }
