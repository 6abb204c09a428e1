//go:build unix

package e2e_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/adk/adk/internal/buckettest"
	"github.com/adk/adk/internal/livetest"
)

const (
	withTokens = "agent.json --model stdin --token guest --app-token app"
	asApp      = "?token=app"
)

func get(url, path string) string {
	response := must(http.Get(strings.Replace(strings.TrimSuffix(url, "/call"), "ws", "http", 1) + path))
	defer response.Body.Close()
	return fmt.Sprintf("%d %s", response.StatusCode, must(io.ReadAll(response.Body)))
}

func (d *desk) expectStatus(want int, url string, header ...string) {
	d.t.Helper()
	headers := http.Header{}
	if header != nil {
		headers.Set(header[0], header[1])
	}
	if _, got := connect(d.t, url, headers); got != want {
		d.t.Errorf("%s %v: status %d, want %d", url, header, got, want)
	}
}

func (d *desk) useProvider(server *livetest.Server) {
	for _, name := range []string{"GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_GEMINI_BASE_URL"} {
		d.env = append(d.env, name+"="+server.Getenv(name))
	}
}

func TestACallerMayOnlySpeak(t *testing.T) {
	d := newDesk(t, build(t))
	_, url := d.serve(withTokens)
	d.expectStatus(401, url)
	d.expectStatus(401, url+"?token=gues")
	d.expectStatus(403, url+"?token=guest&user=someone")
	d.expectStatus(404, url+"/other?token=guest")
	d.expectStatus(404, url+"?token=guest&session=chosen")
	d.expectStatus(404, url+"?token=guest&session=../agent")
	d.expectStatus(101, url+"?user=someone", "Authorization", "Bearer app")

	guest := dial(t, url+"?token=guest")
	for _, event := range []string{`{"set":{"yes":true}}`, `{"extracted":{"heard":{"yes":true}}}`, bookCall, reconcile, `"turn"`} {
		guest.say(event).await("a caller may send only")
	}
	guest.say(`{"user":`).await("the text ends")
	guest.say(`{"user":"Hello"}`).await(`"text":"Hello"`)
	d.expectBookings(0)

	dial(t, url+asApp).say(wholeBooking...).await(`"ok":true`)
	d.expect(get(url, "/metrics?token=guest"), "401")
	d.expect(get(url, "/metrics"+asApp), `outcome="ok"} 1`, `adk_calls_refused_total{reason="unauthorized"} 2`, "adk_calls_active")
	d.expect(get(url, "/healthz"), "200 ok")
}

func TestTokensInDotEnvGuardTheServer(t *testing.T) {
	d := newDesk(t, build(t))
	d.writeText(".env", "ADK_APP_TOKEN=app\n")
	_, url := d.serve("agent.json --model stdin")
	d.expectStatus(401, url)
	d.expectStatus(101, url+asApp)
}

func TestDrainReachesACallThatWasTakenOver(t *testing.T) {
	d := newDesk(t, build(t))
	server, url := d.serve(withTokens + " --drain 1ms")
	call, running, release := dial(t, url+asApp), make(chan struct{}), make(chan struct{})
	defer close(release)
	id := member(call.await("ready"), "session")
	d.during.Store(new(func() {
		close(running)
		<-release
	}))
	call.say(wholeBooking...)
	<-running
	dial(t, url+asApp+"&session="+id)
	must(0, server.process.Process.Signal(syscall.SIGTERM))
	call.await(`"reason":"cancelled","unsettled":["book"]`)
}

func TestWithoutATokenOnlyLoopbackIsServed(t *testing.T) {
	d := newDesk(t, build(t))
	d.expect(d.run("adk-run serve agent.json --model stdin --addr :0"), "set ADK_TOKEN", "exit 2")
	d.expect(d.run("adk-run serve missing.json --model stdin --addr 127.0.0.1:0"), "missing.json", "exit 3")
	_, url := d.serve("agent.json --model stdin --speech-only")
	d.expectStatus(403, url, "Host", "pages.example")
	d.expectStatus(403, url, "Origin", "https://pages.example")
	guest := dial(t, url).say(`{"set":{"yes":true}}`, `{"user":"Hello"}`)
	if ready, next := must(guest.receive()), must(guest.receive()); strings.Contains(ready, "book") || next != `{"type":"user","text":"Hello"}` {
		t.Errorf("a caller saw %s and %s", ready, next)
	}
}

