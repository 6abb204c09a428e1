package check

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/keys"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// A vocabulary holds the names that a script may use, by their kind. A kind that is absent is not checked.
type vocabulary map[string]map[string]bool

func (s *scope) vocabulary() vocabulary {
	stages := map[string]bool{}
	layers, _ := conversation.Lower(s.Agent)
	for _, layer := range layers {
		for i := range layer.Flow.Steps {
			stages[layer.Flow.Steps[i].ID] = true
		}
	}
	v := vocabulary{}
	if s.compiled {
		v["stage"] = stages
	}
	if len(s.MCP) == 0 {
		v["tool"] = maps.Clone(s.declared)
		for _, use := range s.toolUses { // an undeclared one has been reported
			v["tool"][use.Name] = true
		}
	}
	return v
}

// vocabularies holds what the scripts of one spec may name.
type vocabularies struct {
	bySkill  map[string]vocabulary // the root's is under ""
	anySkill vocabulary
}

func (s *scope) vocabularies(skills []*scope) vocabularies {
	all := vocabularies{map[string]vocabulary{"": s.vocabulary()}, vocabulary{"skill": {}, "stage": {}, "tool": {}}}
	for _, skill := range skills {
		v := skill.vocabulary()
		all.bySkill[skill.Name], all.anySkill["skill"][skill.Name] = v, true
		maps.Copy(all.anySkill["stage"], v["stage"])
		maps.Copy(all.anySkill["tool"], v["tool"])
		for i := range skill.Extract {
			all.anySkill.addFields(&skill.Extract[i])
		}
	}
	if slices.ContainsFunc(skills, func(skill *scope) bool { return !skill.compiled }) {
		delete(all.anySkill, "stage")
	}
	return all
}

// fieldKind is the kind of the names in an extractor's result.
func fieldKind(extractor string) string { return "field of " + extractor }

func (v vocabulary) addFields(extractor *spec.Extractor) {
	properties := keys.Properties(extractor.Schema)
	if len(properties) == 0 { // any result fits
		return
	}
	kind := fieldKind(extractor.Name)
	if v[kind] == nil {
		v[kind] = map[string]bool{}
	}
	for name := range properties {
		v[kind][name] = true
	}
	for _, rule := range extractor.Promote {
		v[kind][rule.Field] = true
	}
}

func (all vocabularies) of(skill string) vocabulary {
	if v, ok := all.bySkill[skill]; ok {
		return v
	}
	return vocabulary{"skill": all.anySkill["skill"]}
}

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
