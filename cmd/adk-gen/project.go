package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/gen"
)

var projectCommand = &filter.Command{
	Name:    "project",
	Summary: "generate an MCP server with a typed function for each mock tool",
	Description: "Without --out or --zip the files are printed. Generating again into a directory adds the\n" +
		"functions of new tools, and keeps every function that was edited.",
	Operands: "[SPEC]",
	Examples: []string{
		"adk-gen project agent.json --lang go --out tools",
		"adk-gen project tools/agent.json --out tools",
		"adk-gen project agent.json --lang python --jq '.files[].path'",
	},
	Flags: []cli.Flag{
		&cli.StringFlag{Name: "lang", Usage: "the `LANGUAGE`: go, python or rust; a project under --out already knows its own"},
		&cli.StringFlag{Name: "out", Usage: "write the project into `DIR`", TakesFile: true},
		&cli.StringFlag{Name: "zip", Usage: "write the project as the zip archive `FILE`", TakesFile: true},
		filter.Switch("force", "replace an edited agent.json or schema file under --out, though never a function"),
	},
	Formats: []filter.Format{filter.Lines("text", printProject), filter.Lines("text", printWritten)},
	Action:  project,
}

// written is what is printed in place of the contents, once they are on disk.
type written struct {
	Source string        `json:"source"`
	Files  []writtenFile `json:"files"`
}

type writtenFile struct {
	Path   string     `json:"path"`
	Status gen.Status `json:"status"`
}

func project(run *filter.Run) error {
	dir, archive := run.String("out"), run.String("zip")
	options := gen.Options{Language: run.String("lang"), Force: run.Bool("force")}
	switch {
	case len(run.Operands) > 1:
		return filter.Usagef("a project is made from one SPEC")
	case dir != "" && archive != "":
		return filter.Usagef("give --out or --zip, not both")
	case run.IsSet("out") && dir == "", run.IsSet("zip") && (archive == "" || archive == filter.Stdin):
		return filter.Usagef("--out needs the name of a directory, and --zip that of a file")
	case dir != "":
		options.Existing = os.DirFS(dir)
	}
	in, err := run.One(append(run.Operands, filter.Stdin)[0])
	if err != nil {
		return err
	}
	result, err := gen.NewProject(in.Doc, options)
	if err != nil {
		return projectRefusal(in, err)
	}
	if result.Source = in.Source; dir == "" && archive == "" {
		run.Print(result)
		return nil
	}
	if dir != "" {
		err = writeDirectory(result, dir)
	} else {
		err = writeArchive(result, archive)
	}
	if err == nil {
		report(run, result)
	}
	return err
}

func projectRefusal(in *filter.Input, err error) error {
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return err
	}
	switch {
	case errors.Is(err, gen.ErrLanguage):
		return filter.Usagef("--lang: %w", err)
	case errors.Is(err, gen.ErrConflict):
		return filter.Problemf("%w: nothing was written; --force replaces it", err)
	}
	return refusal(fmt.Errorf("%s: %w", in.Source, err))
}

func writeDirectory(project *gen.Project, dir string) error {
	for _, file := range project.Files {
		if file.Status != gen.Created && file.Status != gen.Updated {
			continue
		}
		path := filepath.Join(dir, filepath.FromSlash(file.Path))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := filter.WriteFile(path, strings.NewReader(file.Contents)); err != nil {
			return err
		}
	}
	return nil
}

func writeArchive(project *gen.Project, path string) error {
	var archive bytes.Buffer
	if err := project.WriteZip(&archive); err != nil {
		return err
	}
	return filter.WriteFile(path, &archive)
}

func report(run *filter.Run, project *gen.Project) {
	result := written{Source: project.Source}
	for _, file := range project.Files {
		result.Files = append(result.Files, writtenFile{file.Path, file.Status})
	}
	for _, note := range project.Notes {
		run.Notef("%s", note)
	}
	run.Print(result)
}

func printProject(p *filter.Printer, project *gen.Project) {
	for _, file := range project.Files {
		p.Printf("%s\n", p.Paint(filter.Bold, "-- "+file.Path+" --"))
		p.Block(file.Contents)
	}
}

func printWritten(p *filter.Printer, result written) {
	for _, file := range result.Files {
		p.Printf("%-9s  %s\n", string(file.Status), file.Path)
	}
}
