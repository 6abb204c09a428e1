package check

import (
	"maps"
	"slices"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/keys"
	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// A scope is the root spec or one skill: the part within which names refer to each other.
type scope struct {
	*checker
	*spec.Agent
	root  *spec.Agent
	skill *spec.Skill // nil for the root

	written keys.Set
	// declared holds the tools that the scope declares, with those that memory adds.
	declared map[string]bool
	// flows are the flow and the fragments that it uses, as written.
	flows []*spec.Flow
	// toolUses are the places outside scripts that name a tool.
	toolUses []spec.Ref
	reads    []read
	compiled bool
	built    *lookups
}

// agent applies every rule to the root, and then to each skill.
func (c *checker) agent(agent *spec.Agent) *engine.Program {
	root := c.newScope(agent, agent, nil)
	root.skillsBesideRoot()
	program := root.run()
	skills := make([]*scope, len(agent.Skills))
	for i := range agent.Skills {
		skill := &agent.Skills[i]
		skills[i] = c.newScope(agent, skill.Agent(), skill)
		skills[i].skillRules()
		skills[i].run()
	}
	root.scripts(skills)
	root.runtime()
	root.settings()
	return program
}

// run applies the rules that the root and skills share. Their order is that in which
// fixes are taken: a misspelt writer is repaired before its readers are pointed at it.
func (s *scope) run() *engine.Program {
	s.toolDeclarations()
	s.unknownTools()
	program := s.structure()
	s.nothingToRun()
	s.extractors()
	s.memory()
	s.defaults()
	s.unfilledSlots()
	s.unwrittenKeys()
	s.undeclaredKeys()
	s.placeholders()
	s.secrets()
	s.redactions()
	s.merges()
	s.collectedConsent()
	s.computedConsent()
	s.staleResults()
	s.unusedTools()
	s.unguidedSteps()
	return program
}

func (c *checker) newScope(root, agent *spec.Agent, skill *spec.Skill) *scope {
	s := &scope{checker: c, Agent: agent, root: root, skill: skill, declared: make(map[string]bool, len(agent.Tools))}
	if skill != nil {
		s.written = keys.WrittenIn(skill)
	} else {
		s.written = keys.Written(agent)
	}
	for i := range agent.Tools {
		s.declared[agent.Tools[i].Name] = true
	}
	if agent.Memory != nil {
		s.declared[toolset.Recall], s.declared[toolset.Manage] = true, true
	}
	s.flows = flow.Parts(agent)
	for _, part := range []any{s.flows, agent.Conversation, agent.Phases, agent.Settings} {
		spec.Refs(part, func(ref spec.Ref) {
			if ref.Kind == "tool" {
				s.toolUses = append(s.toolUses, ref)
			}
		})
	}
	s.gatherReads()
	return s
}

// report records a fault. advise, which may be nil, runs only if the fault is shown.
func (s *scope) report(fault spec.Fault, advise func() advice) {
	s.findings = append(s.findings, finding{fault, s.skill, advise})
}

func (s *scope) fail(at spec.Origin, rule, format string, args ...any) {
	s.report(at.Fault(rule, format, args...), nil)
}

func (s *scope) warn(at spec.Origin, rule, format string, args ...any) {
	s.report(at.Fault(rule, format, args...).AsWarning(), nil)
}

// atRoot returns a patch that adds to the scope's own object, after wrapping a bare form.
func (s *scope) atRoot(patch ...jsondoc.Op) []jsondoc.Op {
	if s.Form == spec.Whole {
		return patch
	}
	return append(spec.Wrap(s.Node()), patch...)
}

// fieldOf names the member that holds a value, itself or in a list.
func fieldOf(at spec.Origin) string {
	node := at.Node()
	if node.Parent != nil && node.Parent.Kind == jsondoc.Array {
		return node.Parent.Key
	}
	return node.Key
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
