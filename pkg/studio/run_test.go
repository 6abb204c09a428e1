package studio_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/adk/adk/internal/livetest"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/studio"
)

type caller struct {
	*testing.T
	ctx  context.Context
	conn *websocket.Conn
}

// onePhase makes a spec that restricts nothing.
const onePhase = `"phases": [{"name": "talk"}], "initial_phase": "talk"`

func noKey(string) string { return "" }

func dial(t *testing.T, getenv func(string) string, text string) caller {
	server := httptest.NewServer(studio.Handler(studio.WithEnvironment(getenv)))
	t.Cleanup(server.Close)
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	t.Cleanup(cancel)
	conn, _, err := websocket.Dial(ctx, server.URL+"/studio/api/run", nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.CloseNow() })
	c := caller{t, ctx, conn}
	c.send("text", text)
	return c
}

func (c caller) send(member string, value any) {
	if err := wsjson.Write(c.ctx, c.conn, object{member: value}); err != nil {
		c.Fatal(err)
	}
}

func (c caller) call(name string, args object) *jsondoc.Node {
	c.send("event", object{"call": object{"name": name, "args": args}})
	return c.await("tool_result", "")
}

// await skips to the next event of a type that contains some text.
func (c caller) await(kind, text string) *jsondoc.Node {
	c.Helper()
	for {
		_, message, err := c.conn.Read(c.ctx)
		if err != nil {
			c.Fatalf("no %s with %q: %v", kind, text, err)
		}
		if event := parse(c.T, string(message)); event.Member("type").Text == kind && strings.Contains(string(message), text) {
			return event
		}
	}
}

func TestAModelIsGoverned(t *testing.T) {
	model := livetest.Start(t, livetest.Script{Reply: func(s *livetest.Session, heard string) {
		if heard == "Book it" {
			s.Call("book_repair", `{"problem": "chain", "day": "Monday"}`)
		}
	}})
	c := dial(t, model.Getenv, bikeShop())
	c.send("event", object{"user": "Book it"})
	expect(t, c.await("tool_refused", "booking_confirmed"), "/name", `"book_repair"`)
}

func TestACallIsSandboxed(t *testing.T) {
	t.Setenv("FLOW_STUDIO_ALLOW_HTTP", "")
	outside := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the binding ran") }))
	defer outside.Close()
	c := dial(t, noKey, `{`+onePhase+`, "tools": [{"name": "look", "response": {"mock": true}, "http": {"url": "`+outside.URL+`"}}]}`)
	expect(t, c.await("ready", ""), "/model", `"stdin"`)
	c.await("warning", "look")
	expect(t, c.call("look", nil), "/result", `{"mock": true}`)
}

func TestOnlyItsOwnPagesMayCall(t *testing.T) {
	server := httptest.NewServer(studio.Handler(studio.WithEnvironment(noKey)))
	defer server.Close()
	for _, options := range []websocket.DialOptions{
		{HTTPHeader: http.Header{"Origin": {"https://studio.example"}}},
		{Host: "studio.example", HTTPHeader: http.Header{"Origin": {"http://studio.example"}}},
	} {
		if _, response, _ := websocket.Dial(t.Context(), server.URL+"/studio/api/run", &options); response == nil || response.StatusCode != http.StatusForbidden {
			t.Errorf("%+v: %+v", options, response)
		}
	}
}

func TestAMessagePastTheLimitEndsTheCall(t *testing.T) {
	c := dial(t, noKey, bikeShop())
	c.await("ready", "")
	err := wsjson.Write(c.ctx, c.conn, object{"text": strings.Repeat(" ", 8<<20)})
	for err == nil {
		_, _, err = c.conn.Read(c.ctx)
	}
	if c.ctx.Err() != nil {
		t.Error("the call went on")
	}
}

func TestASpecWithErrorsStartsNoCall(t *testing.T) {
	c := dial(t, noKey, `{"name": 1}`)
	c.await("error", "name")
	c.await("end", "")
}

func TestAnEditChangesWordsAndOpensNoGate(t *testing.T) {
	c := dial(t, noKey, bikeShop())
	reworded := strings.Replace(bikeShop(), `"say": "Find out`, `"ground": "It rains.", "say": "Sing out`, 1)
	c.send("text", reworded)
	expect(t, c.await("revision", ""), "/current", "true")
	c.send("event", "turn")
	if steer := c.await("steer", "Sing out").Member("text").Text; !strings.Contains(steer, "It rains.") {
		c.await("steer", "It rains.")
	}

	c.send("text", `{`+onePhase+`, "tools": [{"name": "book_repair"}]}`)
	expect(t, c.await("revision", ""), "/current", "false")
	c.send("event", object{"call": object{"name": "book_repair", "args": object{"problem": "chain", "day": "Monday"}}})
	c.await("tool_refused", "booking_confirmed")
}

func TestASkillTakesNewWords(t *testing.T) {
	const text = `{"skills": [{"name": "help", "version": "1", "description": "Helps.", "state": {"x": {"type": "string"}},
		"flow": {"steps": [{"id": "a", "posture": "Old words.", "done": {"is_set": "x"}}]}}]}`
	c := dial(t, noKey, text)
	c.send("event", object{"command": object{"action": "start", "skill": "help", "input": object{}}})
	c.await("steer", "Old words.")
	c.send("text", strings.Replace(text, "Old", "New", 1))
	c.send("event", "turn")
	c.await("steer", "New words.")
}

func TestMemoryLastsForTheConnection(t *testing.T) {
	const text = `{` + onePhase + `, "memory": {}}`
	recalls := func(c caller) bool {
		return strings.Contains(jsondoc.Compact(c.call("recall_context", object{"query": "bicycle"}).Member("result").Value()), "green")
	}
	first := dial(t, noKey, text)
	first.call("manage_memory", object{"operation": "remember", "statement": "My bicycle is green."})
	if same, other := recalls(first), recalls(dial(t, noKey, text)); !same || other {
		t.Errorf("recalled on the same connection: %t; on another: %t", same, other)
	}
}
