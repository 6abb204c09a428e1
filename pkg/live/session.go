package live

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/adk/adk/pkg/internal/objects"
)

const maxSessionID = 128

var (
	// ErrSessionID is wrapped for an id that could not safely name a file.
	ErrSessionID = errors.New("a session id is a letter or digit, then letters, digits, '_', '-' and single dots, 128 at most")
	// ErrSessionTaken is wrapped by Run when another call has resumed its session. It sends no further commit.
	ErrSessionTaken = errors.New("another call has taken over the session")
)

// snapshotStore is the part of objects.Store that sessions need.
type snapshotStore interface {
	Get(ctx context.Context, key string) ([]byte, objects.Revision, error)
	Put(ctx context.Context, key string, data []byte, old objects.Revision) (objects.Info, error)
	Close() error
}

// Sessions keeps a snapshot of each call, so that one which is cut off can go on.
// Any number of calls and processes may share a location.
type Sessions struct {
	store snapshotStore
	// spacing is the least time between writes that no commit waits for.
	spacing time.Duration
}

// OpenSessions takes a directory or gs://BUCKET[/PREFIX]. An empty location keeps the
// latest 10,000 sessions, or 256 MiB, in this process only. Nothing is read or created until one is used.
func OpenSessions(location string) (*Sessions, error) {
	if location == "" {
		return &Sessions{store: objects.NewRecent(10_000, 256<<20)}, nil
	}
	store, err := objects.OpenPrivate(location)
	if err != nil {
		return nil, err
	}
	sessions := &Sessions{store: store}
	if strings.HasPrefix(location, "gs://") {
		sessions.spacing = time.Second // Cloud Storage's limit for one object
	}
	return sessions, nil
}

// Close releases the store's connections.
func (s *Sessions) Close() error { return s.store.Close() }

// Session is the place of one call's snapshot. It serves one Run: open it again for the next.
type Session struct {
	// Source and User are kept with the snapshot, for the application: which spec ran, and for whom.
	// They must be UTF-8.
	Source, User string

	id       string
	sessions *Sessions
	revision objects.Revision
	saved    *snapshot
	claimed  atomic.Bool
}

// ID returns the id by which the session is opened.
func (s *Session) ID() string { return s.id }

// Resumed reports whether it had a snapshot when it was opened, from which the call will go on.
func (s *Session) Resumed() bool { return s.saved != nil }

// claim refuses a second Run, which would go back to the snapshot as it was read and repeat any commit since.
func (s *Session) claim() error {
	switch {
	case s.sessions == nil || s.claimed.Swap(true):
		return errors.New("each call needs a Session that has just been opened")
	case !utf8.ValidString(s.Source) || !utf8.ValidString(s.User):
		return errors.New("a session's source and user must be UTF-8")
	}
	return nil
}

// Open reads the session with this id, or begins it. An empty id begins one that cannot be guessed.
func (s *Sessions) Open(ctx context.Context, id string) (*Session, error) {
	if id == "" {
		return &Session{id: rand.Text(), sessions: s}, nil
	}
	if !isSessionID(id) {
		return nil, fmt.Errorf("%q: %w", id, ErrSessionID)
	}
	session := &Session{id: id, sessions: s}
	text, revision, err := s.store.Get(ctx, session.key())
	if errors.Is(err, fs.ErrNotExist) {
		return session, nil
	}
	if err == nil {
		session.saved, err = decodeSnapshot(text)
	}
	if err != nil {
		return nil, fmt.Errorf("the session '%s': %w", id, err)
	}
	session.revision = revision
	session.Source, session.User = session.saved.Source, session.saved.User
	return session, nil
}

func isSessionID(id string) bool {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	return len(id) <= maxSessionID && strings.Contains(alphanumeric, id[:1]) &&
		strings.Trim(id, alphanumeric+"_-.") == "" && !strings.Contains(id, "..")
}

func (s *Session) key() string { return s.id + ".json" }

// write replaces only the snapshot that this call last saw, so two calls can never both hold a session.
func (s *Session) write(ctx context.Context, text []byte) error {
	info, err := s.sessions.store.Put(ctx, s.key(), text, s.revision)
	if errors.Is(err, objects.ErrChanged) {
		return ErrSessionTaken
	}
	s.revision = info.Revision
	return err
}

// Sessions returns the place that the spec's runtime.persistence names. It is nil if there is
// none, or if the sandbox forbids it. It needs no closing.
func (a *Agent) Sessions() *Sessions { return a.sessions }

func (a *Agent) openSessions() (err error) {
	switch persistence := a.runtime.Persistence; {
	case persistence == nil:
	case persistence.FS == nil:
		a.sessions, err = OpenSessions("")
	case a.options.Sandbox:
		a.notes = append(a.notes, "runtime.persistence is off: the sandbox writes no file that the spec names")
	default:
		// A directory, whatever it looks like: only the operator may send snapshots to a bucket.
		a.sessions, err = OpenSessions("file://" + filepath.Clean(persistence.FS.Dir))
	}
	return err
}

// Session opens the session of a call in sessions or, if that is nil, where the spec says. An empty
// id means the spec's session_id, or else a new one. With nowhere to keep it, the session is nil.
func (a *Agent) Session(ctx context.Context, sessions *Sessions, id string) (*Session, error) {
	if sessions = cmp.Or(sessions, a.sessions); sessions == nil {
		return nil, nil
	}
	return sessions.Open(ctx, cmp.Or(id, a.runtime.SessionID))
}
