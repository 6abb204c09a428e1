// adk-patch changes a spec by a JSON Patch, by check's fixes or by a jq program.
package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/cmd/internal/findings"
	"github.com/adk/adk/cmd/internal/rewrite"
	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/patch"
)

func main() {
	filter.Main(&filter.Command{
		Name:     "adk-patch",
		Summary:  "change a spec, keeping its layout",
		Operands: "[SPEC] [OPS]",
		Description: "OPS is a JSON Patch (RFC 6902): inline JSON, a file, or - for stdin.\n" +
			"It applies whole or not at all. The status is 0 if it applied, even if the result has errors.",
		Examples: []string{
			`adk-patch agent.json '{"op":"add","path":"/voice","value":"Kore"}'`,
			`adk-patch agent.json --fix --write`,
			`adk-patch agent.json --edit '.voice = $v' --arg v Kore --write`,
			`adk-check --exit-zero agent.json | scripts/pick-fix | adk-patch agent.json --write`,
		},
		Flags: append([]cli.Flag{
			filter.Switch("fix", "apply adk-check's fixes until none is left"),
			filter.Switch("all", "with --fix, also apply those that could open a gate"),
			&cli.StringFlag{Name: "edit", Usage: "apply the jq program `EXPR`, which yields the new spec"},
		}, rewrite.Flags("{check, spec}")...),
		Formats: []filter.Format{filter.Lines("text", printSaved)},
		Action:  run,
	})
}

// A change returns what a job's spec becomes, and notes for stderr on how.
type change func(rewrite.Job) (doc *jsondoc.Document, notes []string, err error)

func run(run *filter.Run) error {
	fixing, editing := run.Bool("fix"), run.IsSet("edit")
	operand, ops, err := run.SpecAnd("OPS", !fixing && !editing)
	switch {
	case err != nil:
		return err
	case fixing && editing, (fixing || editing) && ops != "":
		return filter.Usagef("give only one of OPS, --fix and --edit")
	case run.Bool("all") && !fixing:
		return filter.Usagef("--all goes with --fix")
	}
	var how change
	switch {
	case fixing:
		how = byFixes(run.Bool("all"))
	case editing:
		how, err = byEdit(run)
	default:
		how, err = byOps(run, ops)
	}
	if err != nil {
		return err
	}
	return rewrite.Each(run, operand, how.apply)
}

func byOps(run *filter.Run, operand string) (change, error) {
	docs, err := rewrite.Batch(run, "OPS", operand)
	if err != nil {
		return nil, err
	}
	ops, refusal := jsondoc.DecodePatch(docs...)
	return func(job rewrite.Job) (*jsondoc.Document, []string, error) {
		if refusal != nil {
			return nil, nil, refusal
		}
		doc, err := job.Doc.Apply(ops)
		return doc, nil, err
	}, nil
}

func byEdit(run *filter.Run) (change, error) {
	edit, err := patch.CompileEdit(run.String("edit"), run.Variables)
	if err != nil {
		return nil, filter.Usagef("--edit: %w", err)
	}
	return func(job rewrite.Job) (*jsondoc.Document, []string, error) {
		ops, err := edit.Patch(job.Doc)
		if err != nil {
			return nil, nil, fmt.Errorf("--edit: %w", err)
		}
		doc, err := job.Doc.Apply(ops)
		return doc, nil, err
	}, nil
}

func byFixes(all bool) change {
	return func(job rewrite.Job) (_ *jsondoc.Document, notes []string, _ error) {
		repair, err := patch.Fix(job.Doc, all)
		if err != nil {
			return nil, nil, err
		}
		for _, d := range repair.Fixed {
			notes = append(notes, fmt.Sprintf("fixed %s at %q: %s", d.Rule, d.Path, d.Fix.Description))
		}
		for _, d := range repair.Report.Diagnostics {
			if d.Fix != nil && d.Fix.Review && !all {
				notes = append(notes, fmt.Sprintf("left for review, %s at %q: %s (--all applies it)", d.Rule, d.Path, d.Fix.Description))
			}
		}
		if remaining := repair.Report.Err(); remaining != nil {
			notes = append(notes, "errors remain: "+remaining.Error())
		}
		return repair.Spec, notes, nil
	}
}

func (c change) apply(job rewrite.Job) error {
	doc, notes, err := c(job)
	if err != nil {
		return refuse(job, err)
	}
	switch {
	case job.File != nil:
		if err := job.Save(doc); err != nil {
			return err
		}
		job.Out.Print(saved{checked(job, doc)})
	case job.Report:
		job.Out.Print(envelope(job, doc))
	default:
		job.Out.Print(filter.Raw(doc.Text))
	}
	for _, note := range notes {
		job.Out.Notef("%s: %s", job.Source, note)
	}
	return nil
}

// saved is the result of --write.
type saved struct {
	Check *check.Report `json:"check"`
}

func printSaved(p *filter.Printer, s saved) {
	for _, d := range s.Check.Diagnostics {
		findings.Diagnostic(p, s.Check.Source, d)
	}
	findings.Verdict(p, s.Check)
}

func refuse(job rewrite.Job, err error) error {
	refusal, refused := errors.AsType[*jsondoc.PatchError](err)
	if !refused {
		refusal = &jsondoc.PatchError{Reason: err.Error()}
	}
	if job.Report {
		job.Out.Print(append(envelope(job, job.Doc), filter.Member{Name: "error", Value: refusal}))
	}
	if refused && !refusal.Limit {
		return filter.Problemf("%w", err)
	}
	return err
}

func envelope(job rewrite.Job, doc *jsondoc.Document) filter.Object {
	members := filter.Object{{Name: "check", Value: checked(job, doc)}}
	if decisions := job.Decisions(); decisions != nil {
		members = append(members, filter.Member{Name: "decisions", Value: decisions.Root.Value()})
	}
	return append(members, filter.Member{Name: "spec", Value: filter.Raw(doc.Text)})
}

func checked(job rewrite.Job, doc *jsondoc.Document) *check.Report {
	report := check.Document(doc)
	report.Source = job.Source
	return report
}
