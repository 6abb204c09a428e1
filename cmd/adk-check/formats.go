package main

import (
	"io"
	"slices"
	"strings"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/cmd/internal/findings"
	"github.com/adk/adk/cmd/internal/sarif"
	"github.com/adk/adk/pkg/check"
)

func printText(p *filter.Printer, r result) {
	// A log is read by more people than the spec is.
	secretLines := map[int]bool{}
	for _, d := range r.Diagnostics {
		secretLines[d.Line] = secretLines[d.Line] || d.Rule == "secret_in_header"
	}
	for _, d := range r.Diagnostics {
		findings.Diagnostic(p, r.file, d)
		if !secretLines[d.Line] {
			p.Excerpt(d.Line, d.Column)
		}
		if d.Fix != nil {
			p.Printf(" %s\n", p.Paint(filter.Cyan, describe(d.Fix)))
		}
	}
	findings.Verdict(p, r.Report)
}

func describe(fix *check.Fix) string {
	if fix.Review {
		return "fix, after review: " + fix.Description
	}
	return "fix: " + fix.Description
}

func withFix(d check.Diagnostic) string {
	if d.Fix == nil {
		return d.Message
	}
	return d.Message + "\n" + describe(d.Fix)
}

func annotate(p *filter.Printer, r result) {
	for _, d := range r.Diagnostics {
		p.Annotate(filter.Annotation{Level: string(d.Severity), File: r.file, Title: d.Rule, Line: d.Line, Column: d.Column, Message: withFix(d)})
	}
}

func writeSARIF(w io.Writer, results []result, errs []error) error {
	log := sarif.Log{Tool: "adk-check", Version: filter.Version(), Failures: errs}
	for _, rule := range check.NewCatalog().Rules {
		log.Rules = append(log.Rules, sarif.Rule{ID: rule.Name, Meaning: rule.Meaning})
	}
	for _, r := range results {
		for _, d := range r.Diagnostics {
			found := sarif.Result{
				Rule: d.Rule, Level: string(d.Severity), Message: withFix(d), File: r.file, Pointer: d.Path, Line: d.Line, Column: d.Column,
			}
			if d.Fix != nil {
				found.Properties = map[string]any{"fix": d.Fix}
			}
			log.Results = append(log.Results, found)
		}
	}
	return log.Write(w)
}

func printCatalog(p *filter.Printer, c *check.Catalog) {
	p.Printf("%s %s\n", p.Paint(filter.Bold, "Modalities:"), strings.Join(c.Modalities, ", "))
	p.Printf("%s %s\n", p.Paint(filter.Bold, "Voices:"), strings.Join(c.Voices, ", "))
	for _, section := range []struct {
		title   string
		entries []check.Entry
	}{
		{"Guards", c.Guards}, {"Policies", c.Policies}, {"Tool bindings", c.ToolBindings},
		{"Resume", c.Resume}, {"Questions", c.Questions}, {"Codes", c.Diagnostics}, {"Rules", c.Rules},
	} {
		p.Printf("\n%s\n", p.Paint(filter.Bold, section.title))
		width := len(slices.MaxFunc(section.entries, func(a, b check.Entry) int { return len(a.Name) - len(b.Name) }).Name)
		for _, entry := range section.entries {
			p.Printf("  %-*s  %s\n", width, entry.Name, entry.Meaning)
			if len(entry.Example) > 0 {
				p.Printf("  %*s  %s\n", width, "", p.Paint(filter.Dim, string(entry.Example)))
			}
		}
	}
}
