package live_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/adk/adk/internal/buckettest"
	"github.com/adk/adk/pkg/live"
)

func TestASessionServesOneRun(t *testing.T) {
	tool, runs := counted()
	agent, sessions := open(t, booking(nowhere), withTool("book", tool)), must(live.OpenSessions(""))
	must(runSaved(t.Context(), agent, sessions, agreed))
	book := func(session *live.Session) error {
		return agent.Run(t.Context(), inputsOf(callOf("a", "book", four)), live.CallOptions{Session: session})
	}
	used, garbled := must(sessions.Open(t.Context(), "s")), must(sessions.Open(t.Context(), "t"))
	garbled.User = "Jos\xe9"
	must(0, book(used))
	for name, session := range map[string]*live.Session{"used": used, "never opened": {}, "not UTF-8": garbled} {
		if book(session) == nil {
			t.Errorf("a session that is %s held a call", name)
		}
	}
	expectIn(t, must(runSaved(t.Context(), agent, sessions, callOf("b", "book", four))), 1, isRefusal, "already run")
	if runs.Load() != 1 {
		t.Errorf("it ran %d times", runs.Load())
	}
}

func TestRedactedValuesStayOffTheDisk(t *testing.T) {
	const spec = `{"memory":{},"tools":[{"name":"check","save_response_as":"verdict","response":"4111 2222 is fine"},{"name":"find","response":{"card":"41112222"}}],
		"conversation":{"name":"c","policies":[{"kind":"redact","keys":["card"]}],"stages":[{"id":"a","collect":["note"]},{"id":"b","after":["a"],"collect":["x"]}]}}`
	const noted = `{"set":{"note":"Use 4111-2222"}}`
	for name, events := range map[string][]string{
		"in arguments alone":    {callOf("a", "check", `{"card":"41112222"}`)},
		"in a result alone":     {callOf("a", "find", "{}"), noted},
		"in a slot's old value": {`{"set":{"card":"41112222"}}`, noted, turn, `{"set":{"note":"None"}}`},
	} {
		t.Run(name, func(t *testing.T) {
			dir, agent := t.TempDir(), open(t, spec, live.Options{})
			file := must(live.OpenMemory(t.Context(), filepath.Join(dir, "facts.db")))
			defer file.Close()
			inputs := inputsOf(append([]string{managing("remember", "Pays with 41112222")}, events...)...)
			must(0, agent.Run(t.Context(), inputs, live.CallOptions{
				Session: must(must(live.OpenSessions(dir)).Open(t.Context(), "s")), Memory: must(agent.Memory(file, "ann")),
			}))
			for _, name := range []string{"s.json", "facts.db"} {
				if bytes.Contains(must(os.ReadFile(filepath.Join(dir, name))), []byte("4111")) {
					t.Errorf("%s holds the card", name)
				}
			}
		})
	}
}

// The second that a crash loses may have held a correction.
func TestOnlyACallThatEndedKeepsItsYesInABucket(t *testing.T) {
	bucket := buckettest.Start(t)
	bucket.Configure(t.Setenv)
	tool, runs := counted()
	agent, sessions := open(t, booking(nowhere), withTool("book", tool)), must(live.OpenSessions("gs://"+buckettest.Name))
	defer sessions.Close()
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	inputs, ended := make(chan live.Input), make(chan error)
	go func() { ended <- agent.Run(ctx, inputs, live.CallOptions{Session: must(sessions.Open(ctx, "s"))}) }()
	inputs <- live.ParseInput(parse(agreed).Root)
	for saved := []byte{}; !bytes.Contains(saved, []byte(`"confirmed":true`)) && ctx.Err() == nil; saved, _ = bucket.Read("s.json") {
		time.Sleep(5 * time.Millisecond)
	}
	if ctx.Err() != nil {
		t.Error("the yes was never saved")
	}
	expectIn(t, must(runSaved(t.Context(), agent, sessions, callOf("a", "book", four))), 1, isRefusal, "'confirmed' must be true")
	if stop(); <-ended == nil {
		t.Error("the first call ended by itself")
	}

	must(runSaved(t.Context(), agent, sessions, agreed))
	if must(runSaved(t.Context(), agent, sessions, callOf("b", "book", four))); runs.Load() != 1 {
		t.Errorf("it ran %d times", runs.Load())
	}
}
