package memory

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func tempPath(t *testing.T) string { return filepath.Join(t.TempDir(), "a #1 100%25 mode=ro.db") }

func open(t *testing.T, path string) *File {
	t.Helper()
	f, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

func user(t *testing.T, f *File, id string) Store {
	store, err := f.User(id)
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func TestUsersAreKeptApart(t *testing.T) {
	f := open(t, tempPath(t))
	ann := knowing(t, user(t, f, "ann"), "seating_preference: patio")
	for _, id := range []string{"Ann", "ann ", "an", "%", "ann\x00", "' OR 1=1 --"} {
		other := knowing(t, user(t, f, id))
		values, _ := other.Values(t.Context(), other.Slots)
		want(t, []any{listed(t, other), recalled(t, other, object{"query": "patio"}), len(values)}, []any{"[]", "", 0})
		manage(t, other, "remember", "seating_preference: bar")
		manage(t, other, "forget", "everything")
	}
	want(t, listed(t, ann), "[seating_preference: patio]")
	for _, shared := range []string{" ", "Jos\xe9"} {
		if _, err := f.User(shared); err == nil {
			t.Errorf("%q could be the id of several users", shared)
		}
	}
}

func TestForgettingLeavesNoTraceOnDisk(t *testing.T) {
	path := tempPath(t)
	f := open(t, path)
	m := knowing(t, user(t, f, "ann"))
	var facts []Fact
	for i := range 900 {
		facts = append(facts, Fact{Statement: fmt.Sprintf("%s group%d %s", []string{"zanzibar", "kept"}[i%10/9], i*7%5, strings.Repeat("x", 1+i%200))})
	}
	want(t, m.Store.update(t.Context(), func([]Fact) ([]Fact, error) { return facts, nil }), nil)
	recalled(t, m, object{"query": "zanzibar"})
	for group := range 5 {
		manage(t, m, "forget", fmt.Sprint("zanzibar group", group))
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	onDisk, _ := os.ReadFile(path)
	if len(entries) != 1 || bytes.Contains(onDisk, []byte("zanz")) || bytes.Count(onDisk, []byte("kept")) < 90 {
		t.Errorf("%d files, with %d traces", len(entries), bytes.Count(onDisk, []byte("zanz")))
	}
}

func TestProcessesShareAFile(t *testing.T) {
	if path := os.Getenv("SHARED_MEMORY"); path != "" {
		m := knowing(t, user(t, open(t, path), "ann"))
		for i := range 10 {
			manage(t, m, "remember", fmt.Sprintf("process%d fact%d", os.Getpid(), i))
		}
		want(t, manage(t, m, "forget", fmt.Sprintf("process%d fact0", os.Getpid()))["status"], "accepted")
		return
	}
	path := tempPath(t)
	failures := make(chan string)
	for range 4 {
		go func() {
			process := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
			process.Env = append(os.Environ(), "SHARED_MEMORY="+path)
			output, err := process.CombinedOutput()
			if err == nil {
				output = nil
			}
			failures <- string(output)
		}()
	}
	for range 4 {
		want(t, <-failures, "")
	}
	want(t, strings.Count(listed(t, knowing(t, user(t, open(t, path), "ann"))), "fact"), 4*9)
}

// The fixture stands for the files that users have. Never make it again: a new version adds one of its own.
func TestOpensVersion1(t *testing.T) {
	path := tempPath(t)
	fixture, err := os.ReadFile("testdata/v1.db")
	want(t, err, nil)
	want(t, os.WriteFile(path, fixture, 0o600), nil)
	m := knowing(t, user(t, open(t, path), "ann"), "Has a dog")
	values, _ := m.Values(t.Context(), m.Slots)
	want(t, values["seating_preference"], "patio")
	want(t, recalled(t, m, object{"query": "birthday dog", "scope": "recent"}), "Booked for her son's birthday")
}

func TestOtherFilesAreRefusedAndLeftAlone(t *testing.T) {
	for statement, message := range map[string]string{
		"PRAGMA user_version = 2": "version 2", "PRAGMA application_id = 0": "another program's", "": "not a database",
	} {
		path := tempPath(t)
		if statement == "" {
			want(t, os.WriteFile(path, []byte(`{"name":"agent"}`), 0o600), nil)
		} else {
			_, err := open(t, path).db.Exec(statement)
			want(t, err, nil)
		}
		before, _ := os.ReadFile(path)
		_, err := Open(t.Context(), path)
		if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), message) || !slices.Equal(before, after) {
			t.Errorf("%q: got %v", statement, err)
		}
	}
}
