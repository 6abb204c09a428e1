package sim

import (
	"fmt"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/coverage"
	"github.com/adk/adk/pkg/internal/probe"
	"github.com/adk/adk/pkg/spec"
)

// Coverage says how much of a spec some scripts exercise.
type Coverage struct {
	// Source names the input. It is left for the caller to set.
	Source  string `json:"source,omitempty"`
	Covered int    `json:"covered"`
	Total   int    `json:"total"`
	// Missed is never nil.
	Missed []Gap `json:"missed"`
	// Failed names the scripts that do not pass. They count for nothing.
	Failed []string `json:"failed,omitempty"`
}

// Gap is a part of a spec that no script exercises.
type Gap struct {
	// Kind is stage, transition, digression, escalation, gate_refusing or gate_admitting.
	Kind string `json:"kind"`
	// Path is a JSON pointer. Line and Column start at 1, and a column counts code points.
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// Name is that of the stage, digression or tool, or "from -> to".
	Name  string `json:"name"`
	Skill string `json:"skill,omitempty"`
}

// Percent is 100 for a spec that has nothing to cover.
func (c *Coverage) Percent() float64 {
	if c.Total == 0 {
		return 100
	}
	return 100 * float64(c.Covered) / float64(c.Total)
}

// A part is a target of the spec's own flow, or of a skill's.
type part struct {
	skill  string
	target int
}

// Cover replays cases and sees what they exercise. The error says that the spec is not valid.
func (s *Suite) Cover(cases []Case) (*Coverage, error) {
	if err := s.report.Err(); err != nil {
		return nil, fmt.Errorf("the spec has errors: %w", err)
	}
	skills, maps := []string{""}, map[string]*coverage.Map{"": coverage.New(probe.Program(s.report.Program).Plan())}
	for i := range s.report.Agent.Skills {
		name := s.report.Agent.Skills[i].Name
		program, err := s.program(name)
		if err != nil {
			return nil, err
		}
		skills, maps[name] = append(skills, name), coverage.New(probe.Program(program).Plan())
	}
	result, seen := &Coverage{Missed: []Gap{}}, map[part]bool{}
	for _, c := range cases {
		m := meter{maps: maps, seen: map[part]bool{}}
		if !s.observe(c, func(now moment) { m.look(&c, now) }).Passed {
			result.Failed = append(result.Failed, c.Name)
			continue
		}
		for p := range m.seen {
			seen[p] = true
		}
	}
	for _, skill := range skills {
		for i, target := range maps[skill].Targets {
			if result.Total++; !seen[part{skill, i}] {
				at := s.doc.Locate(target.Pointer())
				result.Missed = append(result.Missed, Gap{target.Kind, target.Pointer(), at.Line, at.Column, target.Name, skill})
			}
		}
	}
	result.Covered = result.Total - len(result.Missed)
	return result, nil
}

// A meter gathers what one script exercises.
type meter struct {
	maps map[string]*coverage.Map // by skill
	seen map[part]bool
}

// look notes where a script stands, and which gates its next event puts to the test.
func (m *meter) look(c *Case, now moment) {
	var next event
	if now.count < len(c.events) {
		next = c.events[now.count]
	}
	switch p := now.player.(type) {
	case *testPlayer:
		m.measure(c.Skill, p.machine, toolsAsked(next))
	case *scenarioPlayer:
		m.measure(c.Skill, p.machine, toolsAsked(next))
	case *taskPlayer:
		step, _ := next.(*spec.TaskStep)
		for _, task := range p.runtime.Tasks() {
			machine := p.runtime.Machine(task.ID)
			m.measure(task.Skill.Name, machine, toolInvoked(step, task.ID, machine))
		}
	}
}

func (m *meter) measure(skill string, machine *engine.Machine, asked []string) {
	note := func(target int) { m.seen[part{skill, target}] = true }
	m.maps[skill].Standing(probe.Machine(machine), note)
	for _, tool := range asked {
		m.maps[skill].Asked(probe.Machine(machine), tool, note)
	}
}

// toolsAsked returns the tools whose admission an event depends on. A scenario's tool_ok passes no gate.
func toolsAsked(e event) []string {
	switch e := e.(type) {
	case *spec.Event:
		if e.Expect != nil {
			return append(append([]string{}, e.Expect.Allowed...), e.Expect.Blocked...)
		}
		return []string{e.Tool}
	case *spec.ScenarioStep:
		return []string{e.ExpectAllowed, e.ExpectDenied}
	}
	return nil
}

// toolInvoked leaves out a call that is refused for some reason other than the flow.
func toolInvoked(step *spec.TaskStep, task string, machine *engine.Machine) []string {
	if step == nil || step.Command == nil || step.Command.Action != "invoke" || step.Command.Task != task ||
		machine.Admits(step.Command.Tool) != (step.ExpectedError == nil) {
		return nil
	}
	return []string{step.Command.Tool}
}
