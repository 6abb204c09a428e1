// adk-gen derives a project, a graph or a conversation from a spec, and prints the examples.
package main

import (
	"errors"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/gen"
)

func main() {
	filter.Main(&filter.Command{
		Name:    "adk-gen",
		Summary: "generate a project, a graph or a conversation from a spec",
		Examples: []string{
			"adk-gen example bike-shop > agent.json",
			"adk-gen project agent.json --lang go --out tools",
			"adk-gen graph agent.json --format mermaid",
			"adk-gen conversation flow.json > agent.json",
		},
		Subcommands: []*filter.Command{projectCommand, graphCommand, conversationCommand, exampleCommand},
	})
}

// refusal gives an error of package gen its exit status.
func refusal(err error) error {
	if errors.Is(err, gen.ErrLimit) {
		return err
	}
	return filter.Problemf("%w", err)
}
