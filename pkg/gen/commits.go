package gen

import (
	"slices"

	"github.com/adk/adk/pkg/spec"
)

// guardedTool is what a flow's constraints say of one tool.
type guardedTool struct {
	name  string
	at    spec.Origin
	once  bool
	gates []spec.Guard
	// waiters are the steps that are done when the tool has run.
	waiters []int
}

// commits gives each tool with a "once" or a "never_until" a stage that commits it.
// Even where that is a loss, no gate is dropped.
func (s *staging) commits() {
	tools := s.guardedTools()
	s.openSteps(tools)
	listers, leads := map[string][]int{}, map[string][]lead{}
	for i := range s.stages {
		for _, tool := range s.stages[i].Allow {
			listers[tool] = append(listers[tool], i)
		}
		for _, next := range s.stages[i].Next {
			leads[next.To] = append(leads[next.To], lead{i, next.When})
		}
	}
	for _, tool := range tools {
		host := s.host(tool, listers[tool.name])
		if s.stages[host].Commit != nil {
			host = s.twin(host, tool.name, leads[s.stages[host].ID])
		}
		s.stages[host].Commit = &spec.Commit{Tool: tool.name, When: s.gate(tool)}
	}
}

func (s *staging) guardedTools() []*guardedTool {
	var tools []*guardedTool
	byName := map[string]*guardedTool{}
	find := func(name string, at spec.Origin) *guardedTool {
		if byName[name] == nil {
			byName[name] = &guardedTool{name: name, at: at}
			tools = append(tools, byName[name])
		}
		return byName[name]
	}
	for _, constraint := range s.flow.Constraints {
		if gate := constraint.NeverUntil; gate != nil && gate.Until.Kind != "always" {
			tool := find(gate.Tool, constraint.Origin)
			tool.gates = append(tool.gates, gate.Until)
		} else if constraint.Kind == "once" {
			find(constraint.Once, constraint.Origin).once = true
		}
	}
	for i := range s.flow.Steps {
		s.flow.Steps[i].Done.Atoms(func(atom *spec.Guard, negated bool) {
			if tool := byName[atom.CalledOK]; tool != nil && atom.Kind == "called_ok" && !negated && !s.flow.Steps[i].Terminal {
				tool.waiters = append(tool.waiters, i)
			}
		})
	}
	return tools
}

func (s *staging) gate(tool *guardedTool) spec.Guard {
	if !tool.once {
		s.lose(tool.at, "a conversation gates a tool only by committing it, so '%s' will keep its gate but succeed only once", tool.name)
	}
	if tool.gates != nil {
		return allOf(tool.gates)
	}
	s.lose(tool.at, "a conversation limits a tool to one run only by committing it, so '%s' will look confirmed though its gate asks for no consent", tool.name)
	ran := &spec.Guard{Variant: spec.Variant{Kind: "called_ok"}, CalledOK: tool.name}
	return spec.Guard{Variant: spec.Variant{Kind: "not"}, Not: ran}
}

// openSteps spells out "any tool" in the steps that have no list and need a committed tool,
// which runs only where it is listed.
func (s *staging) openSteps(tools []*guardedTool) {
	everything, exact := s.allTools(tools)
	listed := map[string]bool{}
	var unrestricted []int
	for i := range s.flow.Steps {
		for _, tool := range s.stages[i].Allow {
			listed[tool] = true
		}
		if len(s.stages[i].Allow) == 0 && !s.stages[i].Terminal {
			unrestricted = append(unrestricted, i)
		}
	}
	for _, tool := range tools {
		needy := tool.waiters
		if needy == nil && !listed[tool.name] {
			needy, unrestricted = unrestricted, nil
		}
		for _, i := range needy {
			if len(s.stages[i].Allow) > 0 || !s.affords(1, everything) {
				continue
			}
			s.stages[i].Allow = everything
			if !exact {
				s.lose(s.flow.Steps[i].Origin, "'%s' must list its tools to run the committed '%s', so it will allow the declared ones and no others, even beside a stage that allows fewer",
					s.flow.Steps[i].ID, tool.name)
			}
		}
	}
}

// allTools lists the known tools. It is exact if allowing them all is the same as having no list.
func (s *staging) allTools(guarded []*guardedTool) (names []string, exact bool) {
	for i := range s.agent.Tools {
		names = append(names, s.agent.Tools[i].Name)
	}
	for _, tool := range guarded {
		names = append(names, tool.name)
	}
	restricted, sequential := false, true
	for i := range s.flow.Steps {
		step := &s.flow.Steps[i]
		names, restricted = append(names, step.Allow...), restricted || len(step.Allow) > 0
		followsPrevious := func(edge spec.Edge) bool { return edge.Step == s.flow.Steps[i-1].ID }
		if i > 0 && (step.Join == "any" && len(step.After) > 1 || !slices.ContainsFunc(step.After, followsPrevious)) {
			sequential = false
		}
	}
	return distinct(append(names, s.flow.Ambient...)), len(s.agent.MCP) == 0 && (sequential || !restricted)
}

// host picks the stage for a commit: one that lists the tool and, if possible, waits for it.
func (s *staging) host(tool *guardedTool, listers []int) int {
	for _, i := range tool.waiters {
		if _, lists := slices.BinarySearch(listers, i); lists {
			return i
		}
	}
	if listers != nil {
		return listers[len(listers)-1]
	}
	last := len(s.flow.Steps) - 1
	s.lose(tool.at, "no step lists '%s' in allow, and a committed tool runs only where it is listed, so it will run only in '%s'", tool.name, s.stages[last].ID)
	return last
}

// lead is a "next" seen from its target.
type lead struct {
	from int
	when spec.Guard
}

// twin adds a stage that is active exactly when host is, since a stage has only one commit.
func (s *staging) twin(host int, tool string, leads []lead) int {
	like := s.stages[host]
	stage := spec.Stage{ID: like.ID + "_" + tool, After: like.After, Join: like.Join, Done: like.Done, Terminal: like.Terminal}
	if !s.affords(1, stage) {
		return host
	}
	twin := s.add(stage)
	for _, lead := range leads {
		if next := (spec.Next{To: s.stages[twin].ID, When: lead.when}); s.affords(1, next) {
			s.stages[lead.from].Next = append(s.stages[lead.from].Next, next)
		}
	}
	return twin
}
