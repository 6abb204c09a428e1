package studio

import (
	"fmt"
	"slices"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/sim"
)

type tested struct {
	// Results are in the order by which "trace" counts cases.
	Results []sim.Result `json:"results"`
	// Coverage is nil for a spec with errors, whose one result lists them.
	Coverage *sim.Coverage `json:"coverage,omitempty"`
}

func test(r *request) (any, error) {
	doc, err := r.document()
	if err != nil {
		return nil, err
	}
	suite := sim.Load(doc)
	found := tested{Results: append([]sim.Result{}, suite.Replay()...)}
	if suite.Report().Valid {
		found.Coverage, err = suite.Cover(suite.Cases())
	}
	return found, err
}

type traced struct {
	Result    sim.Result `json:"result"`
	Skill     string     `json:"skill,omitempty"`
	Snapshots []snapshot `json:"snapshots"`
}

type snapshot struct {
	sim.Snapshot
	Guards *engine.Guards `json:"guards,omitempty"`
}

// trace plays the request's script or, without one, one of the spec's own.
func trace(r *request) (any, error) {
	doc, err := r.document()
	if err != nil {
		return nil, err
	}
	suite := sim.Load(doc)
	chosen, err := r.chooseCase(suite)
	if err != nil {
		return nil, err
	}
	found := traced{Skill: chosen.Skill, Snapshots: []snapshot{}}
	found.Result = suite.Trace(chosen, func(now sim.Snapshot) { found.Snapshots = append(found.Snapshots, snapshot{now, now.Guards}) })
	return found, nil
}

func (r *request) chooseCase(suite *sim.Suite) (sim.Case, error) {
	if r.Script != nil {
		script, err := jsondoc.Parse(r.Script)
		if err != nil {
			return sim.Case{}, err
		}
		return sim.Read(script), nil
	}
	cases := suite.Cases()
	named := func(c sim.Case) bool { return c.Name == r.Name }
	if r.Case >= 0 && r.Case < len(cases) && named(cases[r.Case]) {
		return cases[r.Case], nil
	}
	// An edit may have moved it. The number only tells apart scripts of one name.
	if at := slices.IndexFunc(cases, named); at >= 0 {
		return cases[at], nil
	}
	if err := suite.Report().Err(); err != nil {
		return sim.Case{}, err
	}
	return sim.Case{}, fmt.Errorf("the spec has no script named '%s'", r.Name)
}
