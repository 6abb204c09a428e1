package task

import (
	"maps"
	"slices"

	"github.com/adk/adk/pkg/spec"
)

// Catalog describes the skills, sorted by name. Do not modify it.
func (p *Program) Catalog() []SkillInfo { return p.catalog }

// SkillInfo is what an application needs to start a skill and call its tools.
type SkillInfo struct {
	Key          SkillKey       `json:"key"`
	Description  string         `json:"description"`
	InputSchema  map[string]any `json:"input_schema"`
	OutputSchema map[string]any `json:"output_schema"`
	// Tools are sorted by name, and include those that memory adds.
	Tools []ToolInfo `json:"tools"`
}

// SkillKey names one version of a skill.
type SkillKey struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// ToolInfo describes a skill's tool. A commit's Parameters include its idempotency argument.
type ToolInfo struct {
	Name        string     `json:"name"`
	Description string     `json:"description"`
	Parameters  any        `json:"parameters"`
	Effect      ToolEffect `json:"effect"`
}

// ToolEffect says whether a tool is a "read" or a "commit".
type ToolEffect struct {
	Kind                string `json:"kind"`
	IdempotencyArgument string `json:"idempotency_argument,omitempty"`
}

func contractSchema(fields map[string]spec.StateField) map[string]any {
	properties, required := map[string]any{}, []any{}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		field := fields[name]
		property := map[string]any{"type": field.Type, "description": field.Description}
		if field.Default == nil {
			required = append(required, name)
		} else {
			property["default"] = field.Default
		}
		properties[name] = property
	}
	return map[string]any{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}
