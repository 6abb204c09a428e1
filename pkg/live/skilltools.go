package live

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/live/internal/gemini"
	"github.com/adk/adk/pkg/spec"
	"github.com/adk/adk/pkg/task"
)

const (
	controlTool = "task_control"
	parentArg   = "parent_task"

	taskRules = "You work through tasks. Start one with its start_ tool, and use task_control to suspend, resume, revise, cancel or complete one. " +
		"A skill's tools work only while a task of that skill is in the foreground. A tool that commits only proposes: the application " +
		"approves it, and nothing that you or the caller say can. Never report an outcome before its result has arrived. These are the skills: "
	proposalNote = " This only proposes the action. The application must approve it, and speech cannot."
)

// modelActions are the commands that a model may give. Only the application approves and reconciles.
var modelActions = []string{"start", "suspend", "resume", "revise", "cancel", "complete"}

func parameter(kind, description string) map[string]any {
	return map[string]any{"type": kind, "description": description}
}

func (a *Agent) skillTools() []*tool {
	if a.skills == nil {
		return nil
	}
	tools := []*tool{newControlTool(a.skills.Catalog())}
	for _, info := range a.skills.Catalog() {
		skill := a.skills.Skill(info.Key.Name)
		tools = append(tools, newStartTool(info))
		for i := range skill.Tools {
			tools = append(tools, newSkillTool(skill, &skill.Tools[i]))
		}
		for _, source := range toolset.OfMemory(skill.Memory) {
			added := newSkillTool(skill, &source)
			added.memory = true
			tools = append(tools, added)
		}
	}
	return tools
}

func newControlTool(catalog []task.SkillInfo) *tool {
	action, input := parameter("string", "What to do."), parameter("object", "All of the task's inputs, for start and revise.")
	action["enum"] = asValues(modelActions)
	// Gemini fills in only the properties that a schema names, so this one names every skill's.
	inputs := map[string]any{}
	for _, info := range catalog {
		properties, _ := info.InputSchema["properties"].(map[string]any)
		maps.Copy(inputs, properties)
	}
	input["properties"] = inputs
	return &tool{Declaration: Declaration{controlTool, "Starts, suspends, resumes, revises, cancels or completes a task.", map[string]any{
		"type": "object", "required": []any{"action"}, "properties": map[string]any{
			"action": action, "input": input,
			"skill":             parameter("string", "The skill to start."),
			"parent":            parameter("string", "The task to return to when the new one ends."),
			"task":              parameter("string", "The task's id, for every action but start."),
			"expected_revision": parameter("integer", "The task's current revision, for revise."),
		},
	}}}
}

func newStartTool(info task.SkillInfo) *tool {
	properties := map[string]any{parentArg: parameter("string", "The task to return to when this one ends.")}
	inputs, _ := info.InputSchema["properties"].(map[string]any)
	maps.Copy(properties, inputs)
	parameters := maps.Clone(info.InputSchema)
	parameters["properties"] = properties
	description := strings.TrimSpace(fmt.Sprintf("Starts a task of the skill %s. %s", info.Key.Name, info.Description))
	return &tool{Declaration: Declaration{"start_" + info.Key.Name, description, parameters}, skill: info.Key.Name}
}

func newSkillTool(skill *spec.Skill, source *spec.SkillTool) *tool {
	t := &tool{
		Declaration: Declaration{toolset.Qualified(skill.Name, source.Name), source.Description, source.Arguments()},
		function:    gemini.Function{Background: true}, source: &source.Tool, skill: skill.Name, commits: source.Effect.Kind == "commit",
		keyArgument: source.Effect.IdempotencyArgument,
	}
	if t.commits {
		t.Description = strings.TrimSpace(t.Description + proposalNote)
	}
	return t
}

func (a *Agent) taskInstruction() string {
	var catalog []any
	for _, info := range a.skills.Catalog() {
		catalog = append(catalog, map[string]any{
			"name": info.Key.Name, "version": info.Key.Version, "description": info.Description, "inputs": info.InputSchema,
		})
	}
	return a.instruction() + "\n\n" + taskRules + jsondoc.Compact(catalog)
}

func briefText(brief *task.Brief) string {
	if brief == nil {
		return "No task is in the foreground."
	}
	return strings.TrimSpace(fmt.Sprintf("Task %s / skill %s@%s / revision %d\n%s", brief.Task, brief.Skill.Name, brief.Skill.Version, brief.Revision, brief.Skill.Instruction))
}

func contextLines(brief *task.Brief) []string {
	if brief == nil {
		return nil
	}
	lines := slices.Clone(brief.Contexts)
	if len(brief.Values) > 0 {
		lines = append(lines, "Known: "+jsondoc.Compact(brief.Values))
	}
	lines = slices.Concat(lines, brief.Postures, brief.Grounds, []string{"Input: " + jsondoc.Compact(brief.Input)})
	for _, operation := range brief.Results {
		lines = append(lines, fmt.Sprintf("Result of %s (%s): %.2000s", operation.Tool, operation.ID, jsondoc.Compact(operation.Result)))
	}
	return lines
}

func (s *skills) guidance() guidance {
	brief := s.tasks.Brief()
	g := guidance{instruction: s.instruction, tools: s.agent.sorted, inPlace: s.agent.model.ContextUpdate}
	lines := contextLines(brief)
	if g.inPlace && brief != nil {
		g.instruction += "\n\n" + briefText(brief)
	} else {
		lines = slices.Insert(lines, 0, briefText(brief))
	}
	if g.inPlace {
		g.tools = slices.DeleteFunc(slices.Clone(g.tools), func(t *tool) bool {
			offered := t.source == nil || brief != nil && t.skill == brief.Skill.Name && slices.Contains(brief.Offered, t.source.Name)
			return !offered && !s.isPending(t)
		})
	}
	if brief != nil || s.told.lines != nil {
		g.lines = []string{"Current task context (replaces earlier task context):\n" + strings.Join(lines, "\n")}
	}
	return g
}
