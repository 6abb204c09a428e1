package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/sim"
)

var recordCommand = &filter.Command{
	Name:        "record",
	Summary:     "turn the journal of a call into a scenario that replays it",
	Description: "JOURNAL is what adk-run --journal wrote. A call with skills gives a task scenario.",
	Operands:    "[JOURNAL]",
	Examples: []string{
		"adk-sim record call.ndjson --name 'a caller changes the day' > agent.changed.scenario.json",
		"adk-sim record call.ndjson | adk-sim agent.json --scripts -",
	},
	Flags:  []cli.Flag{&cli.StringFlag{Name: "name", Usage: "call the scenario `NAME`"}},
	Action: record,
}

func record(run *filter.Run) error {
	path := filter.Stdin
	if len(run.Operands) > 1 {
		return filter.Usagef("record takes one journal")
	} else if len(run.Operands) == 1 {
		path = run.Operands[0]
	}
	recording := sim.Recording{Name: cmp.Or(run.String("name"), "recorded call")}
	for in, err := range run.Events(path) {
		if err != nil {
			return err
		}
		if err := recording.Add(in.Doc.Root); err != nil {
			return filter.Problemf("%s: %w", in.Source, err)
		}
	}
	if len(recording.Steps) == 0 {
		return filter.Problemf("%s: the journal holds nothing to replay", path)
	}
	if recording.Cut {
		run.Notef("the call was cut off and resumed, and the scenario ends at the cut")
	}
	if recording.Masked {
		run.Notef("some values are redacted: if a guard compares one, put a made-up value in the place of its mask")
	}
	run.Print(recording)
	return nil
}
