// Package toolset is what a spec implies about its tools without declaring it:
// the tools that memory adds, the names that the model sees, and which run in the background.
package toolset

import "github.com/adk/adk/pkg/spec"

// Separator joins a skill's name to that of its tool, so neither may contain it.
const Separator = "__"

// Qualified is the name by which the model knows a skill's tool.
func Qualified(skill, tool string) string { return skill + Separator + tool }

// InBackground reports whether the model goes on talking while a tool runs.
func InBackground(tool *spec.Tool) bool { return tool.Background || tool.Scheduling != "" }