func TestAMovedLabelChangesOnlyNewCalls(t *testing.T) {
	d := newDesk(t, build(t))
	provider := livetest.Start(t, livetest.Script{Reply: func(s *livetest.Session, _ string) {
		s.Say(fmt.Sprintf("%s Knows Ada: %t", s.Setup.SystemInstruction.Parts[0].Text, s.Knows("I am Ada")))
	}})
	d.useProvider(provider)
	push := func() { d.expect(d.run("adk-bundle push agent.json --label prod --no-test"), "exit 0") }
	push()
	_, url := d.serve("--bundle desk:prod")
	current := dial(t, url)
	id := member(current.await("ready"), "session")
	current.say(`{"user":"I am Ada"}`).await("First.")

	d.write("agent.json", "Second.", "")
	push()
	dial(t, url+"/desk:prod").say(`{"user":"Hello"}`).await("Second. Knows Ada: false")
	current.say(`{"user":"Still there?"}`).await("First. Knows Ada: true")

	resumed := dial(t, url+"?session="+id)
	current.await("resumed on another connection")
	resumed.say(`{"user":"Back again"}`).await("First. Knows Ada: true")

	d.writeText("agent.json", `{"name":"desk","tools":[{"name":"t"}],"flow":{"steps":[{"id":"a","terminal":true}],"constraints":[{"once":"t"}]}}`)
	push()
	dial(t, url).await("Second.") // the new version's commit is a mock
	d.expect(get(url, "/metrics"), `adk_calls_stale_total{agent="desk:prod"} 1`)
}

func TestACallResumesOnAnotherReplica(t *testing.T) {
	d := newDesk(t, build(t))
	buckettest.Start(t).Configure(func(name, value string) { d.env = append(d.env, name+"="+value) })
	arguments := withTokens + " --drain 300ms --sessions gs://" + buckettest.Name + "/_calls"
	leaving, first := d.serve(arguments)
	_, second := d.serve(arguments)

	call := dial(t, first+asApp+"&user=ada")
	id := member(call.await("ready"), "session")
	d.during.Store(new(func() {
		must(0, leaving.process.Process.Signal(syscall.SIGTERM))
		for !strings.HasPrefix(get(first, "/healthz"), "503") {
			time.Sleep(time.Millisecond)
		}
		d.expectStatus(503, first+asApp)
	}))
	call.say(wholeBooking...).await(`"ok":true`)
	call.await("StatusServiceRestart")
	if err := leaving.process.Wait(); err != nil {
		t.Error(err)
	}
	d.expectStatus(403, second+asApp+"&user=eve&session="+id)
	dial(t, second+asApp+"&session="+id).say(bookCall).await("has already run")
	d.expectBookings(1)
}

func TestACommitOutlivesItsCaller(t *testing.T) {
	d := newDesk(t, build(t))
	_, url := d.serve(withTokens)
	call, gone := dial(t, url+asApp), make(chan struct{})
	id := member(call.await("ready"), "session")
	d.during.Store(new(func() {
		_ = call.socket.CloseNow()
		close(gone)
		time.Sleep(100 * time.Millisecond)
	}))
	call.say(wholeBooking...)
	<-gone
	dial(t, url+asApp+"&session="+id).say(bookCall).await("has already run")
	d.expectBookings(1)
}

func TestEachUserHasTheirOwnMemory(t *testing.T) {
	d := newDesk(t, build(t))
	d.writeText("agent.json", `{"memory":{},"flow":{"steps":[{"id":"a","terminal":true}]}}`)
	_, url := d.serve(withTokens + " --memory facts.db")
	const list = `{"call":{"name":"manage_memory","args":{"operation":"list"}}}`
	dial(t, url+asApp+"&user=ada").say(`{"call":{"name":"manage_memory","args":{"operation":"remember","statement":"Likes the terrace"}}}`).await("accepted")
	for query, want := range map[string]bool{"&user=ada": true, "&user=eve": false, "": false} {
		if facts := dial(t, url+asApp+query).say(list).await("tool_result"); strings.Contains(facts, "terrace") != want {
			t.Errorf("%q has %s", query, facts)
		}
	}
	for _, query := range []string{"&user=Jos%E9", "&user=%20", "&user=ada;eve", "&session=%zz"} {
		d.expectStatus(400, url+asApp+query)
	}
	d.expect(d.run("adk-run agent.json --model stdin --memory facts.db --user Jos\xe9"), "must be UTF-8", "exit 2")
}

func TestLimits(t *testing.T) {
	d := newDesk(t, build(t))
	_, url := d.serve(withTokens + " --max-calls 1 --max-frame 100")
	only := dial(t, url+asApp)
	d.expectStatus(503, url+asApp)
	only.say(`{"user":"` + strings.Repeat("a", 100) + `"}`).await("StatusMessageTooBig")

	_, url = d.serve(withTokens + " --idle 100ms")
	dial(t, url+asApp).await("nothing was sent for 100ms")
}

func TestASlowReaderHoldsUpNobody(t *testing.T) {
	d := newDesk(t, build(t))
	_, url := d.serve(withTokens)
	const most = 1000
	deaf, sent := dial(t, url+asApp), make(chan struct{}, most)
	go func() {
		// Each is quoted back in an error, until the buffers between the two ends are full.
		for range most {
			deaf.send(`{"` + strings.Repeat("a", 100_000) + `":1}`)
			sent <- struct{}{}
		}
	}()
	for flowing := true; flowing; {
		select {
		case <-sent:
		case <-time.After(500 * time.Millisecond):
			flowing = false
		}
	}
	dial(t, url+asApp).say(wholeBooking...).await(`"ok":true`)
}
