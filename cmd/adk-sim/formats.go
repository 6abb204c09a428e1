package main

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/sim"
)

func (r result) title() string {
	title := strings.TrimSpace(strings.ReplaceAll(string(r.Kind), "_", " ") + " " + quoted(r.Name))
	if r.Against != "" {
		title += " against " + r.Against
	}
	return title
}

func quoted(name string) string {
	if name == "" {
		return ""
	}
	return "'" + name + "'"
}

// located puts a failure's file, line and column before it, for an editor to follow.
// The message of one in the setup has its place already.
func (r result) located(f sim.Failure) string {
	if f.Event == sim.Setup {
		return f.String()
	}
	return fmt.Sprintf("%s:%d:%d: %s", r.file, f.At.Line, f.At.Column, f)
}

func printResult(p *filter.Printer, r result) {
	verdict := p.Paint(filter.Green, "ok  ")
	if !r.Passed {
		verdict = p.Paint(filter.Red, "FAIL")
	}
	p.Printf("%s %s %s\n", verdict, p.Paint(filter.Dim, r.Source+":"), r.title())
	for _, f := range r.Failures {
		p.Printf("     %s\n", r.located(f))
	}
}

func annotateResult(p *filter.Printer, r result) {
	for _, f := range r.Failures {
		p.Annotate(filter.Annotation{Level: "error", File: r.file, Title: r.title(), Line: f.At.Line, Column: f.At.Column, Message: f.String()})
	}
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// add puts a case in the last suite, if that has this name, or else in a new one.
func (j *junitReport) add(suiteName string, c junitCase) {
	if len(j.Suites) == 0 || j.Suites[len(j.Suites)-1].Name != suiteName {
		j.Suites = append(j.Suites, &junitSuite{junitCounts: junitCounts{Name: suiteName}})
	}
	suite := j.Suites[len(j.Suites)-1]
	suite.Cases = append(suite.Cases, c)
	for _, counts := range []*junitCounts{&j.junitCounts, &suite.junitCounts} {
		counts.Tests++
		if c.Failure != nil {
			counts.Failures++
		}
		if c.Error != nil {
			counts.Errors++
		}
	}
}

func writeJUnit(w io.Writer, results []result, errs []error) error {
	report := junitReport{junitCounts: junitCounts{Name: "adk-sim"}}
	for _, r := range results {
		c := junitCase{Name: cmp.Or(r.Name, r.Source), Class: cmp.Or(r.Against, r.Source) + " " + string(r.Kind)}
		if !r.Passed {
			lines := make([]string, len(r.Failures))
			for i, f := range r.Failures {
				lines[i] = r.located(f)
			}
			c.Failure = &junitProblem{Message: r.Failures[0].Message, Text: strings.Join(lines, "\n")}
		}
		report.add(r.file, c)
	}
	for _, err := range errs {
		report.add("adk-sim", junitCase{Name: err.Error(), Class: "adk-sim", Error: &junitProblem{Message: err.Error()}})
	}
	text, err := xml.MarshalIndent(report, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
