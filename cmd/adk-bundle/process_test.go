package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/adk/adk/cmd/internal/clitest"
	"github.com/adk/adk/pkg/bundle"
)

// user runs the real binary on one store.
type user struct {
	*testStore
	t      *testing.T
	binary string
}

func newUser(t *testing.T, store *testStore) user {
	return user{store, t, filepath.Join(clitest.Build(t, "adk-bundle"), "adk-bundle")}
}

func (u user) command(stdin string, args ...string) *exec.Cmd {
	cmd := exec.Command(u.binary, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), new(bytes.Buffer), new(bytes.Buffer)
	u.configure(func(name, value string) { cmd.Env = append(cmd.Env, name+"="+value) })
	return cmd
}

func output(cmd *exec.Cmd) string { return strings.TrimSpace(fmt.Sprint(cmd.Stdout)) }

func (u user) run(stdin string, args ...string) string {
	u.t.Helper()
	cmd := u.command(stdin, args...)
	if err := cmd.Run(); err != nil {
		u.t.Fatalf("%v: %v\n%s%s", args, err, cmd.Stdout, cmd.Stderr)
	}
	return output(cmd)
}

const racers = 20

// race starts the commands together, and returns the output of those that succeed. The others must exit 1.
func (u user) race(command func(n int) *exec.Cmd) (outputs []string) {
	commands := make([]*exec.Cmd, racers)
	var group sync.WaitGroup
	for n := range commands {
		commands[n] = command(n)
		group.Go(func() { _ = commands[n].Run() })
	}
	group.Wait()
	for _, cmd := range commands {
		if status := cmd.ProcessState.ExitCode(); status == 0 {
			outputs = append(outputs, output(cmd))
		} else if status != 1 {
			u.t.Fatalf("%v exited %d: %s", cmd.Args, status, cmd.Stderr)
		}
	}
	return outputs
}

// history checks the store, and that prod's moves form a chain that ends where it points.
func (u user) history() (ids []string) {
	u.t.Helper()
	u.run("", "verify")
	last := ""
	for line := range strings.Lines(u.run("", "log", "a", "prod")) {
		var move bundle.Move
		if err := json.Unmarshal([]byte(line), &move); err != nil || move.Previous != last {
			u.t.Fatalf("after %q comes %s: %v", last, line, err)
		}
		ids, last = append(ids, move.Version), move.Version
	}
	if label, err := u.read("a/labels/prod"); string(label) != last {
		u.t.Fatalf("the log ends at %s, and the label holds %q: %v", last, label, err)
	}
	return ids
}

func numbered(n int) string {
	return fmt.Sprintf(`{"name":"a","instruction":"Version %d.","flow":{"steps":[{"id":"end","terminal":true}]}}`, n)
}

var release = []string{"push", "--label", "prod", "--jq", ".version"}

func TestTwentyRacingProcesses(t *testing.T) {
	onBothStores(t, func(t *testing.T, newStore func(*testing.T) *testStore) {
		u := newUser(t, newStore(t))
		ids := u.race(func(n int) *exec.Cmd { return u.command(numbered(n), release...) })
		logged := u.history()
		if len(ids) != racers || !slices.Equal(slices.Sorted(slices.Values(ids)), slices.Sorted(slices.Values(logged))) {
			t.Fatalf("pushed %v, and logged %v", ids, logged)
		}

		start := u.run(numbered(racers), release...)
		winners := u.race(func(n int) *exec.Cmd {
			return u.command("", "label", "a", "prod", ids[n], "--if", start, "--jq", ".version")
		})
		if got := u.history(); len(winners) != 1 || !slices.Equal(got, append(logged, start, winners[0])) {
			t.Errorf("%v won, and the log is %v", winners, got)
		}

		same := u.race(func(n int) *exec.Cmd {
			return u.command(strings.Repeat(" ", n)+numbered(-1), "push", "-m", fmt.Sprint(n), "--jq", `"\(.created) \(.message) \(.created_at)"`)
		})
		slices.Sort(same)
		stored := u.run("", "get", "a", "--meta", "--jq", `"\(.message) \(.created_at)"`)
		if want := append(slices.Repeat([]string{"false " + stored}, racers-1), "true "+stored); !slices.Equal(same, want) {
			t.Errorf("pushes of one spec gave %q, and stored %q", same, stored)
		}
	})
}

