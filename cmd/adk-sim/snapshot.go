package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/sim"
)

func printSnapshot(p *filter.Printer, s sim.Snapshot) {
	p.Printf("%2d %s\n", s.Index, p.Paint(filter.Bold, s.Event))
	if s.Status != nil {
		printStatus(p, s.Status)
	}
	if s.TaskStatus != nil {
		printTasks(p, s.TaskStatus)
	}
	for _, effect := range s.Effects {
		p.Printf("   %s %s\n", p.Paint(filter.Cyan, string(effect.Kind)+":"), effect.Text)
	}
	for _, failure := range s.Failures {
		p.Printf("   %s %s\n", p.Paint(filter.Red, "FAIL"), failure)
	}
}

// printStatus puts on one line the parts of a status that are not empty.
func printStatus(p *filter.Printer, status *engine.Status) {
	var call []string
	switch {
	case status.Terminated:
		call = []string{"ended"}
	case status.Complete:
		call = []string{"complete"}
	}
	p.Printf(" ")
	for _, part := range []struct {
		label string
		style filter.Style
		names []string
	}{
		{"phase", filter.Cyan, strings.Fields(status.Phase)},
		{"digression", filter.Cyan, status.OverlayPath},
		{"active", filter.Cyan, status.Active},
		{"allowed", filter.Green, status.AllowedTools},
		{"blocked", filter.Yellow, slices.Sorted(maps.Keys(status.BlockedTools))},
		{"flow", filter.Green, call},
	} {
		if len(part.names) > 0 {
			p.Printf("  %s %s", p.Paint(filter.Dim, part.label+":"), p.Paint(part.style, strings.Join(part.names, ", ")))
		}
	}
	p.Printf("\n")
}
