package live_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"
	"google.golang.org/genai"

	"github.com/adk/adk/internal/corpus"
	"github.com/adk/adk/internal/livetest"
	"github.com/adk/adk/pkg/live"
)

var greeter = ungoverned(`"greeting":"Greet the caller."`)

func TestGoAway(t *testing.T) {
	for name, midTurn := range map[string]bool{"between turns": false, "by timer, in a turn that does not end": true} {
		t.Run(name, func(t *testing.T) {
			var warned atomic.Bool
			s, server := startWith(t, greeter, livetest.Script{Reply: func(s *livetest.Session, heard string) {
				if heard == "one" && !warned.Swap(true) {
					if s.Send(`{"goAway":{"timeLeft":"0.400s"}}`); midTurn {
						<-s.Closed()
					}
				}
				s.Say("Heard " + heard)
			}})
			s.send(user("one")).await(isAgent, "Heard one")
			<-server.Sessions()[0].Closed()
			frames := sent(s.send(user("two")), server)
			expectIn(t, frames, 1, "Greet the caller.")
			expectIn(t, frames, 1, `"setup"`, `"handle":"handle-`, "slidingWindow")
			s.expect(1, isAgent, "Heard one").expect(1, isAgent, "Heard two").expect(0, isWarning)
		})
	}
}

func TestRefusedHandleFallsBackToTheTranscript(t *testing.T) {
	s, server := startWith(t, greeter, livetest.Script{Setup: func(setup *genai.LiveClientSetup) (websocket.StatusCode, string) {
		if setup.SessionResumption.Handle != "" {
			return 1007, "Invalid session handle."
		}
		return 0, ""
	}})
	s.send(user("My name is Ada"), `{"set":{"mark":1}}`, `7`).await(isError)
	server.Sessions()[0].Close(1011, "Deadline expired")
	s.await(isWarning, "1011", "Deadline expired").await(isWarning, "Invalid session handle.", "from the transcript").send(user("two")).end()
	if last := server.Sessions()[2]; !last.Knows("user: My name is Ada") || !last.Knows("model: OK.") || last.Knows("Greet") {
		t.Errorf("the new session knows %q", last.Context())
	}
}

func TestBackgroundCallOutlivesItsSocket(t *testing.T) {
	for noHandles, delivery := range map[bool]string{false: "toolResponse", true: "clientContent"} {
		t.Run(delivery, func(t *testing.T) {
			release := make(chan struct{})
			server := livetest.Start(t, livetest.Script{NoHandles: noHandles, Reply: func(s *livetest.Session, heard string) {
				if heard == "go" {
					s.Call("slow", "{}")
				}
				s.Say("Heard " + heard)
			}})
			options := withTool("slow", func(context.Context, live.Invocation) (any, error) { <-release; return "R-7", nil })
			options.Getenv = server.Getenv
			s := start(t, ungoverned(`"tools":[{"name":"slow","scheduling":"silent"}]`), options).send(user("go"), user("one")).await(isAgent, "Heard one")
			server.Sessions()[0].Drop()
			s.await(isWarning, "reconnecting").send(user("two")).await(isAgent, "Heard two")
			close(release)
			expectIn(t, sent(s, server), 1, delivery, "R-7")
		})
	}
}

func TestRefusedSetupIsNotRetried(t *testing.T) {
	for code, meaning := range map[websocket.StatusCode]string{1007: "refused the setup", 1008: "check the model's name"} {
		s, server := startWith(t, greeter, livetest.Script{Setup: func(*genai.LiveClientSetup) (websocket.StatusCode, string) { return code, "No such thing" }})
		s.await(isError, meaning, "No such thing").await(`"reason":"failed"`).expect(0, `"type":"ready"`)
		if <-s.done; s.err == nil || len(server.Sessions()) != 1 {
			t.Errorf("%d connections, and the error %v", len(server.Sessions()), s.err)
		}
	}
}

func TestWrongKey(t *testing.T) {
	server := livetest.Start(t, livetest.Script{})
	s := start(t, greeter, live.Options{Getenv: func(name string) string {
		return strings.ReplaceAll(server.Getenv(name), livetest.Secret, "wrong-dummy")
	}})
	s.await(isError, "403", "API key not valid").expect(0, "wrong-dummy").expect(0, isWarning)
}

