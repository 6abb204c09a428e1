package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/conversation"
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

// scripts checks the root's scripts and those of its skills.
func (s *scope) scripts(skills []*scope) {
	if len(s.Tests)+len(s.Scenarios)+len(s.Skills) == 0 {
		return
	}
	bySkill := map[string]vocabulary{"": s.vocabulary()}
	anySkill := vocabulary{"skill": {}, "stage": {}, "tool": {}}
	for _, skill := range skills {
		v := skill.vocabulary()
		bySkill[skill.Name], anySkill["skill"][skill.Name] = v, true
		maps.Copy(anySkill["stage"], v["stage"])
		maps.Copy(anySkill["tool"], v["tool"])
		for i := range skill.Tests {
			skill.test(&skill.Tests[i], v)
		}
	}
	if slices.ContainsFunc(skills, func(skill *scope) bool { return !skill.compiled }) {
		delete(anySkill, "stage")
	}
	against := func(skill string) vocabulary {
		if v, ok := bySkill[skill]; ok {
			return v
		}
		return vocabulary{"skill": anySkill["skill"]}
	}
	for i := range s.Tests {
		s.test(&s.Tests[i], against(s.Tests[i].Skill))
	}
	for i := range s.Scenarios {
		s.scenario(&s.Scenarios[i], against(s.Scenarios[i].Skill))
	}
	if len(skills) > 0 {
		for i := range s.TaskScenarios {
			s.taskScenario(&s.TaskScenarios[i], anySkill)
		}
	}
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
		if step.Event == "expect" {
			a.expectation(step.Origin, len(step.Tasks)+len(step.Operations) == 0 && step.Foreground == nil && !step.NoForeground)
		}
	}
	a.end(scenario.Origin, scenario.Name)
}
