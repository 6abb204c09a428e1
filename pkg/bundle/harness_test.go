package bundle

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/adk/adk/internal/buckettest"
	"github.com/adk/adk/pkg/internal/objects"
	"github.com/adk/adk/pkg/jsondoc"
)

// fixture is a store, and a way to write into it behind its back.
type fixture struct {
	*Store
	t     *testing.T
	plant func(key, text string)
}

func onBothStores(t *testing.T, test func(*testing.T, fixture)) {
	onDirectoryAnd(t, buckettest.Start, test)
}

func onDirectoryAnd(t *testing.T, start func(testing.TB) *buckettest.Bucket, test func(*testing.T, fixture)) {
	t.Run("directory", func(t *testing.T) {
		dir := t.TempDir()
		test(t, fixture{open(t, dir), t, func(key, text string) {
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, key)), 0o777))
			must(t, os.WriteFile(filepath.Join(dir, key), []byte(text), 0o666))
		}})
	})
	t.Run("bucket", func(t *testing.T) {
		bucket := start(t)
		bucket.Configure(t.Setenv)
		test(t, fixture{open(t, "gs://"+buckettest.Name+"/team/"), t, func(key, text string) { bucket.Write("team/"+key, []byte(text)) }})
	})
}

func open(t *testing.T, location string) *Store {
	store, err := Open(location)
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return store
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantKind(t *testing.T, err, kind error) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("got the error %v, want %v", err, kind)
	}
}

func parse(t testing.TB, text string) *jsondoc.Document {
	t.Helper()
	doc, err := jsondoc.Parse([]byte(text))
	must(t, err)
	return doc
}

func numbered(t testing.TB, name string, n int) *jsondoc.Document {
	return parse(t, fmt.Sprintf(`{"name":%q,"instruction":"Version %d.","flow":{"steps":[{"id":"end","terminal":true}]}}`, name, n))
}

// push stores count versions, and returns their ids.
func (f fixture) push(name string, count int) (ids []string) {
	for n := range count {
		pushed, err := f.Push(f.t.Context(), numbered(f.t, name, n), PushOptions{})
		must(f.t, err)
		ids = append(ids, pushed.ID)
	}
	return ids
}

func (f fixture) label(name, id string) {
	f.t.Helper()
	_, err := f.Label(f.t.Context(), name, "prod", id, "")
	must(f.t, err)
}

// wantLog checks that prod went through exactly these versions, and that the store is sound.
func (f fixture) wantLog(name string, want ...string) {
	f.t.Helper()
	moves, err := f.Log(f.t.Context(), name, "prod")
	must(f.t, err)
	got := []string{""}
	for _, move := range moves {
		if move.Previous != got[len(got)-1] {
			f.t.Fatalf("the chain is broken at %v in %v", move, moves)
		}
		got = append(got, move.Version)
	}
	if !slices.Equal(got[1:], want) {
		f.t.Fatalf("prod went through %v, want %v", got[1:], want)
	}
	verdicts, err := f.Verify(f.t.Context(), name)
	must(f.t, err)
	if slices.ContainsFunc(verdicts, func(v Verdict) bool { return !v.OK }) {
		f.t.Fatalf("the store is damaged: %v", verdicts)
	}
}

// watched returns another handle on the store, which calls before ahead of each operation.
func (f fixture) watched(before func(operation string) error) *Store {
	return &Store{f.location, watcher{f.objects, before}}
}

type watcher struct {
	objects.Store
	before func(operation string) error
}

func (w watcher) Get(ctx context.Context, key string) ([]byte, objects.Revision, error) {
	if err := w.before("get " + key); err != nil {
		return nil, objects.Absent, err
	}
	return w.Store.Get(ctx, key)
}

func (w watcher) Stat(ctx context.Context, key string) (objects.Info, error) {
	if err := w.before("stat " + key); err != nil {
		return objects.Info{}, err
	}
	return w.Store.Stat(ctx, key)
}

func (w watcher) Put(ctx context.Context, key string, data []byte, old objects.Revision) (objects.Info, error) {
	if err := w.before("put " + key); err != nil {
		return objects.Info{}, err
	}
	return w.Store.Put(ctx, key, data, old)
}

func (w watcher) List(ctx context.Context, prefix string) ([]string, error) {
	if err := w.before("list " + prefix); err != nil {
		return nil, err
	}
	return w.Store.List(ctx, prefix)
}
