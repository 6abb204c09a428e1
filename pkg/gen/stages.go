package gen

import (
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/spec"
)

// staging turns one flow into stages. A step's guard becomes "done", never "collect", which
// would add corrections that the flow did not have.
type staging struct {
	*conversion
	agent *spec.Agent
	flow  *spec.Flow
	// stages has one entry for each step, and then those that had to be added.
	stages []spec.Stage
	index  map[string]int
	ids    *namer
	before map[string][]string
	// start is the added stage that holds the gates of first steps, if there are any.
	start string
}

func newStaging(c *conversion, agent *spec.Agent, source *spec.Flow) *staging {
	s := &staging{conversion: c, agent: agent, flow: source, index: map[string]int{}, ids: newNamer("_"), before: map[string][]string{}}
	for i := range source.Steps {
		step := &source.Steps[i]
		s.add(spec.Stage{
			ID: step.ID, Say: step.Posture, Ground: step.Ground, Allow: slices.Clone(step.Allow), Done: step.Done, Terminal: step.Terminal,
		})
	}
	return s
}

func (s *staging) add(stage spec.Stage) (index int) {
	stage.ID = s.ids.claim(stage.ID)
	s.index[stage.ID], s.stages = len(s.stages), append(s.stages, stage)
	return len(s.stages) - 1
}

func (s *staging) convert() *spec.Conversation {
	var require []string
	for _, constraint := range s.flow.Constraints {
		switch constraint.Kind {
		case "require":
			require = append(require, constraint.Require...)
		case "before":
			s.before[constraint.Before[1]] = append(s.before[constraint.Before[1]], constraint.Before[0])
		case "reset":
			s.lose(constraint.Origin, "a conversation has no reset, so %s will never reopen", quoted(constraint.Reset.Steps))
		}
	}
	for i := range s.flow.Steps {
		s.connect(&s.flow.Steps[i], i)
		s.restrict(&s.flow.Steps[i], &s.stages[i])
	}
	s.commits()
	return &spec.Conversation{Stages: s.stages, Require: distinct(require)}
}

// connect makes the stage at target eligible exactly when step is.
func (s *staging) connect(step *spec.Step, target int) {
	edges, conditions := step.After, []spec.Guard{}
	anyWillDo := step.Join == "any" && len(edges) > 1
	if step.Gate != nil && step.Gate.Kind != "always" {
		conditions = append(conditions, *step.Gate)
	}
	switch before := distinct(s.before[step.ID]); {
	case anyWillDo:
		s.stages[target].Join = "any"
		for _, id := range before {
			conditions = append(conditions, doneGuard(id))
		}
	case len(edges) > 0 || len(conditions) == 0:
		s.stages[target].After = before
	case len(before) > 0:
		edges, s.stages[target].After = []spec.Edge{{Step: before[0]}}, before[1:]
	default:
		edges = []spec.Edge{{Step: s.startFor(step)}}
	}
	if !anyWillDo {
		// A stage opens when any one next that leads to it holds, so each must ask for all conditions.
		var whens []spec.Guard
		for _, edge := range edges {
			whens = appendGuard(whens, edge.When)
		}
		conditions = append(whens, conditions...)
	}
	if !s.affords(len(edges)-1, conditions) {
		return
	}
	for _, edge := range edges {
		when := []spec.Guard{doneGuard(edge.Step)}
		if anyWillDo {
			when = appendGuard(when, edge.When)
		}
		from := &s.stages[s.index[edge.Step]]
		from.Next = append(from.Next, spec.Next{To: s.stages[target].ID, When: allOf(append(when, conditions...))})
	}
}

// startFor returns a stage that can lead to a first step, and so hold its gate.
func (s *staging) startFor(step *spec.Step) string {
	if s.start == "" {
		always := &spec.Guard{Variant: spec.Variant{Kind: "always"}}
		index := s.add(spec.Stage{ID: "start", Done: always})
		s.start = s.stages[index].ID
	}
	s.lose(step.At("gate"), "a first stage cannot have a gate, so '%s' will wait behind an added stage, '%s', and open no sooner than the first turn",
		step.ID, s.start)
	return s.start
}

// restrict gives the stage the tool list that the step has in effect.
func (s *staging) restrict(step *spec.Step, stage *spec.Stage) {
	if len(step.Allow) > 0 && s.affords(1, s.flow.Ambient) {
		for _, tool := range s.flow.Ambient {
			if s.agent.Memory == nil || !toolset.IsMemory(tool) {
				stage.Allow = append(stage.Allow, tool)
			}
		}
		stage.Allow = distinct(stage.Allow)
	}
	if len(step.Deny) == 0 {
		return
	}
	s.lose(step.At("deny"), "a stage cannot deny tools, so %s may be admitted while '%s' is active", quoted(step.Deny), step.ID)
	denied := setOf(step.Deny)
	if rest := slices.DeleteFunc(slices.Clone(stage.Allow), func(tool string) bool { return denied[tool] }); len(rest) > 0 {
		stage.Allow = rest
	}
}

func doneGuard(id string) spec.Guard {
	return spec.Guard{Variant: spec.Variant{Kind: "done"}, Done: id}
}

func appendGuard(guards []spec.Guard, g *spec.Guard) []spec.Guard {
	if g == nil || g.Kind == "always" {
		return guards
	}
	return append(guards, *g)
}

func allOf(guards []spec.Guard) spec.Guard {
	if len(guards) == 1 {
		return guards[0]
	}
	return spec.Guard{Variant: spec.Variant{Kind: "all"}, All: guards}
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// distinct drops repeats, and keeps the order.
func distinct(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		repeat := seen[name]
		seen[name] = true
		return repeat
	})
}

func quoted(names []string) string { return "'" + strings.Join(names, "', '") + "'" }
