// Package rewrite is what adk-patch and adk-answer share: a spec goes in, and a
// changed one is printed, put in an envelope or saved.
package rewrite

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/jsondoc"
)

// Flags returns --report, --write and --force. members names what a report holds.
func Flags(members string) []cli.Flag {
	return append(filter.WriteFlags(), filter.Switch("report", "print the envelope "+members+" instead of the bare spec"))
}

// Job is one spec to change.
type Job struct {
	*filter.Input
	Out *filter.Out
	// File is the spec's file under --write, and otherwise nil.
	File *filter.File
	// Report is set when the output is an envelope, because --report asks for one or one came in.
	Report bool
}

// Batch reads an operand such as OPS to its end.
func Batch(run *filter.Run, name, operand string) ([]*jsondoc.Document, error) {
	inputs, err := run.Batch(name, operand)
	docs := make([]*jsondoc.Document, len(inputs))
	for i, in := range inputs {
		docs[i] = in.Doc
	}
	return docs, err
}

// Each calls change for each spec in the operand, or under --write for its only one.
// Call it after reading stdin.
func Each(run *filter.Run, operand string, change func(Job) error) error {
	report := run.Bool("report")
	if !run.Bool("write") {
		return run.EachSpec([]string{operand}, func(in *filter.Input, out *filter.Out) error {
			if in.Syntax != nil {
				return in.Syntax
			}
			return change(Job{Input: in, Out: out, Report: report || in.Envelope != nil})
		})
	}
	file, err := run.OpenSpec(operand)
	if err != nil {
		return err
	}
	filter.Map(run, slices.Values([]*filter.File{file}), func(file *filter.File, out *filter.Out) error {
		err := change(Job{Input: file.Input, Out: out, File: file, Report: report || file.Envelope != nil})
		if _, named := errors.AsType[saveError](err); err == nil || named {
			return err
		}
		return fmt.Errorf("%s: %w", operand, err)
	})
	return nil
}

// A saveError names its file already.
type saveError struct{ error }

func (e saveError) Unwrap() error { return e.error }

// Save replaces the job's file by doc, and makes any other changes with it.
func (j Job) Save(doc *jsondoc.Document, others ...filter.Change) error {
	if err := filter.Save(append([]filter.Change{j.File.Change(doc.Text)}, others...)...); err != nil {
		return saveError{err}
	}
	return nil
}
