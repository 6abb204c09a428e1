package main

import (
	"strings"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/examples"
)

var exampleCommand = &filter.Command{
	Name:     "example",
	Summary:  "print a spec from the gallery, or list them",
	Operands: "[NAME]",
	Examples: []string{"adk-gen example --format text", "adk-gen example bike-shop > agent.json"},
	Formats: []filter.Format{filter.Lines("text", func(p *filter.Printer, e examples.Example) {
		p.Printf("%s\n    %s\n", p.Paint(filter.Bold, e.Name), e.Description)
	})},
	Action: example,
}

func example(run *filter.Run) error {
	if len(run.Operands) > 1 {
		return filter.Usagef("give one NAME, or none for the list")
	}
	if len(run.Operands) == 0 {
		for _, entry := range examples.List() {
			run.Print(entry)
		}
		return nil
	}
	if text, found := examples.Get(strings.TrimSuffix(run.Operands[0], ".json")); found {
		run.Print(filter.Raw(text))
		return nil
	}
	var names []string
	for _, entry := range examples.List() {
		names = append(names, entry.Name)
	}
	return filter.Usagef("no example is named '%s'; there are %s", run.Operands[0], strings.Join(names, ", "))
}
