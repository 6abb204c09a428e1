// Package buckettest runs a Cloud Storage emulator on loopback, for tests.
package buckettest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/fsouza/fake-gcs-server/fakestorage"
)

const (
	// Name is that of the only bucket.
	Name = "agents"
	// Token is the access token that every request must carry.
	Token = "dummy-token"
)

// Hook stands between clients and the emulator, to count, delay or fail requests.
type Hook func(w http.ResponseWriter, r *http.Request, emulator http.Handler)

// Bucket is a running emulator.
type Bucket struct {
	server *fakestorage.Server
	url    string
	hook   atomic.Pointer[Hook]
}

// Start serves an empty bucket until the test ends.
func Start(t testing.TB) *Bucket { return start(t, "") }

// StartOnDisk is Start for thousands of objects, which the emulator is slow to hold
// in memory. On disk its reads and writes are not atomic, so they must not race.
func StartOnDisk(t testing.TB) *Bucket { return start(t, t.TempDir()) }

func start(t testing.TB, dir string) *Bucket {
	t.Helper()
	server, err := fakestorage.NewServerWithOptions(fakestorage.Options{NoListener: true, Writer: io.Discard, StorageRoot: dir})
	if err != nil {
		t.Fatal(err)
	}
	server.CreateBucketWithOpts(fakestorage.CreateBucketOpts{Name: Name})
	b := &Bucket{server: server}
	listener := httptest.NewServer(http.HandlerFunc(b.serve))
	t.Cleanup(listener.Close)
	b.url = listener.URL
	return b
}

func (b *Bucket) serve(w http.ResponseWriter, r *http.Request) {
	switch hook := b.hook.Load(); {
	case r.Header.Get("Authorization") != "Bearer "+Token:
		http.Error(w, "wrong token", http.StatusUnauthorized)
	case hook != nil && *hook != nil:
		(*hook)(w, r, b.server.HTTPHandler())
	default:
		b.server.HTTPHandler().ServeHTTP(w, r)
	}
}

// Configure sets the variables that lead Google's client here, and keep it from
// looking for credentials. It takes testing.T's Setenv, or any like it.
func (b *Bucket) Configure(setenv func(name, value string)) {
	setenv("STORAGE_EMULATOR_HOST", b.url)
	setenv("GOOGLE_ACCESS_TOKEN", Token)
}

// Intercept sends every later request through hook, or through none if it is nil.
func (b *Bucket) Intercept(hook Hook) { b.hook.Store(&hook) }

// Write replaces an object with no condition, as another program might.
func (b *Bucket) Write(name string, data []byte) {
	b.server.CreateObject(fakestorage.Object{ObjectAttrs: fakestorage.ObjectAttrs{BucketName: Name, Name: name}, Content: data})
}

// Read returns an object's bytes.
func (b *Bucket) Read(name string) ([]byte, error) {
	object, err := b.server.GetObject(Name, name)
	return object.Content, err
}
