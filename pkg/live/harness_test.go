package live_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/adk/adk/internal/livetest"
	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/live"
	"github.com/adk/adk/pkg/sim"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(text string) *jsondoc.Document { return must(jsondoc.Parse([]byte(text))) }

func open(t testing.TB, spec string, options live.Options) *live.Agent {
	t.Helper()
	report := check.Text([]byte(spec))
	if err := report.Err(); err != nil {
		t.Fatal(err)
	}
	if options.Getenv == nil {
		options.Model, options.Getenv = live.StreamModel, func(string) string { return "" }
	}
	agent, err := live.Open(t.Context(), report.Program, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(agent.Close)
	return agent
}

// session is a running call. When it ends, its journal must replay against its spec.
type session struct {
	t       *testing.T
	spec    string
	inputs  chan live.Input
	stop    context.CancelFunc
	done    chan struct{}
	err     error
	journal bytes.Buffer

	mu     sync.Mutex
	events []string
	seen   int
}

func start(t *testing.T, spec string, options live.Options, memory ...live.Memory) *session {
	t.Helper()
	agent := open(t, spec, options)
	ctx, stop := context.WithTimeout(t.Context(), 40*time.Second)
	s := &session{t: t, spec: spec, inputs: make(chan live.Input, 256), stop: stop, done: make(chan struct{})}
	callOptions := live.CallOptions{Journal: &s.journal, OnEvent: func(event live.Event) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.events = append(s.events, string(must(json.Marshal(event))))
	}}
	if memory != nil {
		callOptions.Memory = memory[0]
	}
	go func() {
		defer close(s.done)
		s.err = agent.Run(ctx, s.inputs, callOptions)
	}()
	t.Cleanup(func() {
		stop()
		if <-s.done; t.Failed() {
			t.Logf("events:\n%s", strings.Join(slices.DeleteFunc(s.events, containing(`"type":"status"`)), "\n"))
		}
	})
	return s
}

func startWith(t *testing.T, spec string, script livetest.Script) (*session, *livetest.Server) {
	t.Helper()
	server := livetest.Start(t, script)
	return start(t, spec, live.Options{Getenv: server.Getenv}), server
}

func (s *session) send(events ...string) *session {
	for _, event := range events {
		s.inputs <- live.ParseInput(parse(event).Root)
	}
	return s
}

func containing(parts ...string) func(string) bool {
	return func(text string) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
	}
}

// await waits for an event that holds all the parts, after the last that it found.
func (s *session) await(parts ...string) *session {
	s.t.Helper()
	for ended := false; ; {
		s.mu.Lock()
		i := slices.IndexFunc(s.events[s.seen:], containing(parts...))
		s.mu.Unlock()
		if i >= 0 {
			s.seen += i + 1
			return s
		} else if ended {
			s.t.Fatalf("no further event holds %q", parts)
		}
		select {
		case <-s.done:
			ended = true
		case <-time.After(2 * time.Millisecond):
		}
	}
}

func (s *session) end() *session {
	s.t.Helper()
	close(s.inputs)
	if <-s.done; s.err != nil {
		s.t.Fatal(s.err)
	}
	recording := sim.Recording{Name: "call", Steps: []any{}}
	for line := range strings.Lines(s.journal.String()) {
		must(0, recording.Add(parse(line).Root))
	}
	if text := string(must(json.Marshal(recording))); len(recording.Steps) > 0 {
		if result := sim.Load(parse(s.spec)).Run(sim.Read(parse(text))); !result.Passed {
			s.t.Errorf("the recording fails: %v\n%s", result.Failures, text)
		}
	}
	return s
}

// expect counts the events that hold all the parts.
func (s *session) expect(count int, parts ...string) *session {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	expectIn(s.t, s.events, count, parts...)
	return s
}

