package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/cmd/internal/findings"
	"github.com/adk/adk/pkg/prove"
	"github.com/adk/adk/pkg/spec"
)

var proveCommand = &filter.Command{
	Name:    "prove",
	Summary: "try every call that a spec allows, against any model and any caller",
	Description: "Prints a report for each spec. A finding has its place and a shortest scenario that leads to it.\n" +
		"Exits 1 on an error, and otherwise 3 if the search was not exhaustive.",
	Operands: "[SPEC...]",
	Examples: []string{
		"adk-sim prove --format text agent.json",
		`adk-sim prove agent.json --never charge_card --unless '{"is_true":"verified"}'`,
		"adk-sim prove agent.json --exit-zero --jq '.findings[].scenario | values' | adk-sim agent.json --scripts -",
		"adk-sim prove --strict --format sarif agents/*.json > proofs.sarif",
	},
	Flags: slices.Concat([]cli.Flag{
		&cli.StringSliceFlag{Name: "never", Usage: "prove that `TOOL` is never admitted, unless the guard of the matching --unless holds; may be repeated"},
		&cli.StringSliceFlag{Name: "unless", Usage: "a `GUARD`, as JSON or a file"},
	}, findings.Flags("property", "properties"), budgetFlags()),
	Formats: []filter.Format{filter.Lines("text", printProof), filter.Lines("github", annotateProof), filter.Whole("sarif", writeProofSARIF)},
	Action:  proveSpecs,
}

// proof is a report, with the file that its lines refer to.
type proof struct {
	*prove.Report
	file string
}

func proveSpecs(run *filter.Run) error {
	strict := run.Bool("strict")
	limits, err := readBudget(run)
	if err != nil {
		return err
	}
	never, err := invariants(run)
	if err != nil {
		return err
	}
	ignore, err := findings.Ignored(run, "adk-sim", prove.Ignorable)
	if err != nil {
		return err
	}
	return run.EachSpec(run.Operands, func(in *filter.Input, out *filter.Out) error {
		if in.Syntax != nil {
			return in.Syntax
		}
		ctx, options, cancel := limits.start(in)
		defer cancel()
		options.Never, options.Ignore = never, ignore
		report, err := prove.Spec(ctx, in.Doc, options)
		if err != nil {
			return filter.Problemf("%w", err)
		}
		if report.Errors() > 0 || strict && len(report.Findings) > 0 {
			out.Fail()
		}
		report.Source = in.Source
		out.Print(proof{report, in.Path})
		return unfinished(report.Reason)
	})
}

// unfinished is the error, for exit status 3, of a search that has a reason not to be exhaustive.
func unfinished(reason string) error {
	if reason == "" {
		return nil
	}
	return fmt.Errorf("not exhaustive: %s", reason)
}

func invariants(run *filter.Run) ([]spec.Invariant, error) {
	tools, guards := run.StringSlice("never"), run.StringSlice("unless")
	if len(tools) != len(guards) {
		return nil, filter.Usagef("each --never needs its own --unless")
	}
	never := make([]spec.Invariant, len(tools))
	for i, operand := range guards {
		guard, err := readGuard(run, operand)
		if err != nil {
			return nil, filter.Usagef("--unless: %w", err)
		}
		never[i] = spec.Invariant{Tool: tools[i], Unless: *guard}
	}
	return never, nil
}

func readGuard(run *filter.Run, operand string) (*spec.Guard, error) {
	if operand == filter.Stdin {
		return nil, errors.New("a guard is inline JSON or a file")
	}
	values, err := run.Batch("GUARD", operand)
	if err != nil {
		return nil, err
	}
	if len(values) > 1 {
		return nil, errors.New(`give one guard; "all" and "any" join several`)
	}
	guard, faults := spec.Decode[spec.Guard](values[0].Doc.Root)
	if len(faults) > 0 {
		return nil, errors.New(strings.TrimSpace(faults[0].String()))
	}
	return guard, nil
}

func budgetFlags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "max-states", Value: prove.DefaultMaxStates, Usage: "stop searching a spec after `N` states"},
		&cli.DurationFlag{Name: "timeout", Value: time.Minute, Usage: "stop searching a spec after `DURATION`, such as 30s or 5m; 0 for no limit"},
	}
}

// budget is what each spec's search may spend.
type budget struct {
	run     *filter.Run
	states  int
	timeout time.Duration
}

func readBudget(run *filter.Run) (budget, error) {
	b := budget{run, run.Int("max-states"), run.Duration("timeout")}
	if b.states < 1 {
		return b, filter.Usagef("--max-states must be at least 1")
	}
	if b.timeout < 0 {
		return b, filter.Usagef("--timeout cannot be negative")
	}
	return b, nil
}

func (b budget) start(in *filter.Input) (context.Context, prove.Options, context.CancelFunc) {
	options := prove.Options{MaxStates: b.states, Progress: func(states int) { b.run.Progressf("%s: %d states", in.Source, states) }}
	if b.timeout == 0 {
		return context.Background(), options, func() {}
	}
	ctx, cancel := context.WithTimeout(context.Background(), b.timeout)
	return ctx, options, cancel
}
