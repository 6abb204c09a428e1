package prove

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/sim"
	"github.com/adk/adk/pkg/spec"
)

// DefaultMaxStates keeps a search within about a gigabyte.
const DefaultMaxStates = 500_000

// Options adjust a search. The zero value is ready to use.
type Options struct {
	// Never adds invariants to those of the spec's "$adk".
	Never []spec.Invariant
	// Ignore adds to the properties whose warnings the spec's "$adk" leaves out. Errors never are.
	Ignore []string
	// MaxStates stops the search. Zero means DefaultMaxStates.
	MaxStates int
	// Progress, if set, is called now and then with the number of states so far.
	Progress func(states int)

	unreduced bool
}

// Spec proves a spec, a bare flow or a bare conversation, and each skill on its own. When ctx ends
// it stops, and reports what it has. The error says that the spec or an invariant is not valid.
func Spec(ctx context.Context, doc *jsondoc.Document, options Options) (*Report, error) {
	p, err := newProof(ctx, doc, options)
	if err != nil {
		return nil, err
	}
	never, ignore := options.Never, options.Ignore
	if settings := p.suite.Report().Agent.Settings; settings != nil {
		never, ignore = slices.Concat(settings.Never, never), slices.Concat(settings.Ignore, ignore)
	}
	if err := assign(never, p.scopes); err != nil {
		return nil, err
	}
	report := &Report{Findings: []Finding{}}
	for _, s := range p.scopes {
		if err := p.prove(s, report); err != nil {
			return nil, err
		}
	}
	report.Findings = slices.DeleteFunc(report.Findings, func(f Finding) bool {
		return f.Severity == check.Warning && slices.Contains(ignore, string(f.Property))
	})
	slices.SortFunc(report.Findings, func(a, b Finding) int {
		return cmp.Or(rank(a.Property)-rank(b.Property), a.Line-b.Line, a.Column-b.Column,
			strings.Compare(a.Message, b.Message), bytes.Compare(a.Scenario, b.Scenario))
	})
	report.States, report.Reason = p.states, p.shortfall()
	report.Exhaustive = report.Reason == ""
	return report, nil
}

// A proof is the searches of one document.
type proof struct {
	budget
	doc    *jsondoc.Document
	suite  *sim.Suite
	scopes []scope
	gaps   []string
}

func newProof(ctx context.Context, doc *jsondoc.Document, options Options) (*proof, error) {
	suite := sim.Load(doc)
	if err := suite.Report().Err(); err != nil {
		return nil, fmt.Errorf("the spec has errors: %w", err)
	}
	p := &proof{
		budget: budget{ctx: ctx, max: cmp.Or(options.MaxStates, DefaultMaxStates), progress: options.Progress},
		doc:    doc, suite: suite, scopes: scopesOf(suite.Report().Agent),
	}
	for i := range p.scopes {
		p.scopes[i].unreduced = options.unreduced
	}
	return p, nil
}

func (p *proof) newSearch(s scope) (*search, error) {
	m, err := newModel(s)
	if err != nil {
		return nil, err
	}
	p.gaps = append(p.gaps, m.gaps...)
	return newSearch(m, &p.budget), nil
}

// prove searches a scope. If it reads keys that nothing accounts for, it does so twice: a call
// must get on without them, and be safe even if the application sets them.
func (p *proof) prove(s scope, report *Report) error {
	told := map[subject]bool{}
	for ; ; s.wary = true {
		search, err := p.newSearch(s)
		if err != nil {
			return err
		}
		j := newJudge(search)
		search.run(j)
		j.judgeProgress()
		for about := range j.found {
			graver := subject{DoubleCommit, about.at, about.name}
			if !told[about] && (about.property != CommitAfterCorrection || j.found[graver] == nil && !told[graver]) {
				told[about] = true
				report.Findings = append(report.Findings, p.finding(j, j.found[about]))
			}
		}
		if s.wary || len(search.strays) == 0 {
			report.Assumed = append(report.Assumed, slices.Concat(search.assumed, search.strays)...)
			return nil
		}
	}
}

func (p *proof) finding(j *judge, w *witness) Finding {
	at := w.at
	if p.doc.Root.Find(at.Pointer()) != at.Node() { // as for an invariant that was given beside the spec
		at = j.agent.Origin
		if tool := j.program.Tool(w.name); tool != nil {
			at = tool.Origin
		}
	}
	position := p.doc.Locate(at.Pointer())
	f := Finding{
		Severity: Rules()[rank(w.property)].Severity, Property: w.property,
		Path: at.Pointer(), Line: position.Line, Column: position.Column, Message: w.message,
	}
	if j.skill != nil {
		f.Message = fmt.Sprintf("in the skill '%s', %s", j.skill.Name, f.Message)
	}
	if w.trail != nil {
		f.Story = j.story(w.trail, w.claims)
		if scenario := j.scenario(p.suite, fmt.Sprintf("%s: %s", w.property, w.name), w.trail, w.claims); scenario != nil {
			f.Scenario = spec.Encode(scenario)
		}
	}
	return f
}

// shortfall says why the searches were not exhaustive, and is empty if they were.
func (p *proof) shortfall() string {
	slices.Sort(p.gaps)
	reasons := slices.Compact(slices.Clone(p.gaps))
	switch {
	case errors.Is(p.spent, errTooManyStates):
		reasons = append(reasons, fmt.Sprintf("the search stopped at its limit of %d states", p.max))
	case errors.Is(p.spent, context.DeadlineExceeded):
		reasons = append(reasons, "the search ran out of time")
	case p.spent != nil:
		reasons = append(reasons, "the search was stopped: "+p.spent.Error())
	}
	return strings.Join(reasons, "; ")
}
