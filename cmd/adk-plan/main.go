// adk-plan lists the decisions about a spec that belong to its owner.
package main

import (
	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/cmd/internal/owner"
	"github.com/adk/adk/pkg/plan"
)

func main() {
	filter.Main(&filter.Command{
		Name:        "adk-plan",
		Summary:     "list the questions that a spec's owner must answer",
		Description: "A spec is ready when no question blocks and adk-check finds no error. adk-answer takes the answers.",
		Operands:    "[SPEC...]",
		Examples: []string{
			"adk-plan agent.json --format text",
			"adk-plan agent.json --jq '.questions[] | select(.blocking) | .ask'",
			"adk-plan --require-ready agents/*/agent.json",
		},
		Flags:   []cli.Flag{filter.Switch("require-ready", "exit 1 if a spec is not ready"), owner.DecisionsFlag()},
		Formats: []filter.Format{filter.Lines("text", owner.PrintPlan)},
		Action:  run,
	})
}

func run(run *filter.Run) error {
	requireReady, decisions := run.Bool("require-ready"), run.String("decisions")
	if decisions != "" && len(run.Operands) > 1 {
		return owner.ErrManySpecs
	}
	return run.EachSpec(run.Operands, func(in *filter.Input, out *filter.Out) error {
		if in.Syntax != nil {
			return in.Syntax
		}
		decided, err := owner.ReadDecisions(in, decisions)
		if err != nil {
			return err
		}
		result := plan.Make(in.Doc, decided)
		result.Source = in.Source
		if result.Check.Agent == nil {
			out.Notef("%s: no questions, since it does not load: %v", in.Source, result.Check.Err())
		}
		if requireReady && !result.Ready {
			out.Fail()
		}
		out.Print(result)
		return nil
	})
}
