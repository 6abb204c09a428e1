// Command adk-check finds the faults in specs, and says how to repair them.
package main

import (
	"encoding/json"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/cmd/internal/findings"
	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/spec"
)

func main() {
	filter.Main(&filter.Command{
		Name:    "adk-check",
		Summary: "find the faults in specs",
		Description: "Prints a report for each spec. Each diagnostic has its rule, its place and, where the repair\n" +
			"is mechanical, a JSON Patch for adk-patch. Exits 1 if a spec has errors.",
		Operands: "[SPEC...]",
		Examples: []string{
			"adk-check --format text agent.json",
			"adk-check --strict --ignore unguided_step agents/*.json",
			"adk-check --jq 'select(.valid | not) | .source' specs.ndjson",
			"adk-check --format sarif agent.json > adk.sarif",
		},
		Flags:   findings.Flags("rule", "rules"),
		Formats: []filter.Format{filter.Lines("text", printText), filter.Lines("github", annotate), filter.Whole("sarif", writeSARIF)},
		Action:  checkSpecs,
		Subcommands: []*filter.Command{{
			Name:     "catalog",
			Summary:  "print the vocabulary of specs, questions and rules",
			Examples: []string{"adk-check catalog --jq '.guards[].example'", "adk-check catalog --format text"},
			Formats:  []filter.Format{filter.Lines("text", printCatalog)},
			Action:   printing(func() any { return check.NewCatalog() }),
		}, {
			Name:     "schema",
			Summary:  "print the JSON Schema of a spec",
			Examples: []string{"adk-check schema > agent.schema.json", "adk-check schema --jq '.definitions.Stage.properties | keys'"},
			Action:   printing(func() any { return json.RawMessage(spec.Schema()) }),
		}},
	})
}

// result is a report, with the file that its lines refer to.
type result struct {
	*check.Report
	file string
}

func checkSpecs(run *filter.Run) error {
	strict := run.Bool("strict")
	ignore, err := findings.Ignored(run, "adk-check", check.Ignorable)
	if err != nil {
		return err
	}
	return run.EachSpec(run.Operands, func(in *filter.Input, out *filter.Out) error {
		var report *check.Report
		if in.Syntax != nil {
			report = check.Syntax(in.Syntax)
		} else {
			report = check.Document(in.Doc, ignore...)
		}
		if !report.Valid || strict && len(report.Diagnostics) > 0 {
			out.Fail()
		}
		// Only what is printed is kept, since SARIF holds every result until the end.
		out.Print(result{&check.Report{Source: in.Source, Valid: report.Valid, Diagnostics: report.Diagnostics}, in.Path})
		return nil
	})
}

func printing(value func() any) func(*filter.Run) error {
	return func(run *filter.Run) error {
		if len(run.Operands) > 0 {
			return filter.Usagef("this command takes no operands")
		}
		run.Print(value())
		return nil
	}
}
