package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/cmd/internal/findings"
	"github.com/adk/adk/cmd/internal/sarif"
	"github.com/adk/adk/pkg/prove"
)

func (r proof) annotation(f prove.Finding, message string) filter.Annotation {
	return filter.Annotation{Level: string(f.Severity), File: r.file, Title: string(f.Property), Line: f.Line, Column: f.Column, Message: message}
}

func printProof(p *filter.Printer, r proof) {
	for _, f := range r.Findings {
		findings.Headline(p, r.annotation(f, f.Message))
		for i, line := range f.Story {
			p.Printf("  %s %s\n", p.Paint(filter.Dim, fmt.Sprintf("%2d.", i+1)), line)
		}
	}
	if len(r.Assumed) > 0 {
		p.Printf("%s: taken to be set by the application: %s\n", r.Source, strings.Join(r.Assumed, ", "))
	}
	verdict, extent := p.Paint(filter.Green, "proved"), "all "
	if len(r.Findings) > 0 || !r.Exhaustive {
		verdict = p.Paint(filter.Bold, findings.Tally(r.Errors(), len(r.Findings)-r.Errors()))
	}
	if !r.Exhaustive {
		extent = "not exhaustive, "
	}
	p.Printf("%s: %s (%s%s)\n", r.Source, verdict, extent, findings.Count(r.States, "state"))
}

func withStory(f prove.Finding) string {
	message := f.Message
	for i, line := range f.Story {
		message += fmt.Sprintf("\n%d. %s", i+1, line)
	}
	return message
}

func annotateProof(p *filter.Printer, r proof) {
	for _, f := range r.Findings {
		p.Annotate(r.annotation(f, withStory(f)))
	}
	if !r.Exhaustive {
		p.Annotate(filter.Annotation{Level: "warning", File: r.file, Title: "not exhaustive", Message: r.Reason})
	}
}

func writeProofSARIF(w io.Writer, proofs []proof, errs []error) error {
	log := sarif.Log{Tool: "adk-sim prove", Version: filter.Version(), Failures: errs}
	for _, rule := range prove.Rules() {
		log.Rules = append(log.Rules, sarif.Rule{ID: string(rule.Property), Meaning: rule.Meaning})
	}
	for _, r := range proofs {
		for _, f := range r.Findings {
			found := sarif.Result{
				Rule: string(f.Property), Level: string(f.Severity), Message: withStory(f), File: r.file, Pointer: f.Path, Line: f.Line, Column: f.Column,
			}
			if f.Scenario != nil {
				found.Properties = map[string]any{"scenario": f.Scenario}
			}
			log.Results = append(log.Results, found)
		}
	}
	return log.Write(w)
}
