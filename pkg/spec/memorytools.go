package spec

// Tools returns the two tools that memory adds, and none for a nil Memory.
func (m *Memory) Tools() []SkillTool {
	if m == nil {
		return nil
	}
	recall := memoryTool(RecallTool, "Looks up what is remembered about the caller.", "query", map[string]any{
		"query":     textParameter("What to look for."),
		"scope":     textParameter("Recent events and commitments, standing facts, or all.", "all", "recent", "persistent"),
		"about":     textParameter("Whom or what the fact concerns."),
		"attribute": textParameter("The kind of fact."),
	})
	manage := memoryTool(ManageTool, "Changes or lists what is remembered. Use it only when the caller asks.", "operation", map[string]any{
		"operation": textParameter("What to do.", "remember", "correct", "forget", "delete", "list"),
		"statement": textParameter("The fact, as one sentence."),
	})
	return []SkillTool{
		{recall, ToolEffect{Kind: "read"}},
		{manage, ToolEffect{Kind: "commit", IdempotencyArgument: "request_id"}},
	}
}

func memoryTool(name, description, required string, properties map[string]any) Tool {
	return Tool{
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
