package main

import (
	"strings"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/live"
)

// printEvent shows what a person on the call would want to see. Steering, status and usage are left to JSON.
func printEvent(p *filter.Printer, e live.Event) {
	switch e.Type {
	case live.EventReady:
		p.Printf("%s\n", p.Paint(filter.Dim, "(ready, with the model "+e.Model+")"))
		if e.Session != "" {
			p.Printf("%s\n", p.Paint(filter.Dim, "(resume it with --session "+e.Session+")"))
		}
	case live.EventUser:
		printSpeech(p, filter.Bold, "user:", e.Text)
	case live.EventAgent:
		printSpeech(p, filter.Cyan, "agent:", e.Text)
	case live.EventInterrupted:
		p.Printf("%s\n", p.Paint(filter.Dim, "(interrupted)"))
	case live.EventToolResult:
		if *e.OK {
			p.Printf("  %s %s: %s\n", p.Paint(filter.Green, "ran"), e.Name, jsondoc.Compact(e.Result))
		} else {
			p.Printf("  %s %s: %s\n", p.Paint(filter.Red, "failed"), e.Name, e.Error)
		}
	case live.EventToolRefused:
		p.Printf("  %s %s\n", p.Paint(filter.Yellow, "refused"), e.Reason)
	case live.EventApproval:
		p.Printf("  %s %s %s\n", p.Paint(filter.Yellow, "approve?"), e.Name, jsondoc.Compact(e.Args))
		p.Printf("  {\"command\":{\"action\":\"decide\",\"operation\":\"%s\",\"approve\":true}}\n", e.Operation)
	case live.EventWarning:
		p.Printf("%s %s\n", p.Paint(filter.Yellow, "warning:"), e.Message)
	case live.EventError:
		p.Printf("%s %s\n", p.Paint(filter.Red, "error:"), e.Message)
	case live.EventEnd:
		if len(e.Unsettled) > 0 {
			p.Printf("%s the outcome of %s is not known\n", p.Paint(filter.Yellow, "warning:"), strings.Join(e.Unsettled, ", "))
		}
	}
}

func printSpeech(p *filter.Printer, style filter.Style, speaker, text string) {
	p.Printf("%s %s\n", p.Paint(style, speaker), strings.Join(strings.Fields(text), " "))
}

func printReport(p *filter.Printer, report *live.ToolReport) {
	if report.OK {
		p.Printf("%s %s\n", p.Paint(filter.Green, "ok"), jsondoc.Compact(report.Result))
	} else {
		p.Printf("%s %s\n", p.Paint(filter.Red, "failed"), report.Error)
	}
	p.Printf("state %s\n", jsondoc.Compact(report.State))
}
