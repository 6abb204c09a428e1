package sim

import (
	"slices"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// Kind is the form in which a script is written.
type Kind string

// The kinds of case. One of KindSpec is no script: it stands for a spec that cannot be replayed.
const (
	KindTest         Kind = "test"
	KindScenario     Kind = "scenario"
	KindTaskScenario Kind = "task_scenario"
	KindSpec         Kind = "spec"
)

// Case is one script, ready to run against any Suite.
type Case struct {
	Kind Kind
	Name string
	// Skill is the skill that it runs against, if any.
	Skill string

	origin spec.Origin
	events []event
	// outside is the record that Read decoded, which checking the spec has not seen.
	outside any
	doc     *jsondoc.Document // nil for a script built in code
	broken  []Failure         // why it cannot start
}

// Broken reports whether the case has faults of its own, and so fails against any spec.
func (c Case) Broken() bool { return len(c.broken) > 0 }

// An event is a pointer to a spec.Event, a spec.ScenarioStep or a spec.TaskStep.
type event interface{ Node() *jsondoc.Node }

// A form is one Kind of script: how it is read, and what plays it.
type form struct {
	kind Kind
	// stops is set if the first failure ends a script.
	stops bool
	// firstOnly is set if a script goes on, but only its first failing event is reported, as the rest follow from it.
	firstOnly bool
	embedded  func(*spec.Agent) []Case
	read      func(script *jsondoc.Node) (Case, spec.Faults)
	readOne   func(event *jsondoc.Node) (event, spec.Faults)
	// start returns a fresh player, and the outcome of setting it up.
	start func(s *Suite, skill string) (player, outcome, error)
}

// forms is in the order in which a spec's own scripts run.
var forms = []*form{&testForm, &scenarioForm, &taskForm}

func formOf(kind Kind) *form {
	if i := slices.IndexFunc(forms, func(f *form) bool { return f.kind == kind }); i >= 0 {
		return forms[i]
	}
	return nil
}

// Read makes a case of a script that stands outside any spec. One with "script" is a test,
// one whose steps have "event" a task scenario, and any other a scenario. A script with
// faults, an unknown field among them, gives a case that fails with those.
func Read(doc *jsondoc.Document) Case {
	c, faults := formOf(kindOf(doc.Root)).read(doc.Root)
	c.doc, c.broken = doc, faulted(doc, faults)
	return c
}

func kindOf(script *jsondoc.Node) Kind {
	hasEvent := func(step *jsondoc.Node) bool { return step.Member("event") != nil }
	switch steps := script.Member("steps"); {
	case script.Member("script") != nil:
		return KindTest
	case steps != nil && slices.ContainsFunc(steps.Children, hasEvent):
		return KindTaskScenario
	}
	return KindScenario
}

// readAs adapts a maker of cases to form.read.
func readAs[Script any](toCase func(*Script) Case) func(*jsondoc.Node) (Case, spec.Faults) {
	return func(node *jsondoc.Node) (Case, spec.Faults) {
		script, faults := spec.Decode[Script](node)
		c := toCase(script)
		c.outside = script
		return c, faults
	}
}

func casesOf[Script any](scripts []Script, toCase func(*Script) Case) []Case {
	cases := make([]Case, len(scripts))
	for i := range scripts {
		cases[i] = toCase(&scripts[i])
	}
	return cases
}

func eventsOf[Record any, Pointer interface {
	*Record
	event
}](records []Record) []event {
	events := make([]event, len(records))
	for i := range records {
		events[i] = Pointer(&records[i])
	}
	return events
}

// position is where a node of the script stands, or zero if it has no text.
func (c Case) position(node *jsondoc.Node) jsondoc.Position {
	if c.doc == nil || node == nil {
		return jsondoc.Position{}
	}
	offset, _ := node.Span()
	return c.doc.PositionAt(offset)
}
