// Package owner is what adk-plan and adk-answer share: where the owner's
// decisions are kept, and how a question is put to them.
package owner

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/plan"
)

// DecisionsFlag returns --decisions.
func DecisionsFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "decisions", TakesFile: true,
		Usage: "the `FILE` of one spec's decisions (default: decisions.json beside agent.json, else NAME.decisions.json)",
	}
}

// ErrManySpecs is for --decisions with more than one spec.
var ErrManySpecs = filter.Usagef("--decisions serves one spec, and there are several")

// DecisionsPath returns the file of a spec's decisions, given --decisions.
// It is empty for a spec that has no file to itself.
func DecisionsPath(in *filter.Input, named string) (string, error) {
	alone := in.Source == in.Path
	switch {
	case named == filter.Stdin:
		return "", filter.Usagef("--decisions needs a file; to pipe decisions, put them in an envelope")
	case named != "" && !alone:
		return "", ErrManySpecs
	case named != "" || !alone || in.Path == filter.Stdin:
		return named, nil
	case filepath.Base(in.Path) == "agent.json":
		return filepath.Join(filepath.Dir(in.Path), "decisions.json"), nil
	}
	return strings.TrimSuffix(in.Path, filepath.Ext(in.Path)) + ".decisions.json", nil
}

// ReadDecisions returns those in a spec's file of decisions, if it has one, and in its envelope.
func ReadDecisions(in *filter.Input, named string) (plan.Decisions, error) {
	path, err := DecisionsPath(in, named)
	if err != nil {
		return nil, err
	}
	var file *filter.Input
	if path != "" {
		if file, err = filter.Read(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return Merge(file, in)
}

// Merge returns the decisions of a file, which may be nil, overlaid by those of a spec's envelope.
func Merge(file, in *filter.Input) (plan.Decisions, error) {
	decided, err := plan.DecodeDecisions(in.Decisions())
	if err != nil {
		return nil, filter.Problemf("%w", err)
	}
	if file == nil {
		return decided, nil
	}
	saved, err := plan.DecodeDecisions(file.Doc)
	if err != nil {
		return nil, filter.Problemf("%s: %w", file.Path, err)
	}
	maps.Copy(saved, decided)
	return saved, nil
}

// Record returns the change that puts decisions in their file, keeping its layout.
func Record(file *filter.File, decided plan.Decisions) (filter.Change, error) {
	doc, _ := jsondoc.Parse([]byte("{\n}\n"))
	if file.Input != nil {
		doc = file.Doc
	}
	saved, _ := doc.Root.Value().(map[string]any)
	var patch []jsondoc.Op
	for _, id := range slices.Sorted(maps.Keys(decided)) {
		if saved[id] != decided[id] {
			patch = append(patch, jsondoc.Add(jsondoc.JoinPointer("", id), decided[id]))
		}
	}
	doc, err := doc.Apply(patch)
	if err != nil {
		return filter.Change{}, err
	}
	return file.Change(doc.Text), nil
}
