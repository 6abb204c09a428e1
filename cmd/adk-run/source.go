package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/bundle"
	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/live"
)

func modelFlag() cli.Flag {
	return &cli.StringFlag{Name: "model", Usage: "the Gemini Live model `NAME`, or stdin for none (default: $GEMINI_LIVE_MODEL, or " + live.DefaultModel + ")"}
}

// agentFlags say which spec runs, and what its tools may reach.
func agentFlags() []cli.Flag {
	return []cli.Flag{
		filter.Switch("sandbox", "mock every binding that FLOW_STUDIO_ALLOW_HTTP or FLOW_STUDIO_ALLOW_MCP does not list"),
		&cli.StringSliceFlag{Name: "allow-env", Usage: "let HTTP bindings read {env.`NAME`}; may be repeated"},
		&cli.StringFlag{Name: "tools-dir", Usage: "start MCP commands in `DIR` (default: the spec's directory)"},
		&cli.DurationFlag{Name: "tool-timeout", Usage: "give up on a tool after `DURATION`", DefaultText: "30s"},
		&cli.StringFlag{Name: "denoise-command", Usage: "for runtime.audio.denoise, pipe raw 16 kHz PCM through `COMMAND`", DefaultText: "ffmpeg"},
		&cli.StringFlag{Name: "bundle", Usage: "run the stored version `REF`, such as booking:prod, in place of SPEC"},
		&cli.StringFlag{Name: "store", Usage: "find bundles in `STORE` (default: $ADK_BUNDLES, or ./bundles)"},
		filter.Switch("allow-mocks", "run a bundle although a commit tool is still a mock"),
		&cli.StringSliceFlag{Name: "allow-mcp", Usage: "let a bundle start the MCP `COMMAND`, as FLOW_STUDIO_ALLOW_MCP does; may be repeated"},
	}
}

// source is a spec's file, or else its reference in a store.
type source struct{ path, ref string }

// specSource takes the spec from the command line, and returns the other operands.
func specSource(run *filter.Run) (source, []string, error) {
	if ref := run.String("bundle"); ref != "" {
		return source{ref: ref}, run.Operands, nil
	}
	if len(run.Operands) == 0 {
		return source{}, nil, filter.Usagef("name a spec file, or a stored version with --bundle")
	}
	return source{path: run.Operands[0]}, run.Operands[1:], nil
}

func (s source) read(ctx context.Context, run *filter.Run) (*jsondoc.Document, error) {
	if s.ref == "" {
		in, err := run.One(s.path)
		if err != nil {
			return nil, err
		}
		return in.Doc, nil
	}
	store, err := bundle.Open(run.String("store"))
	if err != nil {
		return nil, filter.Usagef("%w", err)
	}
	defer store.Close()
	doc, version, err := store.Get(ctx, s.ref)
	if err != nil {
		return nil, storeError(err)
	}
	run.Notef("running %s", version.Ref())
	return doc, nil
}

// storeError gives an error of package bundle its exit status.
func storeError(err error) error {
	switch {
	case errors.Is(err, bundle.ErrInvalid):
		return filter.Usagef("%w", err)
	case errors.Is(err, bundle.ErrNotFound) || errors.Is(err, bundle.ErrCorrupt):
		return filter.Problemf("%w", err)
	}
	return err
}

func (s source) options(run *filter.Run, model string) live.Options {
	options := live.Options{
		Model: model, Sandbox: run.Bool("sandbox"), AllowEnv: run.StringSlice("allow-env"),
		ToolsDir: run.String("tools-dir"), ToolTimeout: run.Duration("tool-timeout"),
		DenoiseCommand: strings.Fields(run.String("denoise-command")),
	}
	if s.ref == "" {
		if options.ToolsDir == "" {
			options.ToolsDir = filepath.Dir(s.path)
		}
		return options
	}
	// Whoever can write to the store must not thereby run programs here.
	listed := slices.Concat(run.StringSlice("allow-mcp"), strings.Split(os.Getenv("FLOW_STUDIO_ALLOW_MCP"), ","))
	options.AllowCommand = func(command string) bool {
		return slices.ContainsFunc(listed, func(entry string) bool { return strings.TrimSpace(entry) == command })
	}
	options.RefuseMockCommits = !run.Bool("allow-mocks") && !options.Sandbox
	return options
}

func (s source) open(ctx context.Context, run *filter.Run, model string) (*live.Agent, error) {
	if run.Duration("tool-timeout") < 0 {
		return nil, filter.Usagef("--tool-timeout must be positive")
	}
	if err := loadSettings(run, run.Bool("sandbox")); err != nil {
		return nil, err
	}
	doc, err := s.read(ctx, run)
	if err != nil {
		return nil, err
	}
	name, report := s.path+s.ref, check.Document(doc)
	if err := report.Err(); err != nil {
		return nil, filter.Problemf("%s: %w", name, err)
	}
	options, unlisted := s.options(run, model), false
	if listed := options.AllowCommand; listed != nil {
		options.AllowCommand = func(command string) bool {
			unlisted = !listed(command)
			return !unlisted
		}
	}
	agent, err := live.Open(ctx, report.Program, options)
	switch {
	case errors.Is(err, live.ErrNoCredentials):
		return nil, filter.Usagef("%w; or play the model yourself with --model stdin", err)
	case errors.Is(err, live.ErrMockCommit):
		return nil, filter.Problemf("%s: %w; bind it, or pass --allow-mocks", name, err)
	case errors.Is(err, live.ErrNotAllowed) && unlisted:
		return nil, filter.Problemf("%s: %w; pass it to --allow-mcp", name, err)
	case errors.Is(err, live.ErrNotAllowed):
		return nil, filter.Problemf("%s: %w", name, err)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return agent, nil
}
