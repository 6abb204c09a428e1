package prove

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/adk/adk/pkg/internal/coverage"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/sim"
	"github.com/adk/adk/pkg/spec"
)

// Filling is the scenarios that close some gaps in coverage.
type Filling struct {
	// Scenarios all pass.
	Scenarios []*spec.Scenario
	// Left are the gaps that no scenario reaches.
	Left []sim.Gap
	// Reason says why some of those may be reachable after all. It is empty if none is.
	Reason string

	untold bool
}

// Fill searches for scenarios that exercise the gaps that sim.Suite.Cover found in a spec.
// Of the options it uses MaxStates and Progress.
func Fill(ctx context.Context, doc *jsondoc.Document, gaps []sim.Gap, options Options) (*Filling, error) {
	p, err := newProof(ctx, doc, options)
	if err != nil {
		return nil, err
	}
	filling := &Filling{Left: slices.Clone(gaps)}
	for _, s := range p.scopes {
		s.covering, s.wary = true, true // a script can set any key
		search, err := p.newSearch(s)
		if err != nil {
			return nil, err
		}
		if err := newFiller(search, gaps).fill(p.suite, filling); err != nil {
			return nil, err
		}
	}
	if filling.untold {
		p.gaps = append(p.gaps, "some paths need time to pass, or several keys to change at once, which a scenario cannot say")
	}
	if len(filling.Left) > 0 {
		filling.Reason = p.shortfall()
	}
	return filling, nil
}

// A filler observes a search, and keeps the cheapest way to each target that it wants.
type filler struct {
	*search
	targets *coverage.Map
	gaps    map[int]sim.Gap // by target
	found   map[int]*witness
}

func newFiller(s *search, gaps []sim.Gap) *filler {
	f := &filler{search: s, targets: coverage.New(s.plan), gaps: map[int]sim.Gap{}, found: map[int]*witness{}}
	byPlace := map[sim.Gap]sim.Gap{}
	for _, gap := range gaps {
		byPlace[sim.Gap{Kind: gap.Kind, Path: gap.Path, Name: gap.Name, Skill: gap.Skill}] = gap
	}
	for i, target := range f.targets.Targets {
		place := sim.Gap{Kind: target.Kind, Path: target.Pointer(), Name: target.Name}
		if s.skill != nil {
			place.Skill = s.skill.Name
		}
		if gap, wanted := byPlace[place]; wanted {
			f.gaps[i] = gap
		}
	}
	return f
}

// fill takes the longest scenarios first, since they exercise other gaps on their way.
func (f *filler) fill(suite *sim.Suite, filling *Filling) error {
	if len(f.gaps) == 0 {
		return nil
	}
	f.run(f)
	order := slices.SortedFunc(maps.Keys(f.found), func(a, b int) int { return cmp.Or(cmp.Compare(f.found[b].cost, f.found[a].cost), b-a) })
	for _, target := range order {
		gap, w := f.gaps[target], f.found[target]
		if !slices.Contains(filling.Left, gap) {
			continue
		}
		scenario := f.scenario(suite, "cover "+gap.Kind+": "+gap.Name, w.trail, w.claims)
		if scenario == nil {
			filling.untold = true
			continue
		}
		alone, err := suite.Cover([]sim.Case{sim.Scenario(scenario)})
		if err != nil {
			return err
		}
		filling.Scenarios = append(filling.Scenarios, scenario)
		filling.Left = slices.DeleteFunc(filling.Left, func(gap sim.Gap) bool { return !slices.Contains(alone.Missed, gap) })
	}
	return nil
}

func (f *filler) state([]int) { f.targets.Standing(f.scratch.Running, f.seen) }

func (f *filler) tool(t *tool, _ []int, _ bool) { f.targets.Asked(f.scratch.Running, t.name, f.seen) }

func (f *filler) unasked(string) {}

func (f *filler) seen(target int) {
	if _, wanted := f.gaps[target]; !wanted {
		return
	}
	if best := f.found[target]; best == nil || f.here() < best.cost {
		f.found[target] = &witness{cost: f.here(), trail: f.trailHere(), claims: f.claims(&f.targets.Targets[target])}
		f.satisfied = len(f.found) == len(f.gaps)
	}
}

// claims assert that a target is being exercised.
func (f *filler) claims(target *coverage.Target) []spec.ScenarioStep {
	w, open := f.scratch, driving(f.scratch)
	switch target.Kind {
	case coverage.GateRefusing:
		return []spec.ScenarioStep{claimDenied(target.Name)}
	case coverage.GateAdmitting:
		return []spec.ScenarioStep{claimAllowed(target.Name)}
	case coverage.Escalation:
		return append(claimStanding(w), claimValue(f.keys.Name(f.plan.Repairs[target.Step].Escalate), true))
	case coverage.Digression:
		return claimStanding(w)
	}
	id := open.Flow.Steps[target.Step].ID
	if open.Done[target.Step] {
		return []spec.ScenarioStep{claimDone(id)}
	}
	return []spec.ScenarioStep{claimActive(id)}
}
