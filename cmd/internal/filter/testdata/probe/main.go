// Command probe is the smallest filter that uses every part of the package.
package main

import (
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/jsondoc"
)

type result struct {
	Source string `json:"source"`
	Value  any    `json:"value,omitempty"`
	Error  string `json:"error,omitempty"`
	at     jsondoc.Position
}

func main() {
	filter.Main(&filter.Command{
		Name: "probe", Summary: "describe values", Operands: "[FILE...]", Examples: []string{"probe a.json | probe"},
		Flags:   []cli.Flag{&cli.StringSliceFlag{Name: "say", Aliases: []string{"s"}, Usage: "note `TEXT`"}},
		Formats: []filter.Format{filter.Lines("text", text), filter.Lines("github", github), filter.Whole("count", count)},
		Action:  describe,
		Subcommands: []*filter.Command{
			{Name: "cat", Summary: "reprint specs", Flags: []cli.Flag{filter.Switch("report", "nest it")}, Action: cat},
			{Name: "events", Summary: "reprint events", Action: events},
			{Name: "put", Summary: "replace a spec", Operands: "[SPEC] [NEW]", Action: put, Flags: append(filter.WriteFlags(),
				&cli.StringFlag{Name: "also", Usage: "save `FILE` too"}, filter.Switch("meddle", "change SPEC meanwhile"))},
		},
	})
}

// describe fails for a value that has the member "bad".
func describe(run *filter.Run) error {
	for _, words := range run.StringSlice("say") {
		run.Notef("said %s", words)
	}
	return run.EachSpec(run.Operands, func(in *filter.Input, out *filter.Out) error {
		r := result{Source: in.Source}
		if in.Syntax != nil {
			r.Error, r.at = in.Syntax.Error(), in.Syntax.Position
		} else if bad := in.Doc.Root.Member("bad"); bad != nil {
			r.Error, r.at = bad.Text, in.Doc.Locate("/bad")
		} else {
			r.Value = in.Doc.Root.Value()
		}
		if r.Error != "" {
			out.Fail()
		}
		out.Print(r)
		return nil
	})
}

func text(p *filter.Printer, r result) {
	p.Printf("%s: %s\n", r.Source, p.Paint(filter.Red, r.Error))
	p.Excerpt(r.at.Line, r.at.Column)
}

func github(p *filter.Printer, r result) {
	p.Annotate(filter.Annotation{Level: "error", File: p.Input().Path, Line: r.at.Line, Column: r.at.Column, Message: r.Error})
}

func count(w io.Writer, results []result, errs []error) error {
	_, err := fmt.Fprintln(w, len(results), "results,", len(errs), "errors")
	return err
}

func cat(run *filter.Run) error {
	report := run.Bool("report")
	return run.EachSpec(run.Operands, func(in *filter.Input, out *filter.Out) error {
		switch {
		case in.Syntax != nil:
			return in.Syntax
		case report:
			out.Print(filter.Object{{Name: "none"}, {Name: "list", Value: []int{1}}, {Name: "spec", Value: filter.Raw(in.Doc.Text)}})
		default:
			out.Print(filter.Raw(in.Doc.Text))
		}
		return nil
	})
}

func events(run *filter.Run) error {
	for in, err := range run.Events(filter.Stdin) {
		if err != nil {
			run.Report(err)
		} else {
			run.Print(in.Doc.Root.Value())
		}
	}
	return nil
}

func put(run *filter.Run) error {
	path, operand, err := run.SpecAnd("NEW", true)
	if err != nil {
		return err
	}
	batch, err := run.Batch("NEW", operand)
	if err != nil {
		return err
	}
	if !run.Bool("write") {
		in, err := run.One(path)
		if err == nil {
			run.Print([]any{in.Source, batch[0].Source, len(batch)})
		}
		return err
	}
	return save(run, path, batch[0].Doc.Text)
}

func save(run *filter.Run, path, text string) error {
	file, err := run.OpenSpec(path)
	if err != nil {
		return err
	}
	changes := []filter.Change{file.Change(text)}
	if run.IsSet("also") {
		other, err := filter.OpenOptional(run.String("also"))
		if err != nil {
			return err
		}
		changes = append(changes, other.Change(text))
	}
	if run.Bool("meddle") {
		if err := os.WriteFile(path, []byte("\"theirs\"\n"), 0o644); err != nil {
			return err
		}
	}
	return filter.Save(changes...)
}
