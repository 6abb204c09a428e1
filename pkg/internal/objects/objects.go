// Package objects keeps named objects in a directory or in a Cloud Storage
// bucket. Every write is whole or absent, and conditional on what it replaces.
package objects

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"strings"
	"time"

	"github.com/adk/adk/pkg/jsondoc"
)

// Store is safe for concurrent use, and for use by several processes. A key is a
// path with forward slashes, of which no part is empty or starts with a dot.
type Store interface {
	// Get reads an object. The error for a missing one is fs.ErrNotExist.
	Get(ctx context.Context, key string) ([]byte, Revision, error)
	// Stat describes an object. The error for a missing one is fs.ErrNotExist.
	Stat(ctx context.Context, key string) (Info, error)
	// Put writes an object if it is still at the revision old, and is otherwise ErrChanged.
	Put(ctx context.Context, key string, data []byte, old Revision) (Info, error)
	// List returns, sorted, the keys that start with prefix and have no slash
	// after it. Deeper keys are cut after that slash, so they appear as a folder.
	List(ctx context.Context, prefix string) ([]string, error)
	Close() error
}

// Revision tells one write of a key from every other, even of the same bytes.
type Revision string

// Absent is the revision of an object that does not exist.
const Absent Revision = ""

// Info describes one write.
type Info struct {
	Revision Revision
	Written  time.Time
}

// MaxBytes limits one object.
const MaxBytes = jsondoc.MaxBytes

var (
	// ErrChanged means that another writer came first.
	ErrChanged = errors.New("changed by another writer")
	// ErrTooLarge means that an object passes MaxBytes.
	ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxBytes>>20)
)

var scheme = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]+):/`)

// Open takes a path, file://PATH or gs://BUCKET[/PREFIX]. It does no I/O, so an
// error means that the location is malformed.
func Open(location string) (Store, error) {
	if rest, ok := strings.CutPrefix(location, "gs://"); ok {
		return openBucket(rest)
	}
	path, isURI := strings.CutPrefix(location, "file://")
	if path == "" || !isURI && scheme.MatchString(path) {
		return nil, errors.New("use a directory, file://PATH or gs://BUCKET[/PREFIX]")
	}
	return directory{path: path}, nil
}

// OpenPrivate is Open, but the files and folders that it creates are for their owner alone.
func OpenPrivate(location string) (Store, error) {
	store, err := Open(location)
	if d, isDirectory := store.(directory); isDirectory {
		d.umask = 0o077
		return d, nil
	}
	return store, err
}

func checkKey(key string) error {
	if !fs.ValidPath(key) || strings.Contains("/"+key, "/.") || strings.Contains(key, `\`) {
		return fmt.Errorf("%q is not a key", key)
	}
	return nil
}

// checkPrefix accepts what some key starts with.
func checkPrefix(prefix string) error { return checkKey(prefix + "x") }

func checkWrite(key string, data []byte) error {
	if len(data) > MaxBytes {
		return ErrTooLarge
	}
	return checkKey(key)
}

func readAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if len(data) > MaxBytes {
		return nil, ErrTooLarge
	}
	return data, err
}
