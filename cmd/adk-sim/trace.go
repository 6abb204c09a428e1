package main

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/internal/spelling"
	"github.com/adk/adk/pkg/sim"
)

var snapshotFormats = []filter.Format{filter.Lines("text", printSnapshot)}

var traceCommand = &filter.Command{
	Name:        "trace",
	Summary:     "show the status after each event of one script",
	Description: "NAME is that of a test, a scenario or a task scenario; a skill's own test is SKILL/TEST.\nExits 1 if the script fails.",
	Operands:    "[SPEC] NAME",
	Examples: []string{
		"adk-sim trace agent.json 'happy path' --format text",
		"adk-sim trace agent.json 'happy path' --jq '[.event, .allowed_tools]'",
		"adk-sim trace booking.spec.json happy_path --scripts booking.happy.scenario.json",
	},
	Flags:   []cli.Flag{&cli.StringFlag{Name: "scripts", Usage: "look for the script in `FILE`, instead of in the spec"}},
	Formats: snapshotFormats,
	Action:  trace,
}

var stepCommand = &filter.Command{
	Name:        "step",
	Summary:     "play events from stdin, and show the status after each",
	Description: "Answers each event before it reads the next. Exits 1 if the events, taken as a script, fail.\nFor a spec with skills, the events are the steps of a task scenario, unless --skill names one.",
	Operands:    "SPEC",
	Examples: []string{
		"adk-sim step agent.json --format text",
		`echo '{"set":{"day":"Monday"}} {"user":"Monday"}' | adk-sim step agent.json --jq .active`,
		`echo '"turn" "expect_complete"' | adk-sim step agent.json --scenario`,
	},
	Flags: []cli.Flag{
		filter.Switch("scenario", "read the steps of a scenario, instead of the events of a test"),
		&cli.StringFlag{Name: "skill", Usage: "play against the skill `NAME`"},
	},
	Formats: snapshotFormats,
	Action:  step,
}

// validSuite reads one spec, which must have no errors.
func validSuite(run *filter.Run, path string) (*sim.Suite, error) {
	in, err := run.One(path)
	if err != nil {
		return nil, err
	}
	suite := sim.Load(in.Doc)
	if err := suite.Report().Err(); err != nil {
		return nil, filter.Problemf("%s: %w", in.Source, err)
	}
	return suite, nil
}

func trace(run *filter.Run) error {
	last := len(run.Operands) - 1
	if last < 0 || last == 0 && isFile(run.Operands[0]) {
		return filter.Usagef("give a spec and the name of one of its scripts")
	}
	path, err := specOperand(run.Operands[:last], "trace")
	if err != nil {
		return err
	}
	suite, err := validSuite(run, path)
	if err != nil {
		return err
	}
	cases := slices.Values(suite.Cases())
	if run.IsSet("scripts") {
		cases = casesIn(run, run.String("scripts"))
	}
	c, err := named(cases, run.Operands[last])
	if err != nil {
		return err
	}
	started := false
	result := suite.Trace(c, func(snapshot sim.Snapshot) {
		started = true
		run.Print(snapshot)
	})
	if !result.Passed {
		run.Fail()
	}
	for i := 0; !started && i < len(result.Failures); i++ {
		run.Report(filter.Problemf("%s", result.Failures[i]))
	}
	return nil
}

func casesIn(run *filter.Run, path string) iter.Seq[sim.Case] {
	return func(yield func(sim.Case) bool) {
		for in, err := range run.Events(path) {
			if err != nil {
				run.Report(err)
				continue
			}
			for script := range entries(in.Doc) {
				if !yield(sim.Read(script)) {
					return
				}
			}
		}
	}
}

// named returns the first case that has this name.
func named(cases iter.Seq[sim.Case], name string) (sim.Case, error) {
	const mostListed = 20
	var names []string
	for c := range cases {
		if c.Name == name {
			return c, nil
		}
		names = append(names, c.Name)
	}
	hint := "there are no scripts"
	if meant, ok := spelling.Suggest(name, names); ok {
		hint = fmt.Sprintf("did you mean '%s'?", meant)
	} else if len(names) > mostListed {
		hint = fmt.Sprintf("there are %d, which adk-sim --jq .name lists", len(names))
	} else if len(names) > 0 {
		hint = "there are '" + strings.Join(names, "', '") + "'"
	}
	return sim.Case{}, filter.Problemf("no script is named '%s'; %s", name, hint)
}

func step(run *filter.Run) error {
	path, err := specOperand(run.Operands, "step")
	if err != nil {
		return err
	}
	if path == filter.Stdin {
		return filter.Usagef("name a spec file, as the events come from stdin")
	}
	suite, err := validSuite(run, path)
	if err != nil {
		return err
	}
	kind := sim.KindTest
	if len(suite.Report().Agent.Skills) > 0 && !run.IsSet("skill") {
		kind = sim.KindTaskScenario
	} else if run.Bool("scenario") {
		kind = sim.KindScenario
	}
	stepper, start, err := suite.Step(kind, run.String("skill"))
	if err != nil {
		return filter.Problemf("%s: %w", path, err)
	}
	run.Print(start)
	for in, err := range run.Events(filter.Stdin) {
		if err != nil {
			run.Report(err)
			continue
		}
		for event := range entries(in.Doc) {
			if snapshot, err := stepper.Play(event); err != nil {
				run.Report(filter.Problemf("%s: %w", in.Path, err))
			} else {
				run.Print(snapshot)
			}
		}
	}
	if !stepper.Passed() {
		run.Fail()
	}
	return nil
}
