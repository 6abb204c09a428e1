package live_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/adk/adk/internal/livetest"
	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/live"
)

const nowhere = "http://127.0.0.1:1" // for a binding that is replaced or never reached

// counted is a tool that returns how often it has run, or fails with each of errs first.
func counted(errs ...error) (live.ToolFunc, *atomic.Int32) {
	runs := new(atomic.Int32)
	return func(context.Context, live.Invocation) (any, error) {
		if n := int(runs.Add(1)); n <= len(errs) {
			return nil, errs[n-1]
		}
		return map[string]int32{"run": runs.Load()}, nil
	}, runs
}

func withTool(name string, tool live.ToolFunc) live.Options {
	return live.Options{Tools: map[string]live.ToolFunc{name: tool}}
}

func TestEveryCallGetsOneAnswer(t *testing.T) {
	tool, runs := counted()
	s := start(t, ungoverned(`"tools":[{"name":"t","parameters":{"type":"object","properties":{"n":{"type":"integer"}}}}]`), withTool("t", tool))
	s.send(callOf("a", "t", `{"n":1}`), callOf("a", "t", `{"n":1.0}`), callOf("a", "t", `{"n":2}`), callOf("b", "t", `{"n":"x"}`), callOf("c", "u", "{}")).end()
	s.expect(2, isResult, `"run":1`).expect(1, isRefusal, "belongs to another call").expect(1, isRefusal, `"id":"b"`, "not valid").expect(1, isRefusal, "no tool 'u'")
	if runs.Load() != 1 {
		t.Errorf("it ran %d times", runs.Load())
	}
}

func TestRepeatInOneBatchRunsOnce(t *testing.T) {
	tool := newBackend(t, answering)
	s, server := startWith(t, booking(tool.url), livetest.Script{Reply: func(s *livetest.Session, heard string) {
		if call := `{"id":"a","name":"book","args":{"size":4}}`; heard == "go" {
			s.Send(`{"toolCall":{"functionCalls":[` + call + `,` + call + `,{"id":"b","name":"receipt"},{"id":"c","name":"receipt","args":{"k":1,"k":2}}]}}`)
			s.Response()
		}
	}})
	s.send(agreed, user("go")).end().expect(2, isResult, succeeded).expect(1, isRefusal, `"id":"c"`)
	expectIn(t, server.Received(), 1, "toolResponse")
	tool.expect(t, 1)
}

func TestUnknownOutcomeHoldsUntilReconciled(t *testing.T) {
	tool, runs := counted(live.ErrUnknownOutcome, context.DeadlineExceeded)
	s := start(t, booking(nowhere), withTool("book", tool))
	s.send(agreed, reconcile("book", `{"status":"failed","error":"x"}`), callOf("a", "book", four), turn, callOf("b", "book", four))
	s.await(isError, "only an unknown outcome").await(isResult, `"unknown":true`).await(isRefusal, "outcome is not known")
	s.send(reconcile("a", `{"status":"failed","error":"never arrived"}`), callOf("c", "book", four), callOf("d", "book", four))
	s.await(isResult, `"id":"a"`, "never arrived").await(isResult, `"id":"c"`, `"unknown":true`).await(isRefusal, `"id":"d"`)
	s.send(reconcile("book", `{"status":"succeeded","result":{"ref":"R-9"}}`), callOf("e", "book", four)).end()
	s.await(`"active":["close"]`).await(isRefusal, "already run").expect(0, "unsettled")
	if runs.Load() != 2 || !strings.Contains(s.journal.String(), `"key":"booking","old":null,"new":{"ref":"R-9"}`) {
		t.Errorf("it ran %d times, and the journal is %s", runs.Load(), &s.journal)
	}
}

func TestReconcileNeverGuessesBetweenCommits(t *testing.T) {
	const spec = `{"tools":[{"name":"book"},{"name":"pay"}],"flow":{"steps":[{"id":"a","terminal":true}],"constraints":[{"once":"book"},{"once":"pay"}]}}`
	tool, runs := counted(live.ErrUnknownOutcome, live.ErrUnknownOutcome)
	agent, sessions := open(t, spec, live.Options{Tools: map[string]live.ToolFunc{"book": tool, "pay": tool}}), must(live.OpenSessions(""))
	must(runSaved(t.Context(), agent, sessions, callOf("a", "book", "{}")))
	const failure = `{"status":"failed","error":"x"}`
	events := must(runSaved(t.Context(), agent, sessions, callOf("a", "pay", "{}"), reconcile("a", failure), callOf("b", "book", "{}"), callOf("c", "pay", "{}"), reconcile("pay", failure)))
	expectIn(t, events, 1, isError, "several calls have the id 'a'")
	expectIn(t, events, 1, `"type":"end"`, `"unsettled":["book"]`)
	if runs.Load() != 2 {
		t.Errorf("they ran %d times", runs.Load())
	}
}