func TestHoldingTurnAndBadFrame(t *testing.T) {
	s, _ := startWith(t, ungoverned(`"name":"n"`), livetest.Script{Reply: func(s *livetest.Session, heard string) {
		s.Send(`{"serverContent":7}`)
		s.Say("One moment.")
		s.Send(`{"serverContent":{"turnComplete":true,"interactionStatus":"IN_PROGRESS"},"novelty":{}}`)
		s.Say("Done with " + heard)
	}})
	s.send(user("a"), user("b")).end().await(isWarning, "cannot be read").await(`"text":"One moment."`).await(`"text":"Done with a"`).await(`"text":"b"`)
}

func TestSpokenTurn(t *testing.T) {
	spec := ungoverned(`"modality":"audio","voice":"Kore","runtime":{"temperature":0.5,"thinking_budget":9,"vad":{"start_sensitivity":"low","silence_duration_ms":300}}`)
	s, server := startWith(t, spec, livetest.Script{Audio: func(s *livetest.Session, _ []byte) {
		s.Hear("Hello")
		s.Hear(" there")
		s.Say("Good day.")
		s.EndTurn()
	}})
	s.await(isWarning, "thinking_budget").send(`{"audio":"AQIDBA=="}`).await(`"type":"audio"`).await(`"text":"Hello there"`).await(isAgent, "Good day.")
	frames := sent(s, server)
	expectIn(t, frames, 1, `"voiceName":"Kore"`, `"temperature":0.5`, "START_SENSITIVITY_LOW", `"silenceDurationMs":300`, "START_OF_ACTIVITY_INTERRUPTS")
	expectIn(t, frames, 1, `"data":"AQIDBA=="`)
}

func TestRecordedFrames(t *testing.T) {
	frames := map[string]string{}
	for _, path := range corpus.Glob(t, "wire/server_*.json") {
		frames[strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), "server_"), ".json")] = string(must(os.ReadFile(path)))
	}
	var once sync.Once
	s, server := startWith(t, ungoverned(`"modality":"audio","tools":[{"name":"get_weather"},{"name":"get_time"}]`), livetest.Script{
		NoHandles: true,
		Reply: func(s *livetest.Session, _ string) {
			once.Do(func() {
				s.Send(frames["tool_call"])
				s.Response()
				for _, name := range []string{
					"setup_complete", "tool_call_cancellation", "content_audio", "content_transcription", "content_text_thought",
					"session_resumption_update", "go_away", "voice_activity",
				} {
					s.Send(frames[name])
				}
				s.Send(`{"voiceActivity":{"type":"ACTIVITY_END"}}`)
				s.LeaveOpen()
			})
		},
	})
	s.send(user("Hello")).await(isResult, "get_weather", "Paris").await(isResult, "get_time").await(`"audio":"AQIDBA=="`).await("what's the weather")
	s.await(`"type":"thought"`, "Considering").await(isAgent, "It is sunny.").await(`"type":"usage"`, `"total_tokens":52`)
	s.await(isWarning, "Invalid session handle.").expect(1, isWarning)
	expectIn(t, sent(s, server), 1, `"handle":"handle-next"`)
}

func TestRealSpecsAreAcceptedByEveryModel(t *testing.T) {
	for _, path := range append(corpus.Glob(t, "[fcs][lok]*/*.json"), must(filepath.Glob("../../examples/*.json"))...) {
		for _, model := range []string{"", "gemini-3.8-live-extended-thinking", "gemini-live-2.5-flash-native-audio"} {
			t.Run(filepath.Base(path)+" "+model, func(t *testing.T) {
				t.Setenv("FLOW_STUDIO_ALLOW_HTTP", "")
				t.Setenv("FLOW_STUDIO_ALLOW_MCP", "")
				server := livetest.Start(t, livetest.Script{})
				s := start(t, string(must(os.ReadFile(path))), live.Options{Model: model, Sandbox: true, Getenv: server.VertexGetenv})
				s.send(user("Hello"), user("Goodbye")).end().expect(0, isError).expect(2, `"type":"user"`)
			})
		}
	}
}

func TestManyCallsShareAnAgent(t *testing.T) {
	tool := newBackend(t, answering)
	agent := open(t, booking(tool.url), live.Options{Getenv: livetest.Start(t, livetest.Script{Reply: eager, Extract: listening}).Getenv})
	var calls sync.WaitGroup
	for range 20 {
		inputs := make(chan live.Input, 2)
		inputs <- live.Input{User: "Four of us"}
		inputs <- live.Input{User: "yes"}
		close(inputs)
		calls.Go(func() { must(0, agent.Run(t.Context(), inputs, live.CallOptions{})) })
	}
	calls.Wait()
	tool.expect(t, 20)
}
