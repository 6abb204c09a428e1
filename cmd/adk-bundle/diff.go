package main

import (
	"errors"
	"os"
	"strings"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/bundle"
	"github.com/adk/adk/pkg/jsondoc"
)

func diffCommand() *filter.Command {
	return onStore(filter.Command{
		Name:        "diff",
		Summary:     "print the JSON Patch from one spec to another",
		Description: "Either REF may be a file, or - for stdin. As text, it lists the stages, tools and gates that differ.\n" + references,
		Operands:    "REF REF",
		Examples:    []string{"adk-bundle diff booking:prod agent.json --format text", "adk-bundle diff booking:prod booking:staging --jq length"},
		Formats:     []filter.Format{filter.Lines("text", printChanges)},
	}, diff)
}

func diff(run *filter.Run, store *bundle.Store) error {
	from, fromErr := fetch(run, store, run.Operands[0])
	to, toErr := fetch(run, store, run.Operands[1])
	switch {
	case from == nil || to == nil:
	case run.String("format") == "text":
		run.Print(bundle.Changes(from, to))
	default:
		run.Print(append([]jsondoc.Op{}, jsondoc.Diff(from, to)...))
	}
	return errors.Join(fromErr, toErr)
}

func fetch(run *filter.Run, store *bundle.Store, operand string) (*jsondoc.Document, error) {
	if !isFile(operand) {
		doc, _, err := store.Get(run.Context.Context, operand)
		return doc, err
	}
	in, err := run.One(operand)
	if err != nil {
		return nil, err
	}
	return in.Doc, nil
}

// isFile also takes what can only have been meant as a file, so that a missing one is reported as that.
func isFile(operand string) bool {
	info, err := os.Stat(operand)
	return err == nil && !info.IsDir() || operand == filter.Stdin || strings.ContainsAny(operand, `/\`) ||
		strings.HasSuffix(operand, ".json") && !strings.Contains(operand, ":")
}

func printChanges(p *filter.Printer, changes []bundle.Change) {
	styles := map[string]filter.Style{"added": filter.Green, "removed": filter.Red, "changed": filter.Yellow, "reordered": filter.Yellow}
	for _, change := range changes {
		p.Printf("%s %s %s", p.Paint(styles[change.Action], change.Action), change.Kind, p.Paint(filter.Bold, change.Name))
		if len(change.Fields) > 0 {
			p.Printf(": %s", strings.Join(change.Fields, ", "))
		}
		p.Printf("\n")
		if change.Before != "" {
			p.Printf("  %s\n", p.Paint(filter.Red, "- "+change.Before))
		}
		if change.After != "" {
			p.Printf("  %s\n", p.Paint(filter.Green, "+ "+change.After))
		}
	}
}