func TestKillsInMidPush(t *testing.T) {
	onBothStores(t, func(t *testing.T, newStore func(*testing.T) *testStore) {
		u, scratch := newUser(t, newStore(t)), newUser(t, newDirectory(t))
		want := []string{u.run(numbered(0), release...)}
		killed := 0
		for n := range 9 {
			text := numbered(n + 1)
			id := scratch.run(text, release...)
			cmd := u.command(text, release...)
			// Each of these is the last write before the kill, in turn.
			key := []string{"a/versions/" + id + ".json", "a/versions/" + id + ".meta.json", "a/labels/prod"}[n%3]
			if u.killOnceWritten(cmd, key) {
				killed++
			}
			if got := u.history(); !slices.Equal(got, want) && !slices.Equal(got, append(want, id)) {
				t.Fatalf("after a kill at %s the log is %v", key, got)
			}
			u.run(text, release...)
			want = append(want, id)
			if got := u.history(); !slices.Equal(got, want) || u.run("", "get", "a:prod") != text {
				t.Fatalf("after pushing again the log is %v, want %v", got, want)
			}
		}
		t.Logf("%d of 9 pushes were still running when killed", killed)
	})
}

func (u user) killOnceWritten(cmd *exec.Cmd, key string) (killed bool) {
	before, _ := u.read(key)
	if err := cmd.Start(); err != nil {
		u.t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for len(ended) == 0 {
		if now, _ := u.read(key); !bytes.Equal(now, before) {
			_ = cmd.Process.Signal(os.Kill) // it may just have ended
			break
		}
	}
	return <-ended != nil
}

func TestPagedListingsAnd503s(t *testing.T) {
	u := newUser(t, newBucket(t))
	var requests, pages atomic.Int64
	u.emulator.Intercept(func(w http.ResponseWriter, r *http.Request, emulator http.Handler) {
		query := r.URL.Query()
		if query.Has("prefix") {
			query.Set("maxResults", "2")
			r.URL.RawQuery = query.Encode()
		}
		if query.Get("pageToken") != "" {
			pages.Add(1)
		}
		// Every other request fails, but for listings: their failures have a test in the objects package.
		if query.Has("prefix") || requests.Add(1)%2 == 0 {
			emulator.ServeHTTP(w, r)
			return
		}
		emulator.ServeHTTP(httptest.NewRecorder(), r) // done, but the reply is lost
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	var ids []string
	for n := range 3 {
		ids = append(ids, u.run(numbered(n), "push", "--jq", "select(.created).version"))
	}
	u.run("", "label", "a", "prod", ids[0], "--if", "none")
	u.run("", "label", "a", "prod", ids[1], "--if", ids[0])
	u.run("", "rollback", "a", "prod")
	listed := strings.Fields(u.run("", "list", "a", "--jq", ".version"))
	u.emulator.Intercept(nil)
	if got := u.history(); !slices.Equal(got, []string{ids[0], ids[1], ids[0]}) || !slices.Equal(listed, ids) || pages.Load() == 0 {
		t.Errorf("pushed %v, logged %v, and listed %v with %d further pages", ids, got, listed, pages.Load())
	}
}

func TestABucketThatRefusesIsNotAnEmptyOne(t *testing.T) {
	u := newUser(t, newBucket(t))
	u.emulator.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusForbidden) })
	for _, args := range [][]string{{"push"}, {"list"}, {"list", "a"}, {"get", "a:prod"}, {"log", "a", "prod"}, {"rollback", "a", "prod"}, {"verify"}} {
		cmd := u.command(numbered(0), args...)
		if err := cmd.Run(); cmd.ProcessState.ExitCode() != 3 || !strings.Contains(fmt.Sprint(cmd.Stderr), "403") || output(cmd) != "" {
			t.Errorf("%v: %v\n%s%s", args, err, cmd.Stdout, cmd.Stderr)
		}
	}
}
