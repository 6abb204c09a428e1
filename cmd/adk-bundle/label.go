package main

import (
	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/bundle"
)

func labelCommand() *filter.Command {
	return moving(filter.Command{
		Name:    "label",
		Summary: "point a label at a version",
		Description: "VERSION is at least 4 digits of an id. With --if, of several writers who race exactly one succeeds.\n" +
			"scripts/promote points one label where another points, after checking and proving that version.",
		Operands: "NAME LABEL VERSION",
		Examples: []string{"adk-bundle label booking prod 2dc3f9a9214f", "adk-bundle label booking prod 2dc3 --if fabc",
			`adk-bundle label booking prod "$(adk-bundle get booking:staging --meta --jq .version)"`},
	}, func(run *filter.Run, store *bundle.Store, expected string) (bundle.Move, error) {
		return store.Label(run.Context.Context, run.Operands[0], run.Operands[1], run.Operands[2], expected)
	})
}

func rollbackCommand() *filter.Command {
	return moving(filter.Command{
		Name:        "rollback",
		Summary:     "undo a label's last move",
		Description: "A rollback is a move too, so a second one undoes the first. --if makes it safe to repeat.",
		Operands:    "NAME LABEL",
		Examples:    []string{"adk-bundle rollback booking prod", "adk-bundle rollback booking prod --if 2dc3"},
	}, func(run *filter.Run, store *bundle.Store, expected string) (bundle.Move, error) {
		return store.Rollback(run.Context.Context, run.Operands[0], run.Operands[1], expected)
	})
}

// moving completes a command that moves a label, under --if, and prints the move.
func moving(command filter.Command, action func(*filter.Run, *bundle.Store, string) (bundle.Move, error)) *filter.Command {
	command.Flags = []cli.Flag{
		&cli.StringFlag{Name: "if", Usage: "exit 1 unless the label points at `VERSION` now; " + bundle.Unset + " means that it must be new"},
	}
	command.Formats = []filter.Format{filter.Lines("text", printMove)}
	return onStore(command, func(run *filter.Run, store *bundle.Store) error {
		expected, err := optional(run, "if")
		if err != nil {
			return err
		}
		move, err := action(run, store, expected)
		if move.Version != "" {
			run.Print(move)
		}
		return err
	})
}

func logCommand() *filter.Command {
	return onStore(filter.Command{
		Name:     "log",
		Summary:  "list a label's moves, from the oldest",
		Operands: "NAME LABEL",
		Examples: []string{"adk-bundle log booking prod --format text"},
		Formats:  []filter.Format{filter.Lines("text", printMove)},
	}, func(run *filter.Run, store *bundle.Store) error {
		moves, err := store.Log(run.Context.Context, run.Operands[0], run.Operands[1])
		printAll(run, moves)
		return err
	})
}

func printMove(p *filter.Printer, move bundle.Move) {
	p.Printf("%s  %s:%s -> %s", move.At, move.Name, move.Label, p.Paint(filter.Bold, move.Version))
	if move.Previous != "" {
		p.Printf("  (was %s)", move.Previous)
	}
	p.Printf("\n")
}
