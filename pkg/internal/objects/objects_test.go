package objects

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/adk/adk/internal/buckettest"
)

func open(t *testing.T, location string) Store {
	store, err := Open(location)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func emulated(t *testing.T) (Store, *buckettest.Bucket) {
	bucket := buckettest.Start(t)
	bucket.Configure(t.Setenv)
	return open(t, "gs://"+buckettest.Name), bucket
}

func onBothStores(t *testing.T, test func(*testing.T, Store)) {
	t.Run("directory", func(t *testing.T) { test(t, open(t, "file://"+filepath.Join(t.TempDir(), "new"))) })
	t.Run("bucket", func(t *testing.T) {
		store, _ := emulated(t)
		test(t, store)
	})
}

func put(t *testing.T, store Store, key, text string, old Revision) Revision {
	t.Helper()
	info, err := store.Put(t.Context(), key, []byte(text), old)
	if err != nil {
		t.Fatal(err)
	}
	return info.Revision
}

func TestAWriteNeedsTheCurrentRevision(t *testing.T) {
	onBothStores(t, func(t *testing.T, store Store) {
		if _, _, err := store.Get(t.Context(), "a/b"); !errors.Is(err, fs.ErrNotExist) {
			t.Fatalf("reading nothing gave %v", err)
		}
		first := put(t, store, "a/b", "x", Absent)
		last := put(t, store, "a/b", "x", put(t, store, "a/b", "y", first))
		for _, stale := range []Revision{Absent, first} {
			if _, err := store.Put(t.Context(), "a/b", []byte("z"), stale); !errors.Is(err, ErrChanged) {
				t.Errorf("writing over %q gave %v", stale, err)
			}
		}
		if data, revision, err := store.Get(t.Context(), "a/b"); string(data) != "x" || revision != last {
			t.Errorf("got %q at %q, %v", data, revision, err)
		}
	})
}

func TestListingStopsAtFolders(t *testing.T) {
	onBothStores(t, func(t *testing.T, store Store) {
		for _, key := range []string{"a/x1", "a/x2/deep", "a/x2/deeper", "a/y", "ab"} {
			put(t, store, key, "", Absent)
		}
		for prefix, want := range map[string]string{"": "a/ ab", "a/": "a/x1 a/x2/ a/y", "a/x": "a/x1 a/x2/", "b/": ""} {
			if got, err := store.List(t.Context(), prefix); err != nil || strings.Join(got, " ") != want {
				t.Errorf("%q lists %v, %v", prefix, got, err)
			}
		}
	})
}

func TestNoKeyLeavesTheStore(t *testing.T) {
	onBothStores(t, func(t *testing.T, store Store) {
		for _, key := range []string{"../a", "/a", "a/../../b", `..\a`, "a//b", ".lock"} {
			_, putErr := store.Put(t.Context(), key, nil, Absent)
			_, _, getErr := store.Get(t.Context(), key)
			_, statErr := store.Stat(t.Context(), key)
			_, listErr := store.List(t.Context(), key)
			if got := strings.Count(fmt.Sprint(putErr, getErr, statErr, listErr), "is not a key"); got != 4 {
				t.Errorf("%q gave %v, %v, %v, %v", key, putErr, getErr, statErr, listErr)
			}
		}
	})
}

func TestNoLinkLeavesADirectory(t *testing.T) {
	inside, outside := t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(inside, "a")); err != nil {
		t.Skip(err)
	}
	_, err := open(t, inside).Put(t.Context(), "a/b", nil, Absent)
	if written, _ := os.ReadDir(outside); err == nil || len(written) > 0 {
		t.Errorf("got %v, and wrote %v", err, written)
	}
}

func TestMalformedLocations(t *testing.T) {
	for _, location := range []string{"", "file://", "gs://", "gs:///a", "gs:/a", "gs://A B", "gs://a/../b", "gs://a?x", "s3://a"} {
		if _, err := Open(location); err == nil {
			t.Errorf("%q opens", location)
		}
	}
}

func TestAListingGoesOnFromThePageThatFailed(t *testing.T) {
	store, server := emulated(t)
	store.(*bucket).pageSize = 10
	var want []string
	for n := range 21 {
		want = append(want, fmt.Sprintf("a/%04d", n))
		server.Write(want[n], nil)
	}
	var requests atomic.Int64
	server.Intercept(func(w http.ResponseWriter, r *http.Request, emulator http.Handler) {
		if requests.Add(1) == 2 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		emulator.ServeHTTP(w, r)
	})
	if got, err := store.List(t.Context(), "a/"); !slices.Equal(got, want) || requests.Load() != 4 {
		t.Errorf("%d requests listed %d keys: %v", requests.Load(), len(got), err)
	}
}

func TestAWriteWhoseReplyWasLost(t *testing.T) {
	for _, ours := range []bool{true, false} {
		store, bucket := emulated(t)
		bucket.Intercept(func(w http.ResponseWriter, r *http.Request, emulator http.Handler) {
			bucket.Intercept(nil)
			if ours {
				emulator.ServeHTTP(httptest.NewRecorder(), r)
			} else {
				bucket.Write("a", []byte("x"))
			}
			w.WriteHeader(http.StatusServiceUnavailable)
		})
		if _, err := store.Put(t.Context(), "a", []byte("x"), Absent); ours && err != nil || !ours && !errors.Is(err, ErrChanged) {
			t.Errorf("when the first write was ours (%t), got %v", ours, err)
		}
	}
}
