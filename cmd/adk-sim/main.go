// Command adk-sim replays a spec's scripts offline, through the engine that runs live calls.
package main

import (
	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
)

func main() {
	filter.Main(&filter.Command{
		Name:    "adk-sim",
		Summary: "replay tests and scenarios, with no model",
		Description: "Prints a result for each script of each spec, and exits 1 if any fails. A DIR is searched for\n" +
			"agent.json and NAME.spec.json, and for NAME.scenario.json and NAME.LABEL.scenario.json beside them.",
		Operands: "[SPEC|DIR...]",
		Examples: []string{
			"adk-sim --format text agent.json",
			"adk-sim --run 'refund|cancel' agents/",
			"adk-sim agent.json --scripts scripts.ndjson --jq 'select(.passed | not)'",
			"adk-sim --format junit agents/ > report.xml",
		},
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "scripts", Usage: "replay the scripts in `FILE` against one spec, instead of its own; may be repeated"},
			&cli.StringFlag{Name: "run", Usage: "replay only the scripts whose names match `REGEXP`; matching none fails"},
			filter.Switch("allow-empty", "do not fail a spec that has no scripts"),
		},
		Formats: []filter.Format{filter.Lines("text", printResult), filter.Lines("github", annotateResult), filter.Whole("junit", writeJUnit)},
		Action:  replay,
		Subcommands: []*filter.Command{
			traceCommand,
			stepCommand,
			recordCommand,
			proveCommand,
			coverCommand,
		},
	})
}
