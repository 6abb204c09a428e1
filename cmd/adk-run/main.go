// Command adk-run runs a spec as a live call: events in on stdin, events out on stdout.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/live"
)

func main() {
	filter.Main(&filter.Command{
		Name:    "adk-run",
		Summary: "run a spec as a live call",
		Description: "Reads events such as {\"user\":\"Hello\"} from stdin, and prints events as they happen. With --format text\n" +
			"on a terminal it is a plain chat. Gemini needs GEMINI_API_KEY, or Vertex settings, in the environment or\n" +
			"in .env. With --model stdin there is no provider, and the events speak for the model too:\n" +
			`{"agent":"text"}, {"call":{"name":"TOOL","args":{}}}, {"extracted":{"EXTRACTOR":{...}}}, and "turn" to end a turn.`,
		Operands: "SPEC",
		Examples: []string{
			"adk-run agent.json --format text",
			`echo '{"user":"A table for two, please"}' | adk-run agent.json --jq 'select(.type == "agent").text'`,
			"adk-run agent.json --model stdin --journal call.ndjson < events.ndjson",
			"adk-run agent.json --audio-in question.wav --audio-out answer.wav --memory callers.db --user ann",
			"adk-run --bundle booking:prod --allow-env BOOKING_TOKEN",
		},
		Flags: slices.Concat([]cli.Flag{
			modelFlag(),
			&cli.StringFlag{Name: "journal", Usage: "record the call in `FILE`, for adk-sim record"},
			&cli.StringFlag{Name: "session", Usage: "save the call as `ID`, and resume it if it was saved before (default: the spec's session_id)"},
			sessionsFlag(),
		}, audioFlags(), memoryFlags(), agentFlags()),
		Formats:     []filter.Format{filter.Lines("text", printEvent)},
		Action:      converse,
		Subcommands: []*filter.Command{callCommand, serveCommand, studioCommand},
	})
}

// interruptible returns a context that the first SIGINT or SIGTERM ends. A second ends the process.
func interruptible() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

func converse(run *filter.Run) (err error) {
	source, rest, err := specSource(run)
	switch {
	case err != nil:
		return err
	case len(rest) > 0:
		return filter.Usagef("a call runs one spec, and its events come from stdin")
	case source.path == filter.Stdin:
		return filter.Usagef("name a spec file, as the events come from stdin")
	}
	ctx, stop := interruptible()
	defer stop()
	agent, err := source.open(ctx, run, run.String("model"))
	if err != nil {
		return err
	}
	defer agent.Close()
	if err := checkAudioFlags(run, agent, source.path); err != nil {
		return err
	}
	chat := isChat(run) && run.String("audio-in") == "" // spoken words are not on the screen yet
	sawError := false
	options := live.CallOptions{OnEvent: func(event live.Event) {
		sawError = sawError || event.Type == live.EventError
		if !chat || event.Type != live.EventUser {
			run.Print(event)
		}
	}}
	sessions, err := openSessions(run)
	if err != nil {
		return err
	} else if sessions != nil {
		defer sessions.Close()
	}
	if options.Session, err = openSession(ctx, run, agent, sessions); err != nil {
		return err
	}
	release, err := attachMemory(ctx, run, agent, &options)
	if err != nil {
		return err
	}
	defer release()
	if path := run.String("journal"); path != "" {
		file, err := openJournal(path, source.path, options.Session != nil && options.Session.Resumed())
		if err != nil {
			return err
		}
		defer file.Close()
		options.Journal = file
	}
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(1) // a call's steps run one at a time, and waking a second core only delays them
	}
	if err = runWithAudio(ctx, run, agent, options); err != nil && ctx.Err() != nil {
		return errors.New("interrupted")
	}
	if err == nil && sawError && !isChat(run) {
		run.Fail()
	}
	return err
}

// openJournal makes a file that only its owner can read, since it holds what the caller said.
// A resumed call adds to it: the first part shows what a commit of unknown outcome was sent.
func openJournal(path, specPath string, resumed bool) (*os.File, error) {
	if path == "-" {
		return nil, filter.Usagef("--journal needs a file, as stdout carries the events")
	}
	journal, _ := os.Stat(path)
	if spec, _ := os.Stat(specPath); os.SameFile(journal, spec) {
		return nil, filter.Usagef("--journal would overwrite the spec")
	}
	if resumed {
		return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
}
