package main

import (
	"strings"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/sim"
	"github.com/adk/adk/pkg/task"
)

// printTasks gives a line to each task, with its latest operation, and to each effect.
func printTasks(p *filter.Printer, status *sim.TaskStatus) {
	latest := map[string]task.Operation{}
	for _, op := range status.Operations { // sorted as strings, so a shorter id is an older one
		if len(op.ID) >= len(latest[op.Owner.Task].ID) {
			latest[op.Owner.Task] = op
		}
	}
	for _, t := range status.Tasks {
		p.Printf("   %s %s %s", t.ID, t.Skill.Name, paintStatus(p, t.Status))
		if t.Flow != nil && len(t.Flow.Active) > 0 && t.Status == task.Running {
			p.Printf("  %s %s", p.Paint(filter.Dim, "active:"), p.Paint(filter.Cyan, strings.Join(t.Flow.Active, ", ")))
		}
		if op, found := latest[t.ID]; found {
			p.Printf("  %s %s %s", p.Paint(filter.Dim, op.ID+":"), op.Tool, paintStatus(p, op.Status))
		}
		p.Printf("\n")
	}
	for _, job := range status.DeferredServices {
		p.Printf("   %s %s of %s\n", p.Paint(filter.Yellow, "deferred:"), job.Operation, job.Task)
	}
	for _, service := range status.ServiceEffects {
		for kind, text := range service.Effect {
			p.Printf("   %s %s\n", p.Paint(filter.Cyan, strings.ToLower(kind)+":"), text)
		}
	}
}

func paintStatus(p *filter.Printer, status task.Status) filter.Painted {
	style := filter.Yellow
	switch status {
	case task.Running, task.Succeeded, task.Completed:
		style = filter.Green
	case task.Failed, task.Unknown:
		style = filter.Red
	default:
	}
	return p.Paint(style, string(status))
}
