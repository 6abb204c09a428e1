package main

import (
	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/gen"
)

var graphCommand = &filter.Command{
	Name:        "graph",
	Summary:     "draw a spec's stages, as JSON and as Mermaid",
	Description: "A spec that loads is drawn even if it has errors. They go to stderr, and the exit status is 1.",
	Operands:    "[SPEC...]",
	Examples: []string{
		"adk-gen graph agent.json --format mermaid > agent.mmd",
		"adk-gen graph agent.json --jq '.nodes[] | select(.commit) | .id'",
	},
	Formats: []filter.Format{
		filter.Lines("text", printGraph),
		filter.Lines("mermaid", func(p *filter.Printer, g *gen.Graph) { p.Block(g.Mermaid) }),
	},
	Action: func(run *filter.Run) error { return run.EachSpec(run.Operands, draw) },
}

func draw(in *filter.Input, out *filter.Out) error {
	if in.Syntax != nil {
		return in.Syntax
	}
	report := check.Document(in.Doc)
	if report.Agent != nil {
		graph := gen.Draw(report.Agent)
		graph.Source = in.Source
		out.Print(graph)
	}
	if err := report.Err(); err != nil {
		return filter.Problemf("the spec has errors: %w", err)
	}
	return nil
}

func printGraph(p *filter.Printer, g *gen.Graph) {
	leaving := map[string][]gen.Edge{}
	for _, edge := range g.Edges {
		leaving[edge.From] = append(leaving[edge.From], edge)
	}
	for _, node := range g.Nodes {
		p.Printf("%s\n", p.Paint(filter.Bold, node.ID))
		if node.Commit != nil {
			p.Printf("  commits %s: %s\n", node.Commit.Tool, node.Commit.When.Text)
		}
		for _, edge := range leaving[node.ID] {
			detail := edge.Kind
			if edge.Label != "" {
				detail += ": " + edge.Label
			}
			p.Printf("  -> %s  %s\n", edge.To, p.Paint(filter.Dim, detail))
		}
	}
}