func expectIn(t *testing.T, lines []string, count int, parts ...string) {
	t.Helper()
	if found := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !containing(parts...)(line) }); len(found) != count {
		t.Errorf("%d hold %q, not %d, among:\n%s", len(found), parts, count, strings.Join(lines, "\n"))
	}
}

// backend is an HTTP tool that counts its requests.
type backend struct {
	url      string
	requests atomic.Int32
	arrived  chan struct{}
}

func newBackend(t *testing.T, handle http.HandlerFunc) *backend {
	b := &backend{arrived: make(chan struct{}, 64)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewDecoder(r.Body).Decode(new(any)) // or the server would not notice the client leave
		b.requests.Add(1)
		b.arrived <- struct{}{}
		handle(w, r)
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	b.url = server.URL
	return b
}

func (b *backend) expect(t *testing.T, requests int32) {
	t.Helper()
	if got := b.requests.Load(); got != requests {
		t.Errorf("the tool was requested %d times, not %d", got, requests)
	}
}

func answering(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"ref":"R-7"}`) }
func hanging(_ http.ResponseWriter, r *http.Request)   { <-r.Context().Done() }

// booking commits "book", which is bound to url, on a yes. more adds members to the conversation.
func booking(url string, more ...string) string {
	return `{"name":"booking","instruction":"Take bookings.","greeting":"Greet the caller.",
	"tools":[{"name":"book","description":"Books.","save_response_as":"booking","http":{"method":"POST","url":"` + url + `/v1/book"},
		"parameters":{"type":"object","properties":{"size":{"type":"integer"}},"required":["size"]}},
		{"name":"release"}, {"name":"receipt"}],
	"extract":[{"name":"heard","instruction":"Listen.","schema":{"type":"object","required":["size"],"properties":{"size":{"type":"integer"},"yes":{"type":"boolean"}}},
		"promote":[{"field":"size","policy":"overwrite"},{"field":"yes","to":"confirmed","policy":"true_only"}]}],
	"conversation":{` + strings.Join(more, "") + `"name":"booking","require":["done"],"stages":[
		{"id":"ask","say":"Ask how many.","collect":["size"]},
		{"id":"confirm","after":["ask"],"say":"Get a yes.","ground":"Party of {size}.","allow":["book"],
			"commit":{"tool":"book","when":{"is_true":"confirmed"}},"done":{"called_ok":"book"}},
		{"id":"close","after":["confirm"],"say":"Offer a receipt.","allow":["receipt"],"done":{"called_ok":"receipt"}},
		{"id":"done","after":["close"],"terminal":true}]}}`
}

// ungoverned is a spec with these members, whose flow admits every tool.
func ungoverned(members string) string {
	return `{` + members + `,"flow":{"steps":[{"id":"talk","terminal":true}]}}`
}

// listening is the extraction model of a booking.
func listening(x livetest.Extraction) (int, string) {
	return http.StatusOK, map[string]string{
		"Four of us": `{"size":4,"yes":null}`, "yes": "```json\n{\"size\":null,\"yes\":true}\n```", "Make it five": `{"size":5}`, "Thanks": `{}`,
	}[x.LastSaid()]
}

func user(text string) string { return `{"user":"` + text + `"}` }

func callOf(id, name, args string) string {
	return `{"call":{"id":"` + id + `","name":"` + name + `","args":` + args + `}}`
}

func reconcile(operation, outcome string) string {
	return `{"command":{"action":"reconcile","operation":"` + operation + `","outcome":` + outcome + `}}`
}

const (
	turn      = `"turn"`
	agreed    = `{"set":{"size":4,"confirmed":true}}`
	four      = `{"size":4}`
	isResult  = `"type":"tool_result"`
	isRefusal = `"type":"tool_refused"`
	isSteer   = `"type":"steer"`
	isError   = `"type":"error"`
	isWarning = `"type":"warning"`
	isAgent   = `"type":"agent"`
	succeeded = `"ok":true`
	failed    = `"ok":false`
)
