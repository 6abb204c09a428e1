package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/prove"
	"github.com/adk/adk/pkg/sim"
	"github.com/adk/adk/pkg/spec"
)

var coverCommand = &filter.Command{
	Name:    "cover",
	Summary: "show what a spec's scripts leave unexercised, or write scenarios for it",
	Description: "Counts stages, transitions, digressions, escalations, and each gate both refusing and admitting.\n" +
		"A script that fails counts for nothing, and makes the exit status 1.",
	Operands: "[SPEC...]",
	Examples: []string{
		"adk-sim cover --format text agent.json",
		"adk-sim cover --min 90 agents/*.json",
		"adk-sim cover --fill agent.json > more.ndjson",
		"adk-sim cover agent.json --scripts more.ndjson",
	},
	Flags: slices.Concat([]cli.Flag{
		&cli.Float64Flag{Name: "min", Usage: "exit 1 if less than `PERCENT` is covered"},
		&cli.StringSliceFlag{Name: "scripts", Usage: "count the scripts in `FILE` too, beside those of one spec; may be repeated"},
		filter.Switch("fill", "print scenarios that cover the gaps instead, ready for --scripts"),
	}, budgetFlags()),
	Formats: []filter.Format{filter.Lines("text", printCoverage), filter.Lines("github", annotateCoverage)},
	Action:  coverSpecs,
}

// covered is a coverage, with the file that its lines refer to.
type covered struct {
	*sim.Coverage
	file string
}

func coverSpecs(run *filter.Run) error {
	least, fill := run.Float64("min"), run.Bool("fill")
	if !(least >= 0 && least <= 100) {
		return filter.Usagef("--min is a percentage, from 0 to 100")
	}
	limits, err := readBudget(run)
	if err != nil {
		return err
	}
	extra, err := extraScripts(run)
	if err != nil {
		return err
	}
	return run.EachSpec(run.Operands, func(in *filter.Input, out *filter.Out) error {
		if in.Syntax != nil {
			return in.Syntax
		}
		suite := sim.Load(in.Doc)
		coverage, err := suite.Cover(slices.Concat(suite.Cases(), extra))
		if err != nil {
			return filter.Problemf("%w", err)
		}
		if coverage.Source = in.Source; fill {
			err = printFilling(limits, in, out, coverage.Missed)
		} else {
			out.Print(covered{coverage, in.Path})
		}
		for _, name := range coverage.Failed {
			out.Report(filter.Problemf("the script %q fails, so it covers nothing", name))
		}
		if coverage.Percent() < least {
			out.Report(filter.Problemf("%s is covered, and --min asks for %v%%", percent(coverage), least))
		}
		return err
	})
}

func extraScripts(run *filter.Run) (cases []sim.Case, err error) {
	files := run.StringSlice("scripts")
	if len(files) == 0 {
		return nil, nil
	}
	path, err := specOperand(run.Operands, "--scripts")
	if err != nil {
		return nil, err
	}
	if path == filter.Stdin && slices.Contains(files, filter.Stdin) {
		return nil, filter.Usagef("SPEC and --scripts cannot both come from stdin")
	}
	for _, file := range files {
		for in, err := range run.Events(file) {
			if err != nil {
				return nil, err
			}
			for script := range entries(in.Doc) {
				cases = append(cases, sim.Read(script))
			}
		}
	}
	return cases, nil
}

func printFilling(limits budget, in *filter.Input, out *filter.Out, gaps []sim.Gap) error {
	ctx, options, cancel := limits.start(in)
	defer cancel()
	filling, err := prove.Fill(ctx, in.Doc, gaps, options)
	if err != nil {
		return filter.Problemf("%w", err)
	}
	for _, scenario := range filling.Scenarios {
		out.Print(spec.Encode(scenario))
	}
	for _, gap := range filling.Left {
		out.Notef("adk-sim: %s:%d:%d: found no scenario for %s", in.Path, gap.Line, gap.Column, describeGap(gap))
	}
	return unfinished(filling.Reason)
}

// percent rounds down, so that only all of it is 100%.
func percent(c *sim.Coverage) string { return fmt.Sprint(math.Floor(c.Percent()*10)/10, "%") }

func describeGap(gap sim.Gap) string {
	text := fmt.Sprintf("the %s '%s'", gap.Kind, gap.Name)
	if verb, isGate := strings.CutPrefix(gap.Kind, "gate_"); isGate {
		text = fmt.Sprintf("the gate %s '%s'", verb, gap.Name)
	} else if gap.Kind == "escalation" {
		text = fmt.Sprintf("the escalation of '%s'", gap.Name)
	}
	if gap.Skill != "" {
		text += fmt.Sprintf(" in the skill '%s'", gap.Skill)
	}
	return text
}

func printCoverage(p *filter.Printer, c covered) {
	for _, gap := range c.Missed {
		p.Printf("%s no script exercises %s\n", p.Paint(filter.Bold, fmt.Sprintf("%s:%d:%d:", c.file, gap.Line, gap.Column)), describeGap(gap))
	}
	if c.Total == 0 {
		p.Printf("%s: there is no stage or gate to cover\n", c.Source)
		return
	}
	p.Printf("%s: %d of %d covered (%s)\n", c.Source, c.Covered, c.Total, percent(c.Coverage))
}

func annotateCoverage(p *filter.Printer, c covered) {
	for _, gap := range c.Missed {
		p.Annotate(filter.Annotation{
			Level: "notice", File: c.file, Title: gap.Kind, Line: gap.Line, Column: gap.Column, Message: "no script exercises " + describeGap(gap),
		})
	}
}
