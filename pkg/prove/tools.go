package prove

import (
	"slices"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/spec"
)

// A tool is one that the model can ask for.
type tool struct {
	// Origin is its declaration, if it has one, and limit the place that lets it succeed only once.
	spec.Origin
	limit spec.Origin
	name  string
	index int
	id    flow.Tool
	// outcomes has the writes of each success that the spec tells apart.
	outcomes []map[string]any
	never    []invariant

	once, ambient, background bool
	// listed is set if some step allows it.
	listed bool
	// indirect is set if the runtime calls it: as a resolver, or to compensate.
	indirect bool
	// unnamed marks the stand-in for the tools that a spec has without declaring them.
	unnamed bool
}

const unnamedTool = "any_other_tool"

// toolNames lists the declared tools and, where the spec leaves some undeclared, those that it mentions.
func (m *model) toolNames() []string {
	var names []string
	for i := range m.agent.Tools {
		names = append(names, m.agent.Tools[i].Name)
	}
	if m.agent.Memory != nil {
		names = append(names, toolset.Recall, toolset.Manage)
	}
	if len(m.agent.Tools) == 0 || len(m.agent.MCP) > 0 {
		names = append(names, m.plan.Symbols.ToolNames...)
		for _, never := range m.never {
			names = append(names, never.Tool)
		}
	}
	if m.agent.Form != spec.Whole && len(m.agent.Tools) == 0 || len(m.agent.MCP) > 0 {
		names = append(names, unnamedTool)
	}
	return names
}

func (m *model) addTools() {
	byName := map[string]*tool{}
	for _, name := range m.toolNames() {
		if byName[name] == nil {
			byName[name] = m.newTool(name)
			m.tools = append(m.tools, byName[name])
		}
	}
	note := func(name string, change func(*tool)) {
		if t := byName[name]; t != nil {
			change(t)
		}
	}
	for i := range m.never {
		note(m.never[i].Tool, func(t *tool) { t.never = append(t.never, m.compileInvariant(&m.never[i])) })
	}
	for _, layer := range slices.Backward(m.plan.Layers) {
		for _, step := range layer.Flow.Steps {
			for i, name := range step.Allow {
				note(name, func(t *tool) { t.listed = true })
				note(name, func(t *tool) { t.placeAt(step.At("allow").Index(i)) })
			}
		}
		for _, name := range layer.Flow.Ambient {
			note(name, func(t *tool) { t.ambient = true })
		}
		for _, constraint := range layer.Flow.Constraints {
			note(constraint.Once, func(t *tool) { t.once, t.limit = true, constraint.Origin })
		}
	}
	for _, name := range indirectTools(m.agent) {
		note(name, func(t *tool) { t.indirect = true })
	}
	for _, t := range m.tools {
		t.id = m.plan.Symbols.Tool(t.name)
	}
}

// placeAt gives a tool that is not declared the place where it is mentioned.
func (t *tool) placeAt(at spec.Origin) {
	if t.Node() == nil {
		t.Origin = at
	}
}

func (m *model) newTool(name string) *tool {
	t := &tool{name: name, index: len(m.tools), outcomes: []map[string]any{nil}}
	declared := m.program.Tool(name)
	if declared == nil {
		t.unnamed = name == unnamedTool
		return t
	}
	t.Origin, t.outcomes[0] = declared.Origin, declared.SetState
	t.background = toolset.InBackground(declared)
	key := declared.SaveResponseAs
	if m.uses.keys[key] == nil {
		return t
	}
	watched := slices.ContainsFunc(m.plan.Watched, func(slot conversation.Watched) bool { return m.keys.Name(slot.Key) == key })
	t.outcomes = nil
	for _, response := range m.valuesOf(key, shape{}, watched) {
		t.outcomes = append(t.outcomes, m.program.Writes(name, response))
	}
	return t
}

func indirectTools(agent *spec.Agent) (names []string) {
	agent.Conversation.EachStage(func(stage *spec.Stage) {
		for i := range stage.Resolve {
			names = append(names, stage.Resolve[i].Tool())
		}
	})
	if agent.Conversation != nil {
		for _, policy := range agent.Conversation.Policies {
			names = append(names, policy.CompensateWith)
		}
	}
	return names
}
