package live_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/adk/adk/internal/livetest"
	"github.com/adk/adk/pkg/live"
)

const plainBooking = `{"tools":[{"name":"book"}],
	"extract":[{"name":"heard","instruction":"Listen.","schema":{"type":"object","properties":{"confirmed":{"type":"boolean"}}}}],
	"flow":{"steps":[{"id":"a","done":{"called_ok":"book"}}],"constraints":[{"once":"book"},{"never_until":{"tool":"book","until":{"is_true":"confirmed"}}}]}}`

// hardOfHearing cannot read "Wait", and takes "yes" for one.
func hardOfHearing(_ context.Context, x live.Extraction) (any, error) {
	said := x.Window[len(x.Window)-1].User
	if said == "Wait" {
		return nil, errors.New("overloaded")
	}
	return map[string]any{"yes": said == "yes", "confirmed": said == "yes"}, nil
}

func TestWordsThatCannotBeReadWithdrawTheYes(t *testing.T) {
	for kind, spec := range map[string]string{"conversation": booking(nowhere), "flow": plainBooking} {
		for name, events := range map[string][]string{
			"in the commit's turn": {user("Wait")},
			"in an earlier turn":   {user("Wait"), turn},
			"a result is invalid":  {`{"extracted":{"heard":7}}`},
		} {
			t.Run(kind+" "+name, func(t *testing.T) {
				tool, _ := counted()
				options := withTool("book", tool)
				options.Extractor = hardOfHearing
				s := start(t, spec, options).send(agreed, turn).send(events...)
				s.send(callOf("a", "book", four), turn, user("yes"), callOf("b", "book", four)).end()
				s.expect(1, isRefusal, `"id":"a"`).expect(1, isResult, `"id":"b"`, succeeded)
			})
		}
	}
}

func TestFailedExtractionKeepsWhatTheApplicationSet(t *testing.T) {
	tool, _ := counted()
	options := withTool("book", tool)
	options.Extractor = hardOfHearing
	spec := strings.Replace(booking(nowhere), `{"is_true":"confirmed"}`, `{"all":[{"is_true":"confirmed"},{"is_true":"signed_in"}]}`, 1)
	s := start(t, spec, options).send(`{"set":{"signed_in":true,"size":4}}`, user("Wait"), turn, user("yes"), callOf("a", "book", four))
	s.end().expect(1, isResult, succeeded)
}

func TestWordsThatArriveDuringTheGateAreRead(t *testing.T) {
	tool, reading, arrived := newBackend(t, answering), make(chan struct{}), make(chan struct{})
	begin := sync.OnceFunc(func() { close(reading) })
	s, _ := startWith(t, booking(tool.url), livetest.Script{
		Extract: func(x livetest.Extraction) (int, string) {
			if strings.HasSuffix(x.LastSaid(), "five") {
				return http.StatusOK, `{"size":5}`
			} else if x.LastSaid() != "yes" {
				return listening(x)
			}
			begin()
			<-arrived
			return http.StatusOK, `{"yes":true}`
		},
		Reply: func(s *livetest.Session, heard string) {
			if heard == "yes" {
				s.Ask("a", "book", four)
				<-reading
				s.Hear(", but for five")
				s.Send(`{"usageMetadata":{"totalTokenCount":1}}`)
				s.Response()
			}
		},
	})
	s.send(user("Four of us"), user("yes")).await(`"type":"usage"`)
	close(arrived)
	s.end().expect(1, isRefusal, "'size' has changed")
	tool.expect(t, 0)
}

func TestCommitWaitsForItsTranscript(t *testing.T) {
	tool := newBackend(t, answering)
	s, _ := startWith(t, booking(tool.url), livetest.Script{Extract: listening, Audio: func(s *livetest.Session, _ []byte) {
		s.Ask("a", "book", `{"size":5}`)
		s.Hear("Make it five")
	}})
	s.send(user("Four of us"), user("yes")).await(`"allowed_tools":["book"]`)
	s.send(`{"audio":"AAAAAA=="}`).await(isRefusal, "'size' has changed")
	tool.expect(t, 0)
}

func TestCommitPolicyHoldsAnUnknownOutcome(t *testing.T) {
	tool, runs := counted(live.ErrUnknownOutcome)
	spec := `{"tools":[{"name":"pay"}],"conversation":{"name":"c","stages":[{"id":"a","collect":["x"]}],
		"policies":[{"kind":"commit","tool":"pay","idempotency_key":"{order}"}]}}`
	s := start(t, spec, withTool("pay", tool)).send(callOf("a", "pay", `{"order":1}`), callOf("b", "pay", `{"order":1}`))
	s.send(reconcile("a", `{"status":"succeeded","result":"paid"}`), callOf("c", "pay", `{"order":1}`)).end()
	s.await(isResult, `"unknown":true`).await(isRefusal, `"id":"b"`).await(isResult, `"id":"c"`, "paid")
	if runs.Load() != 1 {
		t.Errorf("it ran %d times", runs.Load())
	}
}

