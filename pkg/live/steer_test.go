package live_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/adk/adk/internal/livetest"
	"github.com/adk/adk/pkg/live"
)

func phased(runtime string) string {
	return `{"instruction":"Base.","runtime":{` + runtime + `},"tools":[{"name":"look"},{"name":"pay"}],"initial_phase":"one","phases":[
		{"name":"one","instruction":"First.","tools":["look"],"needs":["go"],"on_enter":[{"context":"Welcome."}],"transitions":[{"to":"two","when":{"is_true":"go"}}]},
		{"name":"two","instruction":"Second.","tools":["pay"],"prompt_on_enter":true}]}`
}

// sent returns the frames of a call, once the server has read them all.
func sent(s *session, server *livetest.Server) []string {
	s.end()
	for _, session := range server.Sessions() {
		<-session.Closed()
	}
	return server.Received()
}

func TestSteeringModes(t *testing.T) {
	const update = `"role":"user","parts":[{"text":"System instruction update, which replaces your previous instructions: Base.\n\nSecond."`
	for _, c := range []struct {
		mode, model string
		vertex      bool
		want        []string
	}{
		{"instruction_update", "", false, []string{update}},
		{"hybrid", "", true, []string{`"role":"system","parts":[{"text":"Base.\n\nSecond."`}},
		{"context_injection", "", false, []string{"I can use now are: pay.", `"role":"model","parts":[{"text":"Second."`}},
		{"context_update", "", false, []string{"contextUpdate", `Base.\n\nSecond.`, `"name":"pay"`}},
		{"context_update", "gemini-3.1-flash-live-preview", false, []string{update}},
		{"hybrid", "gemini-2.5-flash-native-audio-latest", false, []string{`"role":"model","parts":[{"text":"Base.\n\nSecond."`}},
	} {
		t.Run(c.mode+" "+c.model, func(t *testing.T) {
			server := livetest.Start(t, livetest.Script{})
			options := live.Options{Model: c.model, Getenv: server.Getenv}
			if c.vertex {
				options.Getenv = server.VertexGetenv
			}
			s := start(t, phased(`"steering":"`+c.mode+`"`), options).send(`{"set":{"go":true}}`, user("Hello"))
			frames := sent(s, server)
			expectIn(t, frames, 1, c.want...)
			expectIn(t, frames, 1, "First.")
			expectIn(t, frames, 1, "Welcome.")
			expectIn(t, frames, 1, `{"clientContent":{"turnComplete":true}}`)
			if hides := c.want[0] == "contextUpdate"; strings.Contains(frames[0], `"pay"`) == hides || server.Sessions()[0].Declares("look") == hides {
				t.Errorf("hiding tools should be %t: %s", hides, frames[0])
			}
			s.expect(2, isAgent)
		})
	}
}

func TestPhaseRepairNudges(t *testing.T) {
	s := start(t, phased(`"repair":{"nudge_after":2,"escalate_after":9}`), live.Options{})
	s.send(turn, callOf("a", "pay", "{}"), turn, turn).end().await(isRefusal, "current phase").await(isSteer, "not yet collected go", `"reply":true`)
	s.expect(1, "not yet collected")
}

func TestPostureComesBeforeTheResultThatOpenedIt(t *testing.T) {
	s, server := startWith(t, booking(newBackend(t, answering).url), livetest.Script{Reply: eager})
	frames := sent(s.send(agreed, user("go")), server)
	posture, result := slices.IndexFunc(frames, containing("Offer a receipt.")), slices.IndexFunc(frames, containing("toolResponse"))
	if posture < 0 || result != posture+1 {
		t.Errorf("the frames are %q", frames)
	}
	expectIn(t, frames, 1, "Before finishing")
}

