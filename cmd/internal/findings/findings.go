// Package findings is how the commands show what they find at a place in a spec.
package findings

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/check"
)

// Flags returns --strict and --ignore. noun is what --ignore names, and nouns its plural.
func Flags(noun, nouns string) []cli.Flag {
	usage := fmt.Sprintf("leave out the warnings of `%s`; repeat it, or join %s with commas", strings.ToUpper(noun), nouns)
	return []cli.Flag{filter.Switch("strict", "exit 1 on warnings too"), &cli.StringSliceFlag{Name: "ignore", Usage: usage}}
}

// Ignored returns the names given to --ignore. ignorable tells whether a name has
// warnings, or returns an error if it is unknown.
func Ignored(run *filter.Run, command string, ignorable func(name string) (bool, error)) ([]string, error) {
	names := strings.FieldsFunc(strings.Join(run.StringSlice("ignore"), ","), func(r rune) bool { return r == ',' || r == ' ' })
	for _, name := range names {
		hasWarnings, err := ignorable(name)
		if err != nil {
			return nil, filter.Usagef("--ignore: %w", err)
		}
		if !hasWarnings {
			run.Notef("%s: --ignore %s has no effect: errors cannot be ignored", command, name)
		}
	}
	return names, nil
}

// Headline prints the line that editors and terminals read as a place with a message.
func Headline(p *filter.Printer, a filter.Annotation) {
	style := filter.Yellow
	if a.Level == string(check.Error) {
		style = filter.Red
	}
	place := fmt.Sprintf("%s:%d:%d:", a.File, a.Line, a.Column)
	p.Printf("%s %s %s %s\n", p.Paint(filter.Bold, place), p.Paint(style, a.Level+":"), a.Message, p.Paint(filter.Dim, "["+a.Title+"]"))
}

// Diagnostic prints the headline of one of check's diagnostics.
func Diagnostic(p *filter.Printer, file string, d check.Diagnostic) {
	Headline(p, filter.Annotation{Level: string(d.Severity), File: file, Title: d.Rule, Line: d.Line, Column: d.Column, Message: d.Message})
}

// Verdict prints the last line of check's report.
func Verdict(p *filter.Printer, report *check.Report) {
	if errs := len(report.Errors()); len(report.Diagnostics) > 0 {
		p.Printf("%s: %s\n", report.Source, Tally(errs, len(report.Diagnostics)-errs))
	} else {
		p.Printf("%s: %s\n", report.Source, p.Paint(filter.Green, "ok"))
	}
}

// Tally counts errors and warnings in words.
func Tally(errs, warnings int) string {
	return Count(errs, "error") + ", " + Count(warnings, "warning")
}

// Count puts a number before a noun that takes a plain s.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
