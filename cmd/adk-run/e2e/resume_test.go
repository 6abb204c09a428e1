//go:build unix

package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const resumable = "adk-run agent.json --model stdin --session call-1"

func TestKilledAtEachEventNeverBooksTwice(t *testing.T) {
	bin := build(t)
	events := strings.Count(newDesk(t, bin).run(resumable, wholeBooking...), "\n")
	if events < 10 {
		t.Fatalf("a booking has only %d events", events)
	}
	for seen := range events {
		t.Run(fmt.Sprint(seen), func(t *testing.T) {
			d := newDesk(t, bin)
			call := d.start(resumable).say(wholeBooking...)
			for range seen {
				must(call.receive())
			}
			call.kill()
			output := d.run(resumable, wholeBooking...)
			d.expect(output, "exit 0")
			// Killed between storing the intent and sending it, the call cannot know that nothing was sent.
			if unsent := d.bookings.Load() == 0 && strings.Contains(output, `"unsettled":["book"]`); !unsent {
				d.expectBookings(1)
			}
		})
	}
}

func TestKilledWhileTheCommitRuns(t *testing.T) {
	d := newDesk(t, build(t))
	call, killed := d.start(resumable), make(chan struct{})
	d.during.Store(new(func() {
		call.kill()
		close(killed)
	}))
	call.say(wholeBooking...)
	<-killed
	d.expect(d.run(resumable, bookCall), `"resumed":true`, `"unsettled":["book"]`, "may already have run")
	d.expect(d.run(resumable, reconcile, bookCall), `"active":["bye"]`, "has already run")
	d.expectBookings(1)
}

func TestTwoProcessesNeverHoldOneSession(t *testing.T) {
	d := newDesk(t, build(t))
	first := d.start(resumable).say(append(upToTheYes[:5:5], `"turn"`, `{"set":[]}`)...)
	first.await("must be an object") // an event that saves nothing, after all that do
	d.expect(d.run(resumable, bookCall), `"ok":true`)
	first.say(bookCall).await("another call has taken over the session")
	d.expectBookings(1)
}

func TestRedactedValuesStayOutOfTheSnapshot(t *testing.T) {
	d := newDesk(t, build(t))
	d.write("agent.json", "First.", `{"kind":"redact","keys":["card"]}`)
	expectNoSecret := func() {
		t.Helper()
		path := filepath.Join(d.dir, "calls", "call-1.json")
		if saved := string(must(os.ReadFile(path))); strings.Contains(saved, "1111") || must(os.Stat(path)).Mode()&0o077 != 0 {
			t.Errorf("the snapshot is readable, or holds the card: %s", saved)
		}
	}
	d.run(resumable, append(upToTheYes[:5:5], `"turn"`)...)
	expectNoSecret()
	d.expect(d.run(resumable, bookCall), `"active":["ask"]`, "tool_refused")
	d.during.Store(&expectNoSecret)
	d.expect(d.run(resumable, wholeBooking...), `"ok":true`)
	expectNoSecret()
	d.expect(d.run(resumable, wholeBooking...), `"active":["ask"]`, "has already run")
	d.expectBookings(1)
}

func TestTasksResume(t *testing.T) {
	d := newDesk(t, build(t))
	d.writeText("agent.json", fmt.Sprintf(`{"runtime":{"persistence":{"fs":{"dir":"calls"}},"session_id":"s"},"skills":[{"name":"desk","version":"1",
		"tools":[{"name":"book","http":{"method":"POST","url":%q},"effect":{"kind":"commit","idempotency_argument":"key"}}]}]}`, d.url))
	const (
		line    = "adk-run agent.json --model stdin"
		propose = `{"call":{"name":"desk__book","args":{"key":"k"}}}`
		approve = `{"command":{"action":"decide","operation":"operation-1","approve":true}}`
	)
	d.run(line, `{"call":{"name":"start_desk"}}`, propose)
	call, killed := d.start(line), make(chan struct{})
	call.await(`"type":"approval"`)
	d.during.Store(new(func() {
		call.kill()
		close(killed)
	}))
	call.say(approve)
	<-killed
	d.expect(d.run(line, approve, propose), `"unsettled":["operation-1"]`, "no longer pending", "tool_refused")
	d.expectBookings(1)
}

func TestASessionIsNeverResumedByAccident(t *testing.T) {
	d := newDesk(t, build(t))
	for range 2 {
		d.expect(d.run("adk-run agent.json --model stdin", wholeBooking...), `"session":"`, `"ok":true`)
	}
	d.expectBookings(2)
}

func TestBadSessions(t *testing.T) {
	d := newDesk(t, build(t))
	for _, id := range []string{"../agent", "a/b", ".lock", `a\b`, "a..b", strings.Repeat("a", 129)} {
		d.expect(d.run("adk-run agent.json --model stdin --session "+id), "a session id is", "exit 2")
	}
	for text, want := range map[string]string{
		`{"format":1,"eng`: "damaged", `{"format":2}`: "has format 2", `{"state":{}}`: "not a snapshot", `{"format":1,"agent":"other"}`: "with the agent 'other'",
	} {
		d.writeText("calls/call-1.json", text)
		d.expect(d.run(resumable, wholeBooking...), want, "exit 3")
		d.expect(string(must(os.ReadFile(filepath.Join(d.dir, "calls/call-1.json")))), text)
	}
	d.expect(d.run(resumable+" --sessions agent.json", wholeBooking...), "exit 3")
	d.expect(d.run(resumable+" --sandbox"), "needs a place for snapshots", "exit 2")
	d.expectBookings(0)
}

func TestFormat1SnapshotsOpen(t *testing.T) {
	d := newDesk(t, build(t))
	d.writeText("calls/call-1.json", string(must(os.ReadFile("testdata/snapshot-1.json"))))
	d.expect(d.run(resumable, bookCall, reconcile), `"active":["confirm"]`, "may already have run", `"args":{"note":"table"}`, `"active":["bye"]`)
	d.expectBookings(0)
}
