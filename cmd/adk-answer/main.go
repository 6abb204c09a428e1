// adk-answer applies the owner's answers to adk-plan's questions.
package main

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/cmd/internal/owner"
	"github.com/adk/adk/cmd/internal/rewrite"
	"github.com/adk/adk/pkg/plan"
)

func main() {
	filter.Main(&filter.Command{
		Name:     "adk-answer",
		Summary:  "apply answers to adk-plan's questions",
		Operands: "[SPEC] [ANSWERS]",
		Description: "ANSWERS is an array of {id, choice?, value?}: inline JSON, a file, or - for stdin.\n" +
			"They are taken all or not at all. --write saves both the spec and its decisions.",
		Examples: []string{
			`adk-answer agent.json '{"id":"name","value":"front-desk"}' --write`,
			`adk-answer agent.json --ask --write`,
			`adk-patch --fix <draft.json | adk-answer --defaults | adk-sim`,
		},
		Flags: append([]cli.Flag{
			filter.Switch("defaults", "then take the default of each optional question"),
			filter.Switch("all", "with --defaults, take those of blocking questions too"),
			filter.Switch("ask", "ask the open questions on the terminal; with --defaults, only the blocking ones"),
			owner.DecisionsFlag(),
		}, rewrite.Flags("{applied, check, decisions, plan, spec}")...),
		Formats: []filter.Format{filter.Lines("text", func(p *filter.Printer, s summary) { owner.PrintPlan(p, s.remaining) })},
		Action:  run,
	})
}

type answerer struct {
	answers       []plan.Answer
	malformed     error
	terminal      *owner.Terminal
	defaults, all bool
	decisions     string
}

func run(run *filter.Run) error {
	a := answerer{defaults: run.Bool("defaults"), all: run.Bool("all"), decisions: run.String("decisions")}
	needed := !a.defaults && !run.Bool("ask")
	operand, answers, err := run.SpecAnd("ANSWERS", needed)
	switch {
	case err != nil:
		return err
	case a.all && !a.defaults:
		return filter.Usagef("--all goes with --defaults")
	case run.Bool("ask"):
		if a.terminal, err = owner.OpenTerminal(); err != nil {
			return err
		}
	}
	if needed || answers != "" || len(run.Operands) == 2 {
		docs, err := rewrite.Batch(run, "ANSWERS", answers)
		if err != nil {
			return err
		}
		a.answers, a.malformed = plan.DecodeAnswers(docs...)
	}
	return rewrite.Each(run, operand, a.answer)
}

func (a *answerer) answer(job rewrite.Job) error {
	file, decided, err := a.openDecisions(job)
	if err != nil {
		return err
	}
	before := plan.Draft{Spec: job.Doc, Decisions: decided}
	after, err := a.complete(job.Source, before)
	if refusal, refused := errors.AsType[*plan.Refusal](err); refused {
		if job.Report {
			job.Out.Print(append(envelope(job, before), filter.Member{Name: "error", Value: refusal}))
		}
		return filter.Problemf("%w", err)
	}
	switch {
	case err != nil:
		return err
	case job.File != nil:
		return save(job, file, after)
	case job.Report:
		job.Out.Print(envelope(job, after))
		return nil
	case len(after.Recorded) > 0:
		job.Out.Notef("%s: warning: these decisions are saved nowhere, and will be asked again without --write or --report: %s",
			job.Source, strings.Join(after.Recorded, ", "))
	}
	job.Out.Print(filter.Raw(after.Spec.Text))
	return nil
}

// openDecisions also returns their file, under --write.
func (a *answerer) openDecisions(job rewrite.Job) (file *filter.File, decided plan.Decisions, err error) {
	if job.File == nil {
		decided, err = owner.ReadDecisions(job.Input, a.decisions)
		return nil, decided, err
	}
	path, err := owner.DecisionsPath(job.Input, a.decisions)
	if err != nil {
		return nil, nil, err
	}
	if file, err = filter.OpenOptional(path); err != nil {
		return nil, nil, err
	}
	decided, err = owner.Merge(file.Input, job.Input)
	return file, decided, err
}

func (a *answerer) complete(source string, draft plan.Draft) (_ plan.Draft, err error) {
	if a.malformed != nil {
		return draft, a.malformed
	}
	if len(a.answers) > 0 || !a.defaults {
		draft, err = draft.Answer(a.answers...)
	}
	if err == nil && a.terminal != nil {
		draft, err = a.terminal.Interview(source, draft, a.defaults)
	}
	if err == nil && a.defaults {
		draft, err = draft.Defaults(a.all)
	}
	return draft, err
}

func save(job rewrite.Job, decisions *filter.File, draft plan.Draft) error {
	var changes []filter.Change
	if len(draft.Applied) > 0 {
		change, err := owner.Record(decisions, draft.Decisions)
		if err != nil {
			return err
		}
		changes = append(changes, change)
	}
	if err := job.Save(draft.Spec, changes...); err != nil {
		return err
	}
	job.Out.Print(summarize(job, draft))
	return nil
}

func envelope(job rewrite.Job, draft plan.Draft) filter.Object {
	return append(summarize(job, draft).Object, filter.Member{Name: "spec", Value: filter.Raw(draft.Spec.Text)})
}

// A summary is an envelope without its spec. As text, it is the plan that remains.
type summary struct {
	filter.Object
	remaining plan.Plan
}

func summarize(job rewrite.Job, draft plan.Draft) summary {
	remaining := plan.Make(draft.Spec, draft.Decisions)
	remaining.Source, remaining.Check.Source = job.Source, job.Source
	return summary{filter.Object{
		{Name: "applied", Value: append([]string{}, draft.Applied...)},
		{Name: "check", Value: remaining.Check},
		{Name: "decisions", Value: draft.Decisions},
		{Name: "plan", Value: remaining},
	}, remaining}
}