func TestCallCutOffWhileReadingResumesWithoutItsYes(t *testing.T) {
	tool, runs := counted()
	ctx, cut := context.WithCancel(t.Context())
	options := withTool("book", tool)
	options.Extractor = func(ctx context.Context, _ live.Extraction) (any, error) {
		cut()
		return nil, ctx.Err()
	}
	agent, sessions := open(t, booking(nowhere), options), must(live.OpenSessions(""))
	if _, err := runSaved(ctx, agent, sessions, agreed, turn, user("Make it five"), turn); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if _, err := runSaved(t.Context(), agent, sessions, callOf("a", "book", four)); err != nil || runs.Load() != 0 {
		t.Errorf("it ran %d times: %v", runs.Load(), err)
	}
}

func TestCallKilledAfterItsFirstSoundResumesWithoutItsYes(t *testing.T) {
	dir, inputs, ended := t.TempDir(), make(chan live.Input), make(chan error)
	options := live.Options{Getenv: livetest.Start(t, livetest.Script{}).Getenv}
	spec, sessions := strings.Replace(booking(nowhere), "Greet the caller.", "", 1), must(live.OpenSessions(dir))
	agent := open(t, spec, options)
	ctx, stop := context.WithTimeout(t.Context(), 30*time.Second)
	go func() { ended <- agent.Run(ctx, inputs, live.CallOptions{Session: must(sessions.Open(ctx, "s"))}) }()
	awaitSaved := func(text string) {
		for saved := []byte{}; !strings.Contains(string(saved), text) && ctx.Err() == nil; saved, _ = os.ReadFile(filepath.Join(dir, "s.json")) {
			time.Sleep(2 * time.Millisecond)
		}
	}
	inputs <- live.ParseInput(parse(agreed).Root)
	awaitSaved(`"confirmed":true`)
	inputs <- live.Input{Audio: []byte{1, 2}}
	if awaitSaved(`"unheard":true`); ctx.Err() != nil {
		t.Error("the sound left the snapshot as it was")
	}
	expectIn(t, must(runSaved(t.Context(), open(t, spec, live.Options{}), sessions, callOf("a", "book", four))), 1, isRefusal, "'confirmed' must be true")
	if stop(); <-ended == nil {
		t.Error("the first call ended by itself")
	}
}

func TestSocketCutInMidSentenceWithdrawsTheYes(t *testing.T) {
	tool := newBackend(t, answering)
	s, _ := startWith(t, booking(tool.url), livetest.Script{
		Extract: listening,
		Audio: func(s *livetest.Session, _ []byte) {
			s.Send(`{"voiceActivity":{"type":"ACTIVITY_START"}}`)
			s.Hear("yes")
			s.Drop()
		},
		Reply: func(s *livetest.Session, heard string) {
			if heard == "Thanks" {
				s.Call("book", four)
			}
		},
	})
	s.send(user("Four of us")).await(`"active":["confirm"]`).send(`{"audio":"AAAAAA=="}`).await(isWarning, "reconnecting")
	s.send(user("Thanks")).await(isRefusal, "'confirmed' must be true")
	tool.expect(t, 0)
}

func TestLostWordsRevokeAProposal(t *testing.T) {
	tool := newBackend(t, answering)
	script := livetest.Script{
		Extract: listening,
		Audio: func(s *livetest.Session, pcm []byte) {
			if len(pcm) > 2 {
				s.Send(`{"voiceActivity":{"type":"ACTIVITY_START"}}`)
				s.Drop()
			}
		},
		Reply: func(s *livetest.Session, heard string) {
			if heard == "yes" && !s.Knows("awaiting_approval") {
				s.Call("bill__pay", keyed)
			}
		},
	}
	t.Run("the socket is cut", func(t *testing.T) {
		s, _ := startWith(t, billing(tool.url), script)
		s.send(startBill, user("yes"), `{"set":{}}`).await(isError).send(`{"audio":"AAAAAA=="}`).await(isResult, "broken connection")
		s.send(decide("operation-1", true)).await(isError, "no longer pending").end()
	})
	t.Run("a voice call resumes", func(t *testing.T) {
		agent, sessions := open(t, billing(tool.url), live.Options{Getenv: livetest.Start(t, script).Getenv}), must(live.OpenSessions(""))
		first := must(runSaved(t.Context(), agent, sessions, `{"audio":"AAA="}`, startBill, user("yes")))
		second := must(runSaved(t.Context(), agent, sessions, decide("operation-1", true)))
		expectIn(t, first, 1, `"type":"approval"`)
		expectIn(t, second, 0, `"type":"approval"`)
		expectIn(t, second, 1, isError, "no longer pending")
	})
	tool.expect(t, 0)
}

func inputsOf(events ...string) <-chan live.Input {
	inputs := make(chan live.Input, len(events))
	for _, event := range events {
		inputs <- live.ParseInput(parse(event).Root)
	}
	close(inputs)
	return inputs
}

// runSaved holds or resumes the one call in sessions, and returns its events.
func runSaved(ctx context.Context, agent *live.Agent, sessions *live.Sessions, events ...string) (seen []string, err error) {
	err = agent.Run(ctx, inputsOf(events...), live.CallOptions{Session: must(sessions.Open(ctx, "s")), OnEvent: func(event live.Event) {
		seen = append(seen, string(must(json.Marshal(event))))
	}})
	return seen, err
}
