package memory

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	_ "modernc.org/sqlite" // the driver
)

const (
	applicationID = 0x61646b6d // "adkm"
	version       = 1

	schema = `
CREATE TABLE facts (
  id        INTEGER PRIMARY KEY,
  user      TEXT NOT NULL,
  statement TEXT NOT NULL,
  kind      TEXT NOT NULL,
  about     TEXT NOT NULL,
  predicate TEXT NOT NULL,
  value     TEXT NOT NULL,
  stored_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
) STRICT;
CREATE INDEX facts_by_user ON facts (user);`

	// The journal is left as a rollback journal, which goes at each commit. A write-ahead log would
	// keep forgotten facts for as long as any process had the file open.
	settings = "_txlock=immediate&_pragma=busy_timeout(15000)&_pragma=secure_delete(on)"
)

// File holds the facts of any number of users. Several processes may have it open.
type File struct{ db *sql.DB }

// Open opens a file, or creates one that only its owner can read.
func Open(ctx context.Context, path string) (*File, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if created, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil {
		created.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	source := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: settings}
	db, err := sql.Open("sqlite", source.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // calls then queue in order, instead of polling for the file's lock
	f := &File{db}
	if err := f.transact(ctx, func(tx *sql.Tx) error { return prepare(ctx, tx) }); err != nil {
		db.Close()
		return nil, fmt.Errorf("%s cannot be used as memory: %w", path, err)
	}
	return f, nil
}

func prepare(ctx context.Context, tx *sql.Tx) error {
	var application, found, objects int
	err := tx.QueryRowContext(ctx, `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&application, &found, &objects)
	switch {
	case err != nil:
	case application == 0 && objects == 0:
		_, err = tx.ExecContext(ctx, fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d; %s", applicationID, version, schema))
	case application != applicationID:
		err = errors.New("it is another program's database")
	case found != version:
		err = fmt.Errorf("its schema has version %d, and this release reads version %d", found, version)
	}
	return err
}

// Close closes the file. Its stores fail from then on.
func (f *File) Close() error { return f.db.Close() }

// User returns the store of one user, from which no other's facts can be reached.
func (f *File) User(id string) (Store, error) {
	// JSON would make one id of several that are not UTF-8.
	if strings.TrimSpace(id) == "" || !utf8.ValidString(id) {
		return nil, errors.New("memory in a file needs the id of a user, in UTF-8")
	}
	return userStore{f, id}, nil
}

func (f *File) transact(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := f.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

type userStore struct {
	*File
	user string
}

func (userStore) lasts() bool { return true }

func (s userStore) read(ctx context.Context) ([]Fact, error) { return s.load(ctx, s.db.QueryContext) }

func (s userStore) load(ctx context.Context, query func(context.Context, string, ...any) (*sql.Rows, error)) (facts []Fact, err error) {
	rows, err := query(ctx, `SELECT id, statement, kind, about, predicate, value FROM facts WHERE user = ? ORDER BY id`, s.user)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var f Fact
		if err := rows.Scan(&f.id, &f.Statement, &f.Kind, &f.About, &f.Predicate, &f.Value); err != nil {
			return nil, err
		}
		facts = append(facts, f)
	}
	return facts, rows.Err()
}

func (s userStore) update(ctx context.Context, edit func([]Fact) ([]Fact, error)) error {
	return s.transact(ctx, func(tx *sql.Tx) error {
		facts, err := s.load(ctx, tx.QueryContext)
		if err != nil {
			return err
		}
		removed := map[int64]bool{}
		for _, f := range facts {
			removed[f.id] = true
		}
		if facts, err = edit(facts); err != nil {
			return err
		}
		for _, f := range facts {
			if delete(removed, f.id); f.id != 0 {
				continue
			}
			if _, err := tx.ExecContext(ctx, `INSERT INTO facts (user, statement, kind, about, predicate, value) VALUES (?, ?, ?, ?, ?, ?)`,
				s.user, f.Statement, f.Kind, f.About, f.Predicate, f.Value); err != nil {
				return err
			}
		}
		for id := range removed {
			if _, err := tx.ExecContext(ctx, `DELETE FROM facts WHERE id = ?`, id); err != nil {
				return err
			}
		}
		return nil
	})
}

// erase rebuilds the file. secure_delete overwrites a row where it stands, but not the copies
// that it left behind when SQLite moved it from page to page.
func (s userStore) erase(ctx context.Context) error {
	_, err := s.db.ExecContext(ctx, `VACUUM`)
	return err
}
