package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/adk/adk/pkg/internal/objects"
)

// The kinds of error, for errors.Is. Any other is a failure to reach the store.
var (
	// ErrInvalid is a malformed location, name, label or reference.
	ErrInvalid = errors.New("invalid")
	// ErrNotFound is a bundle, version or label that does not exist.
	ErrNotFound = errors.New("not found")
	// ErrRefused is a spec that may not be pushed.
	ErrRefused = errors.New("refused")
	// ErrConflict is a label that does not point where it was expected to.
	ErrConflict = errors.New("conflict")
	// ErrCorrupt is a stored object that is damaged, or missing though another needs it.
	ErrCorrupt = errors.New("corrupt")
)

type kindError struct {
	error
	kind error
}

func (e kindError) Is(target error) bool { return target == e.kind }
func (e kindError) Unwrap() error        { return e.error }

func errorf(kind error, format string, args ...any) error {
	return kindError{fmt.Errorf(format, args...), kind}
}

func corrupt(key, format string, args ...any) error {
	return errorf(ErrCorrupt, "%s is corrupt: %w", key, fmt.Errorf(format, args...))
}

// Store holds bundles. Any number of goroutines and processes may use one at once.
type Store struct {
	location string
	objects  objects.Store
}

// Open takes a directory, file://PATH or gs://BUCKET[/PREFIX]. An empty location
// means $ADK_BUNDLES, or else ./bundles. Nothing is read, created or contacted
// until the store is used.
func Open(location string) (*Store, error) {
	location = cmp.Or(location, strings.TrimSpace(os.Getenv("ADK_BUNDLES")), "./bundles")
	store, err := objects.Open(location)
	if err != nil {
		return nil, errorf(ErrInvalid, "%q is not a store: %w", location, err)
	}
	return &Store{location, store}, nil
}

// String returns the store's location.
func (s *Store) String() string { return s.location }

// Close releases the store's connections.
func (s *Store) Close() error { return s.objects.Close() }

// read returns the revision objects.Absent, and no error, for a missing object.
func (s *Store) read(ctx context.Context, key string) ([]byte, objects.Revision, error) {
	data, revision, err := s.objects.Get(ctx, key)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, objects.Absent, nil
	case errors.Is(err, objects.ErrTooLarge):
		return nil, revision, corrupt(key, "%w", err)
	}
	return data, revision, s.failure("read", key, err)
}

func (s *Store) write(ctx context.Context, key string, data []byte, old objects.Revision) (objects.Info, error) {
	info, err := s.objects.Put(ctx, key, data, old)
	return info, s.failure("write", key, err)
}

// list returns what follows folder in each key below it that begins with start.
func (s *Store) list(ctx context.Context, folder, start string) ([]string, error) {
	keys, err := s.objects.List(ctx, folder+start)
	for i, key := range keys {
		keys[i] = strings.TrimPrefix(key, folder)
	}
	return keys, s.failure("list", folder, err)
}

func (s *Store) failure(verb, key string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot %s %s/%s: %w", verb, strings.TrimSuffix(s.location, "/"), key, err)
}

// gather reads several items at a time, as a bucket is slow to answer, and keeps their order.
func gather[In, Out any](items []In, read func(In) ([]Out, error)) ([]Out, error) {
	parts, errs := make([][]Out, len(items)), make([]error, len(items))
	var group errgroup.Group
	group.SetLimit(16)
	for i, item := range items {
		group.Go(func() error {
			parts[i], errs[i] = read(item)
			return nil
		})
	}
	_ = group.Wait() // the errors are in errs
	var all []Out
	for _, part := range parts {
		all = append(all, part...)
	}
	return all, errors.Join(errs...)
}

const timeLayout = "2006-01-02T15:04:05.000Z"

func stamp(t time.Time) string { return t.UTC().Format(timeLayout) }
