package sim

import (
	"errors"
	"fmt"
	"sync"

	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
	"github.com/adk/adk/pkg/task"
)

// Suite is a checked spec that scripts can run against. It is safe for concurrent use.
type Suite struct {
	doc    *jsondoc.Document
	report *check.Report
	skills map[string]func() (*engine.Program, spec.Faults)
	tasks  func() (*task.Program, spec.Faults)
}

// Load checks and compiles a spec. If it has errors, every script fails against it.
func Load(doc *jsondoc.Document) *Suite {
	s := &Suite{doc: doc, report: check.Document(doc)}
	if !s.report.Valid {
		return s
	}
	s.tasks = sync.OnceValues(func() (*task.Program, spec.Faults) { return task.Compile(s.report.Agent) })
	skills := s.report.Agent.Skills
	s.skills = make(map[string]func() (*engine.Program, spec.Faults), len(skills))
	for i := range skills {
		s.skills[skills[i].Name] = sync.OnceValues(func() (*engine.Program, spec.Faults) { return engine.Compile(skills[i].Agent()) })
	}
	return s
}

// Report returns what checking the spec found.
func (s *Suite) Report() *check.Report { return s.report }

// Cases returns the spec's own scripts: its tests, its skills' tests, named "skill/test",
// its scenarios and its task scenarios. A spec with errors has one case instead, of
// KindSpec, which fails with those errors.
func (s *Suite) Cases() []Case {
	agent := s.report.Agent
	if !s.report.Valid {
		invalid := Case{Kind: KindSpec, broken: diagnosed(s.report.Errors())}
		if agent != nil {
			invalid.Name = agent.Name
		}
		return []Case{invalid}
	}
	var cases []Case
	for _, f := range forms {
		cases = append(cases, f.embedded(agent)...)
	}
	for i := range cases {
		cases[i].doc = s.doc
	}
	return cases
}

// Replay runs the spec's own scripts. A spec with none gives no results.
func (s *Suite) Replay() []Result {
	cases := s.Cases()
	results := make([]Result, len(cases))
	for i, c := range cases {
		results[i] = s.Run(c)
	}
	return results
}

// Warnings returns what checking would say of a case from Read, had it stood in the spec:
// that it names a tool or stage which the spec lacks, or asserts nothing. Either may be why it passes.
func (s *Suite) Warnings(c Case) []check.Diagnostic {
	if c.outside == nil || c.Broken() {
		return nil
	}
	return s.report.Script(c.doc, c.outside)
}

// program returns what a script that names this skill, or none, runs against.
func (s *Suite) program(skill string) (*engine.Program, error) {
	agent := s.report.Agent
	if skill == "" {
		// Against the empty flow of such a root, every tool would be admitted and nothing tested.
		if len(agent.Skills) > 0 && agent.Flow == nil && agent.Conversation == nil {
			return nil, errors.New(`this spec's flows are in its skills, so the script must name one with "skill"`)
		}
		return s.report.Program, nil
	}
	compile := s.skills[skill]
	if compile == nil {
		return nil, fmt.Errorf("the spec has no skill '%s'", skill)
	}
	program, faults := compile()
	return program, faults.Err()
}
