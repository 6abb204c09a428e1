package task

import (
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// Brief is what a model should know about the task in the foreground.
type Brief struct {
	Task     string
	Revision uint64
	Skill    *spec.Skill
	Input    map[string]any
	engine.Steering
	// Offered are the tools that are admitted or wait only for their gate, by their names within the skill.
	Offered []string
	// Contexts are the texts of the latest Context effects.
	Contexts []string
	// Values are the extracted, computed and remembered values, by key.
	Values map[string]any
	// Results are this revision's successful operations, oldest first, without those on memory.
	Results []Operation
}

// Reword has later briefs take their postures and grounds from another revision of the program.
func (r *Runtime) Reword(revision *Program) { r.wording = revision }

func (r *Runtime) wordingOf(skill string) *engine.Program {
	if r.wording == nil || r.wording.skills[skill] == nil {
		return nil
	}
	return r.wording.skills[skill].program
}

// Brief describes the foreground task, and is nil if there is none.
func (r *Runtime) Brief() *Brief {
	t := r.foreground
	if t == nil {
		return nil
	}
	brief := &Brief{
		Task: t.id, Revision: t.Revision, Skill: t.skill.Skill, Input: t.Input,
		Steering: t.machine.SteeringAs(r.wordingOf(t.skill.Name)), Contexts: slices.Clone(t.Contexts), Values: t.machine.State(),
	}
	maps.DeleteFunc(brief.Values, func(key string, _ any) bool { return !t.skill.learned[key] && !strings.HasPrefix(key, state.Derived) })
	for _, tool := range t.skill.info.Tools {
		if t.machine.Offers(tool.Name) {
			brief.Offered = append(brief.Offered, tool.Name)
		}
	}
	for _, op := range t.successes {
		brief.Results = append(brief.Results, op.Operation)
	}
	return brief
}