func TestInterruptedCommit(t *testing.T) {
	for _, interruption := range []string{`{"toolCallCancellation":{"ids":["a"]}}`, `{"serverContent":{"interrupted":true}}`} {
		for _, answers := range []bool{true, false} {
			t.Run(fmt.Sprint(interruption, answers), func(t *testing.T) {
				release := make(chan struct{})
				tool := newBackend(t, func(w http.ResponseWriter, r *http.Request) {
					select {
					case <-release:
						answering(w, r)
					case <-r.Context().Done():
					}
				})
				s, server := startWith(t, booking(tool.url), livetest.Script{Reply: func(s *livetest.Session, heard string) {
					switch heard {
					case "go":
						s.Ask("a", "book", four)
						<-tool.arrived
						s.Send(interruption)
					case "again":
						s.Call("book", four)
					}
				}})
				s.send(agreed, user("go"), user("again")).await(isWarning, "interrupted").await(isRefusal, "outcome is not known")
				if answers {
					close(release)
				} else {
					s.send(reconcile("a", `{"status":"succeeded","result":{"ref":"R-7"}}`))
				}
				s.await(isResult, succeeded).send(user("again")).end().await(isRefusal, "already run")
				expectIn(t, server.Received(), 0, "toolResponse", `"id":"a"`)
				expectIn(t, server.Received(), 1, "clientContent", "R-7")
				tool.expect(t, 1)
			})
		}
	}
}

func TestCancelledCallNamesItsUnsettledCommit(t *testing.T) {
	tool := newBackend(t, hanging)
	s := start(t, booking(tool.url), live.Options{}).send(agreed, callOf("a", "book", four))
	<-tool.arrived
	s.stop()
	s.await(`"type":"end"`, `"reason":"cancelled"`, `"unsettled":["book"]`)
}

func TestPanicIsAnUnknownOutcome(t *testing.T) {
	tool := func(context.Context, live.Invocation) (any, error) { panic("oops") }
	start(t, booking(nowhere), withTool("book", tool)).send(agreed, callOf("a", "book", four)).end().expect(1, isResult, "oops", `"unknown":true`)
}

func TestIdempotencyKey(t *testing.T) {
	tool, runs := counted()
	spec := `{"state":{"shop":{"default":"s1"}},"tools":[{"name":"pay"}],"conversation":{"name":"c","stages":[{"id":"a","collect":["x"]}],
		"policies":[{"kind":"commit","tool":"pay","idempotency_key":"{shop}/{order}"}]}}`
	s := start(t, spec, withTool("pay", tool))
	s.send(callOf("a", "pay", `{"order":1}`), callOf("b", "pay", `{"order":1}`), callOf("c", "pay", `{"order":2}`), callOf("d", "pay", "{}"), callOf("e", "pay", "{}")).end()
	s.expect(2, `"run":1`).expect(1, `"id":"c"`, `"run":2`).expect(1, `"id":"e"`, `"run":4`)
	if runs.Load() != 4 {
		t.Errorf("it ran %d times", runs.Load())
	}
}

func TestIdempotencyKeyComparesNumbersByValue(t *testing.T) {
	const spec = `{"tools":[{"name":"pay"}],"conversation":{"name":"c","stages":[{"id":"a","collect":["x"]}],
		"policies":[{"kind":"commit","tool":"pay","idempotency_key":"{order}"}]}}`
	for _, c := range []struct {
		first, second string
		runs          int32
	}{
		{`1`, `1.0`, 1}, {`1.50`, `15e-1`, 1}, {`"100"`, `1E2`, 1}, {`0`, `-0.0`, 1}, {`{"a":[2]}`, `{"a":[2.0]}`, 1},
		{`12345678901234567890`, `12345678901234567890.0`, 1}, {`12345678901234567890`, `12345678901234567891`, 2}, {`1.5`, `15`, 2},
	} {
		tool, runs := counted()
		start(t, spec, withTool("pay", tool)).send(callOf("a", "pay", `{"order":`+c.first+`}`), callOf("b", "pay", `{"order":`+c.second+`}`)).end()
		if runs.Load() != c.runs {
			t.Errorf("%s and then %s ran %d times", c.first, c.second, runs.Load())
		}
	}
}

