package main

import (
	"context"
	"errors"
	"unicode/utf8"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/live"
)

func sessionsFlag() cli.Flag {
	return &cli.StringFlag{Name: "sessions", Usage: "keep snapshots in `STORE`, a directory or gs://BUCKET/PREFIX (default: the spec's runtime.persistence)"}
}

// openSessions returns nil unless the operator names a place.
func openSessions(run *filter.Run) (*live.Sessions, error) {
	if !run.IsSet("sessions") {
		return nil, nil
	}
	if run.String("sessions") == "" {
		return nil, filter.Usagef("--sessions is empty")
	}
	sessions, err := live.OpenSessions(run.String("sessions"))
	if err != nil {
		return nil, filter.Usagef("--sessions: %w", err)
	}
	return sessions, nil
}

func openSession(ctx context.Context, run *filter.Run, agent *live.Agent, sessions *live.Sessions) (*live.Session, error) {
	if run.IsSet("session") && run.String("session") == "" {
		return nil, filter.Usagef("--session is empty")
	}
	if !utf8.ValidString(run.String("user")) {
		return nil, filter.Usagef("--user must be UTF-8")
	}
	session, err := agent.Session(ctx, sessions, run.String("session"))
	switch user := run.String("user"); {
	case errors.Is(err, live.ErrSessionID) && run.IsSet("session"):
		return nil, filter.Usagef("%w", err)
	case errors.Is(err, live.ErrSessionID):
		return nil, filter.Problemf("runtime.session_id %w", err)
	case err != nil:
		return nil, err
	case session == nil && run.IsSet("session"):
		return nil, filter.Usagef("--session needs a place for snapshots: give --sessions, or runtime.persistence in the spec")
	case session == nil:
	case session.Resumed() && session.User != user:
		return nil, filter.Problemf("the session '%s' was not a call with this --user", session.ID())
	default:
		session.User = user
	}
	return session, nil
}
