package main

import (
	"context"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/live"
)

func memoryFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "memory", Usage: "keep facts about callers in the SQLite `FILE` (default: until the call ends)"},
		&cli.StringFlag{Name: "user", Usage: "the caller's `ID` in --memory"},
	}
}

// attachMemory gives a call the facts of --user in --memory.
func attachMemory(ctx context.Context, run *filter.Run, agent *live.Agent, options *live.CallOptions) (release func(), err error) {
	path, user := run.String("memory"), run.String("user")
	switch {
	case !run.IsSet("memory") && !run.IsSet("user"):
		return func() {}, nil
	case path == "" || strings.TrimSpace(user) == "":
		return nil, filter.Usagef("--memory FILE and --user ID go together, and neither may be empty")
	case !agent.UsesMemory():
		run.Notef(`--memory has no effect, as the spec has no "memory"`)
		return func() {}, nil
	}
	file, err := live.OpenMemory(ctx, path)
	if err != nil {
		return nil, err
	}
	if options.Memory, err = agent.Memory(file, user); err != nil {
		file.Close()
		return nil, err
	}
	return func() { file.Close() }, nil
}
