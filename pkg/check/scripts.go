package check

import (
	"strings"
	"sync"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// scripts checks the root's scripts and those of its skills.
func (s *scope) scripts(skills []*scope) {
	s.names = sync.OnceValue(func() vocabularies { return s.vocabularies(skills) })
	for _, skill := range skills {
		for i := range skill.Tests {
			skill.test(&skill.Tests[i], s.names().of(skill.Name))
		}
	}
	for i := range s.Tests {
		s.script(&s.Tests[i])
	}
	for i := range s.Scenarios {
		s.script(&s.Scenarios[i])
	}
	for i := 0; len(skills) > 0 && i < len(s.TaskScenarios); i++ {
		s.script(&s.TaskScenarios[i])
	}
}

func (s *scope) script(script any) {
	switch script := script.(type) {
	case *spec.Test:
		s.test(script, s.names().of(script.Skill))
	case *spec.Scenario:
		s.scenario(script, s.names().of(script.Skill))
	case *spec.TaskScenario:
		s.taskScenario(script, s.names().anySkill)
	}
}

// Script returns the warnings that a script would get if it stood in the spec: a *spec.Test,
// *spec.Scenario or *spec.TaskScenario that was decoded from doc. It is safe for concurrent use.
func (r *Report) Script(doc *jsondoc.Document, script any) []Diagnostic {
	if r.names == nil {
		return nil
	}
	c := &checker{doc: doc, budget: adviceBudget, names: r.names}
	(&scope{checker: c}).script(script)
	if len(c.findings) == 0 {
		return nil
	}
	return c.diagnostics(r.ignored)
}

func (s *scope) scriptNames(script any, v vocabulary) {
	spec.Refs(script, func(ref spec.Ref) {
		known, checked := v[ref.Kind]
		if !checked || known[ref.Name] {
			return
		}
		fault := ref.Fault(ruleScriptUnknownName, "the script names the %s '%s', which the spec does not have", ref.Kind, ref.Name).AsWarning()
		s.report(fault, func() advice { return s.respell(fault.Among(sortedKeys(known)))() })
	})
}

// fixtureFields reports the fields of scripted results that nothing reads, so that the caller goes unheard.
func (s *scope) fixtureFields(step *spec.TaskStep, v vocabulary) {
	for _, extractor := range sortedKeys(step.Extraction) {
		known, checked := v[fieldKind(extractor)]
		fields, _ := step.Extraction[extractor].(map[string]any)
		for _, name := range sortedKeys(fields) {
			if checked && !known[name] {
				at := step.At("extraction").At(extractor).At(name)
				s.report(onKey(at.Fault(ruleScriptUnknownName, "the extractor '%s' has no field '%s', so this writes nothing", extractor, name).AsWarning()), nil)
			}
		}
	}
}

// assertions reports the expectations of a script that are empty or, if it has none, the script.
type assertions struct {
	*scope
	found bool
}

func (a *assertions) expectation(at spec.Origin, empty bool) {
	a.found = true
	if empty {
		a.warn(at, ruleAssertsNothing, "this expectation is empty, so it always passes")
	}
}

func (a *assertions) end(script spec.Origin, name string) {
	if !a.found {
		a.warn(script.At("name"), ruleAssertsNothing, "'%s' has no expectation, so it shows nothing", name)
	}
}

func (s *scope) test(test *spec.Test, v vocabulary) {
	s.scriptNames(test, v)
	a := assertions{scope: s}
	for i := range test.Script {
		event := &test.Script[i]
		if e := event.Expect; e != nil {
			a.expectation(e.Origin, len(e.Done)+len(e.Active)+len(e.Allowed)+len(e.Blocked)+len(e.State) == 0 && e.Complete == nil)
		}
		a.found = a.found || event.Kind == "tool" // a refused call fails the test
	}
	a.end(test.Origin, test.Name)
}

func (s *scope) scenario(scenario *spec.Scenario, v vocabulary) {
	s.scriptNames(scenario, v)
	a := assertions{scope: s}
	for i := range scenario.Steps {
		if step := &scenario.Steps[i]; strings.HasPrefix(step.Kind, "expect_") {
			isList := step.Kind == "expect_active" || step.Kind == "expect_done"
			a.expectation(step.Origin, isList && len(step.ExpectActive)+len(step.ExpectDone) == 0)
		}
	}
	a.end(scenario.Origin, scenario.Name)
}

func (s *scope) taskScenario(scenario *spec.TaskScenario, v vocabulary) {
	a := assertions{scope: s}
	for i := range scenario.Steps {
		step := &scenario.Steps[i]
		if step.ExpectedError != nil { // an unknown name may be its very point
			a.found = true
			continue
		}
		s.scriptNames(step, v)
		s.fixtureFields(step, v)
		if step.Event == "expect" {
			a.expectation(step.Origin, len(step.Tasks)+len(step.Operations) == 0 && step.Foreground == nil && !step.NoForeground)
		}
	}
	a.end(scenario.Origin, scenario.Name)
}
