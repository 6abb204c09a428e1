package spec

import (
	"maps"
	"slices"
)

// Skill is one ability of an assistant. Each activation is a task with private state.
type Skill struct {
	Origin       `unsupported:"code,decisions,decide"`
	Name         string                `spec:"name,required" doc:"The skill's name: a letter, then letters, digits and single underscores."`
	Version      string                `spec:"version,required" doc:"A label of your own."`
	Description  string                `spec:"description" doc:"Tells the model when to start the skill."`
	Instruction  string                `spec:"instruction" doc:"What the model is told while a task of this skill is in the foreground."`
	Inputs       map[string]StateField `spec:"inputs" doc:"What a task is started with. One with no default is required."`
	Outputs      map[string]StateField `spec:"outputs" doc:"The state keys that a completed task returns."`
	State        map[string]StateField `spec:"state" doc:"The task's other state keys."`
	Tools        []SkillTool           `spec:"tools" doc:"The skill's tools."`
	Extract      []Extractor           `spec:"extract" doc:"Side models that turn the caller's words into the task's state."`
	Computed     []Computed            `spec:"computed" doc:"Values derived from the task's state."`
	Memory       *Memory               `spec:"memory" doc:"Lets the skill use what is remembered about the caller."`
	Watch        []Watch               `spec:"watch,governs" doc:"Reactions to a change of one state key."`
	Patterns     []Pattern             `spec:"patterns,governs" doc:"Reactions to a condition that lasts."`
	Flow         *Flow                 `spec:"flow,governs" doc:"A graph of steps that decides which tools may run. Use this or conversation."`
	Conversation *Conversation         `spec:"conversation,governs" doc:"Stages and digressions that decide which tools may run. Use this or flow."`
	Tests        []Test                `spec:"tests,governs" doc:"Tests of the skill's flow alone, with no task and no approvals."`
}

// SkillTool is a tool that says whether it changes anything.
type SkillTool struct {
	Tool
	Effect ToolEffect `spec:"effect,required" doc:"Whether the tool only reads, or commits and so needs approval."`
}

// ToolEffect tells a read from a commit.
type ToolEffect struct {
	Origin              `form:"tagged"`
	Kind                string `spec:"kind,required" enum:"read,commit" doc:"A read runs at once. A commit waits for the application's approval."`
	IdempotencyArgument string `spec:"idempotency_argument" in:"commit*" doc:"The string argument that identifies the operation, so that it never runs twice."`
}

// fields is the skill's field table: its state, overlaid by its inputs, plus the outputs with new names.
func (s *Skill) fields() map[string]StateField {
	fields := make(map[string]StateField, len(s.Outputs)+len(s.State)+len(s.Inputs))
	maps.Copy(fields, s.Outputs)
	maps.Copy(fields, s.State)
	maps.Copy(fields, s.Inputs)
	return fields
}

// Agent returns the skill's sections as a spec of their own, which is what one task runs.
// Origins still point into the skill.
func (s *Skill) Agent() *Agent {
	agent := &Agent{
		Origin: s.Origin, Name: s.Name, Version: s.Version, Description: s.Description, Instruction: s.Instruction,
		Modality: "text", State: s.fields(), Extract: s.Extract, Computed: s.Computed, Memory: s.Memory,
		Watch: s.Watch, Patterns: s.Patterns, Flow: s.Flow, Conversation: s.Conversation, Tests: s.Tests,
	}
	for i := range s.Tools {
		tool := s.Tools[i].Tool
		tool.Parameters = s.Tools[i].Arguments()
		agent.Tools = append(agent.Tools, tool)
	}
	return agent
}

// Arguments is the tool's Parameters, with a commit's idempotency argument added as a required string.
func (t *SkillTool) Arguments() any {
	if t.Effect.Kind != "commit" {
		return t.Parameters
	}
	name := t.Effect.IdempotencyArgument
	schema := withDefault(t.Parameters, "type", "object")
	properties := withDefault(schema["properties"], name, nil)
	properties[name] = withDefault(properties[name], "type", "string")
	schema["properties"] = properties
	if required, _ := schema["required"].([]any); !slices.Contains(required, any(name)) {
		schema["required"] = append(slices.Clone(required), name)
	}
	return schema
}

// withDefault copies an object, adding one member unless it is there.
func withDefault(object any, key string, value any) map[string]any {
	copied := map[string]any{key: value}
	members, _ := object.(map[string]any)
	maps.Copy(copied, members)
	return copied
}
