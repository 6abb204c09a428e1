package main

import (
	"cmp"
	"context"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/internal/loopback"
	"github.com/adk/adk/pkg/bundle"
	"github.com/adk/adk/pkg/live"
	"github.com/adk/adk/pkg/live/serve"
)

var serveCommand = &filter.Command{
	Name:    "serve",
	Summary: "hold a call on each WebSocket connection",
	Description: "Serves each spec at /call/NAME, and a lone one at /call too, with /healthz and /metrics. It prints\n" +
		"{url, agents} once it listens. Without a token it binds to loopback only. SIGTERM drains it.",
	Operands: "[SPEC...]",
	Examples: []string{
		"adk-run serve agent.json",
		"ADK_TOKEN=... adk-run serve --addr :8080 --bundle booking:prod --store gs://BUCKET --sessions gs://BUCKET/_calls",
	},
	Flags: slices.Concat([]cli.Flag{
		modelFlag(),
		&cli.StringSliceFlag{Name: "bundle", Usage: "serve the stored version `REF`, found again for each new call; may be repeated"},
		&cli.StringFlag{Name: "addr", Usage: "listen on `HOST:PORT` (default: 127.0.0.1:8080, or with a token and $PORT, :$PORT)"},
		&cli.StringFlag{Name: "token", EnvVars: []string{"ADK_TOKEN"}, Usage: "admit callers that present `TOKEN`; they may only speak"},
		&cli.StringFlag{Name: "app-token", EnvVars: []string{"ADK_APP_TOKEN"}, Usage: "admit the application by `TOKEN`; it may send any event, and name the user"},
		&cli.StringSliceFlag{Name: "origin", Usage: "let pages from `HOST` connect, such as *.example.com; may be repeated"},
		filter.Switch("speech-only", "show callers no instructions, tool results or state"),
		sessionsFlag(),
		&cli.StringFlag{Name: "memory", Usage: "keep facts about the users that the application names in the SQLite `FILE`"},
		&cli.UintFlag{Name: "max-calls", Value: 1000, Usage: "hold at most `N` calls"},
		&cli.UintFlag{Name: "max-frame", Value: 1 << 20, Usage: "close a connection that sends a frame of more than `BYTES`"},
		&cli.DurationFlag{Name: "idle", Value: 5 * time.Minute, Usage: "close a connection that sends nothing for `DURATION`"},
		&cli.DurationFlag{Name: "drain", Value: 5 * time.Second, Usage: "after SIGTERM, let calls go on for `DURATION`"},
	}, slices.DeleteFunc(agentFlags(), func(flag cli.Flag) bool { return flag.Names()[0] == "bundle" })),
	Action: serveCalls,
}

func serveCalls(run *filter.Run) error {
	if err := loadSettings(run, run.Bool("sandbox")); err != nil {
		return err
	}
	options, err := serveOptions(run)
	if err != nil {
		return err
	}
	address, err := listenAddress(run.String("addr"), options)
	if err != nil {
		return err
	}
	if options.Sessions, err = openSessions(run); err != nil {
		return err
	} else if options.Sessions != nil {
		defer options.Sessions.Close()
	}
	store, err := bundle.Open(run.String("store"))
	if err != nil {
		return filter.Usagef("%w", err)
	}
	defer store.Close()
	if options.Agents, err = servedAgents(run, store); err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	if run.IsSet("memory") {
		if options.Memory, err = live.OpenMemory(ctx, run.String("memory")); err != nil {
			return err
		}
		defer options.Memory.Close()
	}
	server, err := serve.New(ctx, options)
	if err != nil {
		return err
	}
	return listen(ctx, run, address, server, slices.Sorted(maps.Keys(options.Agents)))
}

func listen(ctx context.Context, run *filter.Run, address string, server *serve.Server, agents []string) error {
	web := &http.Server{Handler: server, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}
	defer web.Close()
	defer func() { // first, so that /healthz answers meanwhile
		drain, cancel := context.WithTimeout(context.Background(), run.Duration("drain"))
		defer cancel()
		server.Drain(drain)
	}()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	run.Print(struct {
		URL    string   `json:"url"`
		Agents []string `json:"agents"`
	}{"ws://" + listener.Addr().String() + "/call", agents})
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return nil
	}
}

func serveOptions(run *filter.Run) (serve.Options, error) {
	options := serve.Options{
		Token: cmp.Or(run.String("token"), os.Getenv("ADK_TOKEN")), AppToken: cmp.Or(run.String("app-token"), os.Getenv("ADK_APP_TOKEN")),
		Origins: run.StringSlice("origin"), SpeechOnly: run.Bool("speech-only"),
		MaxCalls: int(run.Uint("max-calls")), MaxFrame: int64(run.Uint("max-frame")), Idle: run.Duration("idle"), Logf: run.Notef,
	}
	switch {
	case options.MaxCalls <= 0 || options.MaxFrame <= 0 || options.Idle <= 0:
		return options, filter.Usagef("--max-calls, --max-frame and --idle must be positive")
	case options.Token != "" && options.Token == options.AppToken:
		return options, filter.Usagef("--token and --app-token must differ")
	}
	return options, nil
}

func listenAddress(address string, options serve.Options) (string, error) {
	hasToken := options.Token != "" || options.AppToken != ""
	if port := os.Getenv("PORT"); address == "" && port != "" && hasToken {
		return ":" + port, nil
	}
	address = cmp.Or(address, "127.0.0.1:"+cmp.Or(os.Getenv("PORT"), "8080"))
	if _, _, err := net.SplitHostPort(address); err != nil {
		return "", filter.Usagef("--addr: %w", err)
	}
	if !hasToken && !loopback.IsHost(address) {
		return "", filter.Usagef("to listen on %s, which other machines can reach, set ADK_TOKEN or ADK_APP_TOKEN", address)
	}
	return address, nil
}

// servedAgents names a file for its base name, or its directory if that is agent.json, and a bundle for its reference.
func servedAgents(run *filter.Run, store *bundle.Store) (map[string]serve.Source, error) {
	agents := map[string]serve.Source{}
	for _, path := range run.Operands {
		name := strings.TrimSuffix(filepath.Base(path), ".json")
		if absolute, err := filepath.Abs(path); name == "agent" && err == nil {
			name = filepath.Base(filepath.Dir(absolute))
		}
		if agents[name].Open != nil {
			return nil, filter.Usagef("two specs would be served as '%s'", name)
		}
		agents[name] = serve.Source{Open: func(ctx context.Context, _ string) (*live.Agent, error) {
			return source{path: path}.open(ctx, run, run.String("model"))
		}}
	}
	for _, ref := range run.StringSlice("bundle") {
		agents[ref] = serve.Source{
			Version: func(ctx context.Context) (string, error) {
				version, err := store.Resolve(ctx, ref)
				return version.Ref(), storeError(err)
			},
			Open: func(ctx context.Context, version string) (*live.Agent, error) {
				return source{ref: version}.open(ctx, run, run.String("model"))
			},
		}
	}
	if len(agents) == 0 {
		return nil, filter.Usagef("name a spec file, or a stored version with --bundle")
	}
	return agents, nil
}
