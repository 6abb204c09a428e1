package main

import (
	"context"
	"errors"
	"net"
	"net/http"
	"path/filepath"
	"strconv"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/bundle"
	"github.com/adk/adk/pkg/studio"
)

var studioCommand = &filter.Command{
	Name:    "studio",
	Summary: "edit, test and try a spec in the browser",
	Description: "Serves the editor to this machine only, and prints its address. SPEC need not exist yet, and is\n" +
		"written only when you save. Calls are always sandboxed. With no API key, you play the model.",
	Operands: "[SPEC]",
	Examples: []string{"adk-run studio agent.json", "adk-run studio --port 0 --store gs://my-bucket/agents"},
	Flags: []cli.Flag{
		&cli.UintFlag{Name: "port", Value: 25125, Usage: "listen on `PORT`, or with 0 on any that is free"},
		&cli.StringFlag{Name: "store", Usage: "keep versions in `STORE` (default: $ADK_BUNDLES, or ./bundles)"},
		modelFlag(),
	},
	Formats: []filter.Format{filter.Lines("text", func(p *filter.Printer, at studioAddress) { p.Printf("%s\n", at.URL) })},
	Action:  serveStudio,
}

type studioAddress struct {
	URL string `json:"url"`
}

func serveStudio(run *filter.Run) error {
	file, err := studioFile(run.Operands)
	if err != nil {
		return err
	}
	if err := loadSettings(run, true); err != nil {
		return err
	}
	store, err := bundle.Open(run.String("store"))
	if err != nil {
		return filter.Usagef("%w", err)
	}
	defer store.Close()
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.FormatUint(uint64(run.Uint("port")), 10)))
	if err != nil {
		return errors.New(err.Error() + "; --port chooses another port")
	}
	ctx, stop := interruptible()
	defer stop()
	server := &http.Server{
		Handler:           studio.Handler(studio.Options{File: file, Store: store, Model: run.String("model")}),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	run.Print(studioAddress{"http://" + listener.Addr().String() + "/studio"})
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// studioFile returns nil if no SPEC is given.
func studioFile(operands []string) (studio.File, error) {
	if len(operands) == 0 {
		return nil, nil
	}
	if len(operands) > 1 || operands[0] == filter.Stdin {
		return nil, filter.Usagef("the Studio edits one file")
	}
	if _, _, err := specFile(operands[0]).Open(); err != nil {
		return nil, err
	}
	path, err := filepath.Abs(operands[0])
	return specFile(path), err
}

// specFile saves as --write does.
type specFile string

func (f specFile) Path() string { return string(f) }

func (f specFile) Open() (text string, save func(string) error, err error) {
	file, text, err := filter.OpenDraft(string(f))
	return text, func(text string) error { return filter.Save(file.Change(text)) }, err
}
