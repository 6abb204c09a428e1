package main

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/bundle"
)

func getCommand() *filter.Command {
	return onStore(filter.Command{
		Name:        "get",
		Summary:     "print a stored spec, after checking its digest",
		Description: references,
		Operands:    "REF",
		Examples:    []string{"adk-bundle get booking:prod | adk-check", "adk-bundle get booking:prod --meta --jq .version"},
		Flags: []cli.Flag{
			filter.Switch("meta", "print the version's description instead"),
			&cli.StringFlag{Name: "out", Usage: "save the spec in `FILE`, and print its description"},
		},
		Formats: []filter.Format{filter.Lines("text", printEntry)},
	}, get)
}

func get(run *filter.Run, store *bundle.Store) error {
	path, err := optional(run, "out")
	if err != nil {
		return err
	}
	doc, version, skipped := store.Get(run.Context.Context, run.Operands[0])
	switch {
	case doc == nil:
		return skipped
	case path != "":
		if err := save(path, doc.Text); err != nil {
			return errors.Join(skipped, err)
		}
	case !run.Bool("meta"):
		run.Print(filter.Exact(doc.Text))
		return skipped
	}
	entry, err := store.Describe(run.Context.Context, version)
	run.Print(entry)
	if errors.Is(err, bundle.ErrCorrupt) { // some other label: this version is sound
		report(err, func(err error) { run.Notef("adk-bundle: %v", err) })
		return skipped
	}
	return errors.Join(skipped, err)
}

// save leaves a file that has the text alone, so that make and file watchers see no change.
func save(path, text string) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		if old, err := os.ReadFile(path); err == nil && string(old) == text {
			return nil
		}
	}
	return filter.WriteFile(path, strings.NewReader(text))
}

func listCommand() *filter.Command {
	return onStore(filter.Command{
		Name:     "list",
		Summary:  "list the bundles, or one bundle's versions from the oldest",
		Operands: "[NAME]",
		Examples: []string{"adk-bundle list --jq '[.name, .labels.prod] | @tsv'", "adk-bundle list booking --format text"},
		Formats:  []filter.Format{filter.Lines("text", printBundle), filter.Lines("text", printEntry)},
	}, list)
}

func list(run *filter.Run, store *bundle.Store) error {
	if len(run.Operands) == 0 {
		bundles, err := store.Bundles(run.Context.Context)
		printAll(run, bundles)
		return err
	}
	versions, err := store.Versions(run.Context.Context, run.Operands[0])
	printAll(run, versions)
	return err
}

func printBundle(p *filter.Printer, b bundle.Bundle) {
	p.Printf("%s", p.Paint(filter.Bold, b.Name))
	for _, label := range slices.Sorted(maps.Keys(b.Labels)) {
		p.Printf("  %s %s", p.Paint(filter.Cyan, ":"+label), b.Labels[label])
	}
	p.Printf("\n")
}

func printEntry(p *filter.Printer, entry bundle.Entry) {
	p.Printf("%s  %s", p.Paint(filter.Bold, entry.ID), entry.CreatedAt)
	if len(entry.Labels) > 0 {
		p.Printf("  %s", p.Paint(filter.Cyan, ":"+strings.Join(entry.Labels, " :")))
	}
	if subject, _, _ := strings.Cut(strings.TrimSpace(entry.Message), "\n"); subject != "" {
		p.Printf("  %s", strings.TrimSpace(subject))
	}
	p.Printf("\n")
}

func verifyCommand() *filter.Command {
	return onStore(filter.Command{
		Name:        "verify",
		Summary:     "check every stored object, or those of one bundle",
		Description: "Exits 1 if an object is corrupt, or if there is nothing to check.",
		Operands:    "[NAME]",
		Examples:    []string{"adk-bundle verify --jq 'select(.ok | not)'", "adk-bundle verify booking --format text"},
		Formats:     []filter.Format{filter.Lines("text", printVerdict)},
	}, verify)
}

func verify(run *filter.Run, store *bundle.Store) error {
	if slices.Contains(run.Operands, "") {
		return filter.Usagef("NAME is empty")
	}
	verdicts, err := store.Verify(run.Context.Context, strings.Join(run.Operands, ""))
	printAll(run, verdicts)
	if slices.ContainsFunc(verdicts, func(verdict bundle.Verdict) bool { return !verdict.OK }) {
		run.Fail()
	}
	return err
}

func printVerdict(p *filter.Printer, verdict bundle.Verdict) {
	if verdict.OK {
		p.Printf("%s       %s\n", p.Paint(filter.Green, "ok"), verdict.Key)
	} else {
		p.Printf("%s  %s: %s\n", p.Paint(filter.Red, "corrupt"), verdict.Key, verdict.Error)
	}
}