func TestDeferredDelivery(t *testing.T) {
	const spec = `{"runtime":{"context_delivery":"deferred"},"conversation":{"name":"c","stages":[{"id":"a","say":"Say A.","collect":["a"]},
		{"id":"b","after":["a"],"say":"Say B.","collect":["b"]},{"id":"c","after":["b"],"say":"Say C.","collect":["c"]},
		{"id":"d","after":["c"],"say":"Say D.","collect":["d"],"timing":{"context_delivery":"immediate"}}]}}`
	s := start(t, spec, live.Options{}).send(`{"set":{"a":1}}`, turn, `{"set":{"b":1}}`, turn, user("Hello"), `{"set":{"c":1}}`).end()
	s.await(isSteer, "Say A.").await(`"active":["c"]`).await(isSteer, "Say C.").await("Hello").await(isSteer, "Say D.").expect(0, "Say B.")
}

func TestVerbatimFramesAndWatchers(t *testing.T) {
	const spec = `{"watch":[{"key":"n","condition":"changed","effects":[{"prompt":"Remark on it."},{"set":{"seen":true}}]}],"conversation":{"name":"c","stages":[
		{"id":"a","verbatim":"This call is recorded.","collect":["n"],"frame":{"name":"f","slots":[{"name":"n","state_key":"n","recognizer":"integer"}]}}]}}`
	const notice = `{"agent":"Hello. This call is recorded."}`
	s := start(t, spec, live.Options{}).send(user("We are 4"), `{"agent":"We record."}`, turn, notice, `"interrupt"`, turn, user("mark"))
	s.await(isSteer, "Remark on it.", `"reply":true`).await(`"text":"mark"`).expect(0, `"done":["a"]`)
	s.send(notice, turn).end().expect(1, `"done":["a"]`)
}

func TestTimers(t *testing.T) {
	const spec = `{"runtime":{"soft_turn_timeout_ms":50},"state":{"waiting":{"default":true}},
		"patterns":[{"name":"p","when":{"is_true":"waiting"},"sustained_secs":0,"effects":[{"set":{"late":true}},{"context":"It is late."}]}],
		"conversation":{"name":"c","stages":[{"id":"a","collect":["n"],"timing":{"reprompt_after_ms":50,"reprompt":"Still there?"}}]}}`
	s, server := startWith(t, spec, livetest.Script{Reply: func(s *livetest.Session, heard string) {
		if heard == "hm" {
			s.LeaveOpen()
		} else {
			s.Say(heard)
		}
	}})
	s.await(isAgent, "Still there?").await(isSteer, "It is late.").expect(1, isSteer, "Still there?")
	s.send(user("hm"), user("hello")).await(isAgent, "hello").await(isAgent, "Still there?")
	expectIn(t, sent(s, server), 2, "Still there?")
}

func TestExtractionTriggers(t *testing.T) {
	extractor := func(trigger string) string {
		return `{"name":"` + trigger + `","trigger":"` + trigger + `","instruction":"` + trigger + `","schema":{"type":"object","properties":{"go":{"type":"boolean"}}}}`
	}
	spec := strings.Replace(phased(""), "{", `{"models":{"extraction":"side"},"extract":[`+extractor("every_turn")+`,`+extractor("after_tool_call")+`,`+
		extractor("on_generation_complete")+`,`+extractor("on_phase_change")+`],`, 1)
	var mu sync.Mutex
	var ran []string
	s, _ := startWith(t, spec, livetest.Script{
		Reply: func(s *livetest.Session, _ string) {
			if !s.Knows("tool look") {
				s.Call("look", "{}")
			}
		},
		Extract: func(x livetest.Extraction) (int, string) {
			mu.Lock()
			defer mu.Unlock()
			ran = append(ran, x.Model+" "+strings.Fields(x.Instruction)[0])
			if strings.HasPrefix(x.Instruction, "every_turn") {
				return http.StatusOK, `{"go":true}`
			}
			return http.StatusOK, `{"go":"maybe"}`
		},
	})
	s.send(user("yes")).end().expect(1, `"phase":"two"`).expect(1, isWarning, "after_tool_call", "does not fit the schema")
	for trigger, runs := range map[string]int{"every_turn": 1, "after_tool_call": 1, "on_generation_complete": 2, "on_phase_change": 1} {
		expectIn(t, ran, runs, "side "+trigger)
	}
}

