package binding

import (
	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/spec"
)

// commits knows the tools whose calls matter: those that a gate guards, that may run only
// once, or that a policy or a skill calls a commit.
type commits struct {
	rootNames map[string]bool
	tools     map[identity]bool
}

func findCommits(agent *spec.Agent) commits {
	c := commits{guardedNames(agent), map[identity]bool{}}
	for i := range agent.Tools {
		c.add(&agent.Tools[i])
	}
	for i := range agent.Skills {
		guarded := guardedNames(agent.Skills[i].Agent())
		for _, tool := range agent.Skills[i].Tools {
			if tool.Effect.Kind == "commit" || guarded[tool.Name] {
				c.tools[identify(&tool.Tool)] = true
			}
		}
	}
	return c
}

// add considers a tool of the root.
func (c commits) add(tool *spec.Tool) {
	if c.rootNames[tool.Name] {
		c.tools[identify(tool)] = true
	}
}

func (c commits) has(tool *spec.Tool) bool { return c.tools[identify(tool)] }

func guardedNames(agent *spec.Agent) map[string]bool {
	names := map[string]bool{}
	layers, _ := conversation.Lower(agent)
	for _, layer := range layers {
		for _, constraint := range layer.Flow.Constraints {
			switch constraint.Kind {
			case "once":
				names[constraint.Once] = true
			case "never_until":
				names[constraint.NeverUntil.Tool] = true
			}
		}
	}
	if agent.Conversation != nil {
		for _, policy := range agent.Conversation.Policies {
			if policy.Kind == "commit" {
				names[policy.Tool], names[policy.CompensateWith] = true, true
			}
		}
	}
	return names
}
