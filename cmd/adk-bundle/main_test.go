package main

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/adk/adk/cmd/internal/clitest"
	"github.com/adk/adk/internal/buckettest"
)

// testStore is an empty store, whose objects a test can reach behind the command's back.
type testStore struct {
	location string
	read     func(key string) ([]byte, error)
	write    func(key string, data []byte) error
	// emulator runs beside a directory too, so that no mistake can lead to Google.
	emulator *buckettest.Bucket
}

func newDirectory(t *testing.T) *testStore {
	dir := filepath.Join(t.TempDir(), "store")
	return &testStore{
		location: dir,
		emulator: buckettest.Start(t),
		read:     func(key string) ([]byte, error) { return os.ReadFile(filepath.Join(dir, key)) },
		write: func(key string, data []byte) error {
			if err := os.MkdirAll(filepath.Join(dir, path.Dir(key)), 0o777); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(dir, key), data, 0o666)
		},
	}
}

func newBucket(t *testing.T) *testStore {
	const prefix = "team/voice/"
	bucket := buckettest.Start(t)
	return &testStore{
		location: "gs://" + buckettest.Name + "/" + prefix,
		emulator: bucket,
		read:     func(key string) ([]byte, error) { return bucket.Read(prefix + key) },
		write: func(key string, data []byte) error {
			bucket.Write(prefix+key, data)
			return nil
		},
	}
}

func (s *testStore) configure(setenv func(name, value string)) {
	setenv("ADK_BUNDLES", s.location)
	s.emulator.Configure(setenv)
}

func onBothStores(t *testing.T, test func(t *testing.T, newStore func(*testing.T) *testStore)) {
	t.Run("directory", func(t *testing.T) { test(t, newDirectory) })
	t.Run("bucket", func(t *testing.T) { test(t, newBucket) })
}

// TestScripts adds two commands: "object KEY" prints a stored object, and
// "plant KEY PATH" writes a file there, or all the files of a directory below it.
func TestScripts(t *testing.T) {
	onBothStores(t, func(t *testing.T, newStore func(*testing.T) *testStore) {
		params := clitest.Params(t)
		setup := params.Setup
		params.Setup = func(env *testscript.Env) error {
			store := newStore(t)
			store.configure(env.Setenv)
			env.Values["store"] = store
			return setup(env)
		}
		params.Cmds["object"], params.Cmds["plant"] = object, plant
		testscript.Run(t, params)
	})
}

func object(ts *testscript.TestScript, negated bool, args []string) {
	data, err := ts.Value("store").(*testStore).read(args[0])
	if negated != (err != nil) {
		ts.Fatalf("reading %s: %v", args[0], err)
	}
	_, err = ts.Stdout().Write(data)
	ts.Check(err)
}

func plant(ts *testscript.TestScript, _ bool, args []string) {
	root := ts.MkAbs(args[1])
	ts.Check(filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		key := path.Join(args[0], filepath.ToSlash(file[len(root):]))
		return ts.Value("store").(*testStore).write(key, []byte(ts.ReadFile(file)))
	}))
}
