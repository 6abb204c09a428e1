package toolset

import "github.com/adk/adk/pkg/spec"

// The tools that memory adds.
const (
	Recall = "recall_context"
	Manage = "manage_memory"
)

// IsMemory reports whether name is that of a tool which memory adds.
func IsMemory(name string) bool { return name == Recall || name == Manage }

// OfMemory returns the two tools that a memory section adds, and none for nil.
func OfMemory(section *spec.Memory) []spec.SkillTool {
	if section == nil {
		return nil
	}
	recall := memoryTool(Recall, "Looks up what is remembered about the caller.", "query", map[string]any{
		"query":     textParameter("What to look for."),
		"scope":     textParameter("Recent events and commitments, standing facts, or all.", "all", "recent", "persistent"),
		"about":     textParameter("Whom or what the fact concerns."),
		"attribute": textParameter("The kind of fact."),
	})
	manage := memoryTool(Manage, "Changes or lists what is remembered. Use it only when the caller asks.", "operation", map[string]any{
		"operation": textParameter("What to do.", "remember", "correct", "forget", "delete", "list"),
		"statement": textParameter("The fact, as one sentence."),
	})
	return []spec.SkillTool{
		{Tool: recall, Effect: spec.ToolEffect{Kind: "read"}},
		{Tool: manage, Effect: spec.ToolEffect{Kind: "commit", IdempotencyArgument: "request_id"}},
	}
}

func memoryTool(name, description, required string, properties map[string]any) spec.Tool {
	return spec.Tool{
		Name: name, Description: description, Response: map[string]any{"fixture": true},
		Parameters: map[string]any{"type": "object", "properties": properties, "required": []any{required}},
	}
}

func textParameter(description string, choices ...any) map[string]any {
	schema := map[string]any{"type": "string", "description": description}
	if choices != nil {
		schema["enum"] = choices
	}
	return schema
}