func TestCompensationFollowsOnlyACertainFailure(t *testing.T) {
	book, _ := counted(errors.New("full"), live.ErrUnknownOutcome)
	var released []string
	release := func(_ context.Context, call live.Invocation) (any, error) {
		released = append(released, fmt.Sprint(call.Args))
		return true, nil
	}
	spec := booking(nowhere, `"policies":[{"kind":"commit","tool":"book","compensate_with":"release"}],`)
	s := start(t, spec, live.Options{Tools: map[string]live.ToolFunc{"book": book, "release": release}})
	s.send(agreed, callOf("a", "book", four), callOf("b", "book", `{"size":5}`)).end().expect(1, isResult, "full")
	if fmt.Sprint(released) != "[map[size:4]]" || !strings.Contains(s.journal.String(), "compensated:book") {
		t.Errorf("released %v; the journal is %s", released, &s.journal)
	}
}

func TestGuardCanOnlyRefuse(t *testing.T) {
	asked := 0
	tool, runs := counted()
	options := withTool("book", tool)
	options.Guard = func(_ context.Context, call live.Invocation) error {
		if asked++; call.Args["size"] != call.State["size"] {
			return errors.New("that is not the size agreed")
		}
		return nil
	}
	s := start(t, booking(nowhere), options).send(callOf("a", "book", four), agreed, callOf("b", "book", `{"size":9}`), callOf("c", "book", four)).end()
	s.await(isRefusal, "not permitted yet").await(isRefusal, "not the size agreed").await(isResult, succeeded)
	if asked != 2 || runs.Load() != 1 {
		t.Errorf("the guard was asked %d times, and the tool ran %d", asked, runs.Load())
	}
}

func TestBackgroundTool(t *testing.T) {
	const spec = `{"tools":[{"name":"slow","scheduling":"interrupt","set_state":{"ready":true}},{"name":"quick"}],
		"flow":{"steps":[{"id":"a","done":{"called_ok":"slow"}}]}}`
	for model, wantFrames := range map[string][]string{
		"gemini-3.8-live":                    {"toolResponse", `"status":"completed"`, `"scheduling":"INTERRUPT"`},
		"gemini-live-2.5-flash-native-audio": {"clientContent", "I called slow", "completed"},
	} {
		t.Run(model, func(t *testing.T) {
			release := make(chan struct{})
			server := livetest.Start(t, livetest.Script{Reply: func(s *livetest.Session, _ string) {
				if !s.Knows("running") {
					s.Say(fmt.Sprint(s.Call("slow", "{}")["status"], " ", s.Call("quick", "{}")["ok"]))
				}
			}})
			options := withTool("slow", func(context.Context, live.Invocation) (any, error) { <-release; return 7, nil })
			options.Model, options.Getenv = model, server.VertexGetenv
			s := start(t, spec, options).send(user("go"), `{"set":{}}`).await(isAgent, "running true").expect(0, `"done":["a"]`)
			close(release)
			s.await(isResult, `"result":7`).await(`"done":["a"]`)
			s.stop()
			<-server.Sessions()[0].Closed()
			expectIn(t, server.Received(), 1, wantFrames...)
		})
	}
}

func TestFillerCue(t *testing.T) {
	release := make(chan struct{})
	spec := `{"tools":[{"name":"t"}],"conversation":{"name":"c","stages":[{"id":"a","done":{"called_ok":"t"},"timing":{"filler_after_ms":1}}]}}`
	s := start(t, spec, withTool("t", func(context.Context, live.Invocation) (any, error) { <-release; return 1, nil }))
	s.send(callOf("a", "t", "{}")).await(`"type":"filler"`, `"name":"t"`)
	time.Sleep(250 * time.Millisecond)
	close(release)
	s.end().expect(1, `"type":"filler"`)
}