func TestBadInputsLeaveTheCallGoing(t *testing.T) {
	s := start(t, booking(nowhere), live.Options{})
	bad := []string{
		`7`, `"trun"`, `{"usr":"x"}`, `{"user":" "}`, `{"user":"a","turn":true}`, `{"set":[]}`, `{"audio":"!"}`, `{"audio":"AAA="}`, `{"call":{}}`,
		`{"call":{"name":"book","arguments":{}}}`, `{"call":{"name":"book","args":[]}}`, `{"command":{"action":"fly"}}`,
		`{"command":{"action":"start","skill":"s"}}`, `{"extracted":{"herd":{}}}`, `{"extracted":{"heard":{"size":4,"yes":"yes"}}}`,
	}
	s.send(bad...).send(turn, user("Hello")).end().expect(len(bad), isError).expect(1, "Hello").expect(0, `"active":["confirm"]`)

	s, _ = startWith(t, booking(nowhere), livetest.Script{})
	s.send(`{"extracted":{"heard":{"yes":true}}}`, callOf("a", "receipt", "{}"), turn).end().expect(3, isError, "speak for the model")
}

// notebook remembers one fact.
type notebook struct {
	mu   sync.Mutex
	seat string
	log  []string
}

func (n *notebook) note(text string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.log = append(n.log, text)
}

func (n *notebook) Recall(context.Context, map[string]any) (any, error) { return []string{n.seat}, nil }

func (n *notebook) Manage(_ context.Context, args map[string]any) (any, error) {
	n.note("manage " + args["statement"].(string))
	return true, nil
}

func (n *notebook) Ingest(_ context.Context, utterance string) error {
	n.note("ingest " + utterance)
	return nil
}

func (n *notebook) Values(context.Context, []string) (map[string]string, error) {
	return map[string]string{"seating": n.seat}, nil
}

func TestMemory(t *testing.T) {
	const spec = `{"memory":{"slots":[{"predicate":"seating","to":"seat"}]},"watch":[{"key":"n","condition":"changed","effects":[{"remember":"Party of {state.n}"}]}],
		"conversation":{"name":"c","stages":[{"id":"a","say":"Ask for a seat.","collect":["seat"]},{"id":"b","after":["a"],"ground":"By the {seat}.","collect":["n"]}]}}`
	memory := &notebook{seat: "window"}
	s := start(t, spec, live.Options{}, memory).send(callOf("a", "recall_context", `{"query":"seat"}`), user("Hello there"), turn, `{"set":{"n":2}}`).end()
	s.expect(0, "Ask for a seat.").expect(1, isSteer, "By the window.").expect(1, isResult, `["window"]`)
	expectIn(t, memory.log, 1, "ingest Hello there")
	expectIn(t, memory.log, 1, "manage Party of 2")
}

func TestLossyTranscriptDropsOnlyTranscripts(t *testing.T) {
	inputs, release, counts := make(chan live.Input), make(chan struct{}), map[live.EventType]int{}
	go func() {
		for range 1000 {
			inputs <- live.Input{Agent: "word"}
		}
		close(release)
		close(inputs)
	}()
	must(0, open(t, ungoverned(`"runtime":{"lossy_transcript":true}`), live.Options{}).Run(t.Context(), inputs, live.CallOptions{OnEvent: func(event live.Event) {
		<-release
		counts[event.Type]++
	}}))
	if counts[live.EventAgent] == 0 || counts[live.EventAgent] > 500 || counts[live.EventReady] != 1 || counts[live.EventEnd] != 1 {
		t.Errorf("got %v", counts)
	}
}
