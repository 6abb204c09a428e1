package task

import (
	"slices"
	"strings"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/keys"
	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/spec"
)

// Program is a spec's compiled skills. It is immutable, and safe for concurrent use.
type Program struct {
	skills  map[string]*skill
	catalog []SkillInfo
}

type skill struct {
	*spec.Skill
	program *engine.Program
	tools   map[string]*spec.SkillTool
	info    SkillInfo
	// slotKeys are the keys that memory fills.
	slotKeys map[string]bool
	// learned are the keys that extractors and memory write.
	learned map[string]bool
	// rawResults are the keys that hold nothing but an extractor's whole result.
	rawResults map[string]bool
}

// Compile compiles each skill as engine.Compile does. The program is nil unless all faults are warnings.
func Compile(agent *spec.Agent) (*Program, spec.Faults) {
	p := &Program{skills: make(map[string]*skill, len(agent.Skills)), catalog: []SkillInfo{}}
	var faults spec.Faults
	for i := range agent.Skills {
		source := &agent.Skills[i]
		program, found := engine.Compile(source.Agent())
		faults = append(faults, found...)
		if p.skills[source.Name] != nil {
			faults = append(faults, source.At("name").Fault("duplicate_skill", "there is already a skill '%s'", source.Name))
		}
		p.skills[source.Name] = newSkill(source, program)
		p.catalog = append(p.catalog, p.skills[source.Name].info)
	}
	if faults.Err() != nil {
		return nil, faults
	}
	slices.SortFunc(p.catalog, func(a, b SkillInfo) int { return strings.Compare(a.Key.Name, b.Key.Name) })
	return p, faults
}

func newSkill(source *spec.Skill, program *engine.Program) *skill {
	s := &skill{Skill: source, program: program, tools: map[string]*spec.SkillTool{}}
	s.info = SkillInfo{
		Key: SkillKey{source.Name, source.Version}, Description: source.Description,
		InputSchema: contractSchema(source.Inputs), OutputSchema: contractSchema(source.Outputs), Tools: []ToolInfo{},
	}
	tools := slices.Concat(source.Tools, toolset.OfMemory(source.Memory))
	for i := range tools {
		tool := &tools[i]
		s.tools[tool.Name] = tool
		s.info.Tools = append(s.info.Tools, ToolInfo{tool.Name, tool.Description, tool.Arguments(), ToolEffect{tool.Effect.Kind, tool.Effect.IdempotencyArgument}})
	}
	slices.SortFunc(s.info.Tools, func(a, b ToolInfo) int { return strings.Compare(a.Name, b.Name) })
	s.classifyKeys()
	return s
}

func (s *skill) classifyKeys() {
	s.slotKeys, s.learned, s.rawResults = map[string]bool{}, map[string]bool{}, map[string]bool{}
	if s.Memory != nil {
		for _, slot := range s.Memory.Slots {
			s.slotKeys[slot.To], s.learned[slot.To] = true, true
		}
	}
	for i := range s.Extract {
		for _, rule := range keys.Promotions(&s.Extract[i]) {
			s.learned[rule.Key()] = true
		}
	}
	for i := range s.Extract {
		s.rawResults[s.Extract[i].Name] = !s.learned[s.Extract[i].Name]
	}
}

func (s *skill) hasFlow() bool { return s.Flow != nil || s.Conversation != nil }

func (s *skill) hasServices() bool {
	return s.Memory != nil || len(s.Extract)+len(s.Computed)+len(s.Watch)+len(s.Patterns) > 0
}

// Skill returns the skill of this name, or nil.
func (p *Program) Skill(name string) *spec.Skill {
	if s := p.skills[name]; s != nil {
		return s.Skill
	}
	return nil
}