func TestResolvers(t *testing.T) {
	const spec = `{"tools":[{"name":"rate","parameters":{"type":"object","required":["city"]}},{"name":"secret"},{"name":"pay"}],"conversation":{"name":"c","stages":[
		{"id":"ask","collect":["city"],"allow":["secret"],"resolve":[{"slot":"price","resolver":"rate","args":["city"],"ttl_secs":60}]},
		{"id":"quote","after":["ask"],"say":"Quote.","ground":"Price {price}.","commit":{"tool":"pay","when":{"is_true":"yes"}},
			"resolve":[{"slot":"secret"},{"slot":"paid","resolver":"pay"}]}]}}`
	var ran []string
	tools := map[string]live.ToolFunc{}
	for _, name := range []string{"rate", "secret", "pay"} {
		tools[name] = func(_ context.Context, call live.Invocation) (any, error) {
			if ran = append(ran, fmt.Sprint(name, call.Args)); call.Args["city"] == "Nowhere" {
				return nil, nil
			}
			return 90, nil
		}
	}
	s := start(t, spec, live.Options{Tools: tools})
	s.send(turn, `{"set":{"city":"Nowhere","yes":true}}`, turn, turn, `{"set":{"city":"Oslo"}}`, turn, turn).end().expect(1, isSteer, "Price 90.")
	if want := "[ratemap[city:Nowhere] ratemap[city:Oslo] secretmap[]]"; fmt.Sprint(ran) != want {
		t.Errorf("ran %v, not %s", ran, want)
	}
}

func TestOpenRefuses(t *testing.T) {
	tool, _ := counted()
	mocked := `{"tools":[{"name":"pay"}],"flow":{"steps":[{"id":"a","done":{"called_ok":"pay"}}],"constraints":[{"once":"pay"}]}}`
	for want, c := range map[string]struct {
		spec    string
		options live.Options
	}{
		"still a mock: pay":    {mocked, live.Options{RefuseMockCommits: true, Model: live.StreamModel}},
		"does not declare":     {mocked, live.Options{Tools: map[string]live.ToolFunc{"pai": tool}, Model: live.StreamModel}},
		"set GEMINI_API_KEY":   {mocked, live.Options{}},
		"the spec has errors":  {`{"name":1}`, live.Options{}},
		"MCP command 'server'": {ungoverned(`"mcp":["server"]`), live.Options{AllowCommand: func(string) bool { return false }, Model: live.StreamModel}},
	} {
		c.options.Getenv = func(string) string { return "" }
		if _, err := live.Open(t.Context(), check.Text([]byte(c.spec)).Program, c.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, not %q", err, want)
		}
	}
}

func TestASpecCannotChooseWhereTheKeyIsSent(t *testing.T) {
	const path = "projects/p/locations/l/publishers/google/models/m"
	getenv := livetest.Start(t, livetest.Script{}).Getenv
	for _, c := range []struct {
		model            string
		sandbox, allowed bool
	}{
		{"gemini-3.8-flash", true, true}, {"models/m@001", true, true}, {path, false, true},
		{path, true, false}, {"../files/m", false, false}, {"projects/p/../../m", false, false}, {"m?key=x", false, false}, {"%2e%2e", false, false},
	} {
		extract := `"extract":[{"name":"x","instruction":"i","schema":{"type":"object"},"model":"` + c.model + `"}]`
		for _, spec := range []string{ungoverned(extract), ungoverned(`"models":{"extraction":"` + c.model + `"}`), `{"skills":[{"name":"s","version":"1",` + extract + `}]}`} {
			agent, err := live.Open(t.Context(), check.Text([]byte(spec)).Program, live.Options{Getenv: getenv, Sandbox: c.sandbox})
			if c.allowed && err == nil {
				agent.Close()
			} else if c.allowed || !errors.Is(err, live.ErrNotAllowed) {
				t.Errorf("%s, sandbox %t: %v", spec, c.sandbox, err)
			}
		}
	}
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, errors.New("disk full") }

func TestJournalThatCannotBeWrittenEndsTheCall(t *testing.T) {
	tool := newBackend(t, answering)
	inputs := make(chan live.Input, 2)
	inputs <- live.ParseInput(parse(agreed).Root)
	inputs <- live.ParseInput(parse(callOf("a", "book", four)).Root)
	if err := open(t, booking(tool.url), live.Options{}).Run(t.Context(), inputs, live.CallOptions{Journal: brokenWriter{}}); err == nil {
		t.Error("the call went on")
	}
	tool.expect(t, 0)
}
