package owner

import (
	"fmt"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/plan"
)

// PrintPlan is a plan's text format.
func PrintPlan(p *filter.Printer, result plan.Plan) {
	for _, q := range result.Questions {
		style := filter.Cyan
		if q.Blocking {
			style = filter.Yellow
		}
		p.Printf("%s %s\n", p.Paint(style, weight(q)), p.Paint(filter.Bold, q.ID))
		for _, line := range body(q) {
			p.Printf("  %s\n", line)
		}
		p.Printf("\n")
	}
	verdict := p.Paint(filter.Red, "not ready")
	if result.Ready {
		verdict = p.Paint(filter.Green, "ready")
	}
	p.Printf("%s: %s (blocking: %d, optional: %d, errors: %d)\n",
		result.Source, verdict, result.Blocking, len(result.Questions)-result.Blocking, result.Errors)
}

func weight(q plan.Question) string {
	if q.Blocking {
		return "[blocking]"
	}
	return "[optional]"
}

func body(q plan.Question) []string {
	lines := []string{q.Ask, q.Why}
	if q.Kind == "text" {
		return lines
	}
	for i, option := range q.Options {
		note := ""
		if option.Value == q.Default {
			note = " (default)"
		} else if option.NeedsValue {
			note = " (needs a value)"
		}
		lines = append(lines, fmt.Sprintf("  %d. %s%s: %s", i+1, option.Value, note, option.Label))
	}
	return lines
}
