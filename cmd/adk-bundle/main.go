// Command adk-bundle keeps immutable versions of specs, and labels that move between them.
package main

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/bundle"
)

const references = "A REF is NAME:LABEL, NAME@ID with at least 4 digits of the id, or NAME for the newest version."

func main() {
	filter.Main(&filter.Command{
		Name:        "adk-bundle",
		Summary:     "keep versions of specs, and labels that move between them",
		Description: "The store is --store, else $ADK_BUNDLES, else ./bundles.\n" + references,
		Examples: []string{
			"adk-bundle push agent.json --name booking --label staging",
			"adk-bundle diff booking:prod booking:staging --format text",
			"adk-bundle --store gs://acme-agents get booking:staging | adk-sim",
			"adk-bundle rollback booking prod",
		},
		Subcommands: []*filter.Command{
			pushCommand(), getCommand(), listCommand(), labelCommand(),
			logCommand(), rollbackCommand(), diffCommand(), verifyCommand(),
		},
	})
}

// onStore gives a command --store, a check of how many operands it has, and its action.
func onStore(command filter.Command, action func(*filter.Run, *bundle.Store) error) *filter.Command {
	command.Flags = append(command.Flags, &cli.StringFlag{
		Name: "store", Usage: "the `STORE`: a directory, or gs://BUCKET[/PREFIX]", DefaultText: "$ADK_BUNDLES, else ./bundles",
	})
	command.Action = func(run *filter.Run) error {
		most := len(strings.Fields(command.Operands))
		least := most - strings.Count(command.Operands, "[")
		if count := len(run.Operands); count < least || count > most && !strings.Contains(command.Operands, "...") {
			return filter.Usagef("%s takes %s", command.Name, command.Operands)
		}
		location, err := optional(run, "store")
		if err != nil {
			return err
		}
		store, err := bundle.Open(location)
		if err == nil {
			defer store.Close()
			err = action(run, store)
		}
		report(err, run.Report)
		return nil
	}
	return &command
}

// optional refuses an empty value: an unset shell variable must not choose another store, or drop a condition.
func optional(run *filter.Run, flag string) (string, error) {
	if run.IsSet(flag) && run.String(flag) == "" {
		return "", filter.Usagef("--%s is empty", flag)
	}
	return run.String(flag), nil
}

// report passes on each of the errors that err joins, with its exit status.
func report(err error, to func(error)) {
	joined, isJoined := err.(interface{ Unwrap() []error })
	switch {
	case err == nil:
	case isJoined:
		for _, one := range joined.Unwrap() {
			report(one, to)
		}
	case errors.Is(err, bundle.ErrInvalid):
		to(filter.Usagef("%w", err))
	case errors.Is(err, bundle.ErrNotFound), errors.Is(err, bundle.ErrRefused), errors.Is(err, bundle.ErrConflict):
		to(filter.Problemf("%w", err))
	default:
		to(err)
	}
}

func printAll[T any](run *filter.Run, results []T) {
	for _, result := range results {
		run.Print(result)
	}
}
