package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/bundle"
)

func pushCommand() *filter.Command {
	return onStore(filter.Command{
		Name:        "push",
		Summary:     "store specs as versions",
		Description: "A spec with errors or a failing script is refused. Pushing the same spec again only moves labels.",
		Operands:    "[SPEC...]",
		Examples: []string{
			"adk-bundle push agent.json -m 'Ask about allergies' --label staging",
			"adk-patch --fix draft.json | adk-bundle push --name booking --jq .version",
		},
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "name", Usage: "the bundle's `NAME`", DefaultText: "from the spec's name"},
			&cli.StringFlag{Name: "message", Aliases: []string{"m"}, Usage: "keep `TEXT` with a new version"},
			&cli.StringSliceFlag{Name: "label", Usage: "point `LABEL` at the version; repeat it for several"},
			filter.Switch("no-test", "do not replay the spec's scripts"),
		},
		Formats: []filter.Format{filter.Lines("text", printPushed)},
	}, push)
}

// candidate is an input, with the bundle that it is for if that can be told.
type candidate struct {
	*filter.Input
	name string
}

func push(run *filter.Run, store *bundle.Store) error {
	name, err := optional(run, "name")
	options := bundle.PushOptions{Name: name, Message: run.String("message"), Labels: run.StringSlice("label"), SkipScripts: run.Bool("no-test")}
	if err := errors.Join(err, options.Check()); err != nil {
		return err
	}
	candidates, err := readCandidates(run, name)
	if err != nil {
		return err
	}
	count := map[string]int{}
	for _, c := range candidates {
		count[c.name]++
	}
	filter.Map(run, slices.Values(candidates), func(c candidate, out *filter.Out) error {
		if c.name != "" && count[c.name] > 1 {
			return filter.Problemf("%s: not pushed: %d inputs are for the bundle %s, and only one can be its newest", c.Source, count[c.name], c.name)
		}
		pushed, err := store.Push(run.Context.Context, c.Doc, options)
		if pushed != nil {
			pushed.Source = c.Source
			out.Print(pushed)
		}
		report(err, func(err error) { out.Report(fmt.Errorf("%s: %w", c.Source, err)) })
		return nil
	})
	return nil
}

// readCandidates reads every input first, so that two for one bundle are found before either is written.
func readCandidates(run *filter.Run, name string) ([]candidate, error) {
	var (
		mu         sync.Mutex
		candidates []candidate
	)
	err := run.EachSpec(run.Operands, func(in *filter.Input, _ *filter.Out) error {
		if in.Syntax != nil {
			return in.Syntax
		}
		derived, _ := bundle.DefaultName(in.Doc) // the push will say why there is none
		mu.Lock()
		defer mu.Unlock()
		candidates = append(candidates, candidate{in, cmp.Or(name, derived)})
		return nil
	})
	place := map[string]int{}
	for i, operand := range run.Operands {
		place[operand] = i
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		first, second := a.Doc.Locate(""), b.Doc.Locate("")
		return cmp.Or(place[a.Path]-place[b.Path], first.Line-second.Line, first.Column-second.Column)
	})
	return candidates, err
}

func printPushed(p *filter.Printer, pushed *bundle.Pushed) {
	outcome := "already stored"
	if pushed.Created {
		outcome = "new"
	}
	p.Printf("%s  %s  %s\n", p.Paint(filter.Bold, pushed.Ref()), pushed.CreatedAt, outcome)
	for _, key := range pushed.Repaired {
		p.Printf("repaired %s\n", key)
	}
	for _, label := range pushed.Labels {
		p.Printf("%s:%s -> %s\n", pushed.Name, label, pushed.ID)
	}
}
