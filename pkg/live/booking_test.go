package live_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/adk/adk/internal/livetest"
	"github.com/adk/adk/pkg/live"
)

func TestBookingOnStdin(t *testing.T) {
	tool := newBackend(t, answering)
	s := start(t, booking(tool.url), live.Options{})
	s.send(user("Four of us"), `{"extracted":{"heard":{"size":4}}}`, turn, callOf("a", "book", four))
	s.await(`"type":"ready"`, "Take bookings.").await(isSteer, "Greet the caller.", `"reply":true`).await(isSteer, "Party of 4.").await(isRefusal, `"id":"a"`)
	tool.expect(t, 0)
	s.send(turn, user("yes"), `{"extracted":{"heard":{"yes":true}}}`, callOf("b", "book", four), callOf("c", "book", four), callOf("d", "receipt", "{}"), turn).end()
	s.await(isResult, `"id":"b"`, `"result":{"ref":"R-7"}`).await(isRefusal, "already run").await(`"complete":true`).await(`"type":"end"`)
	tool.expect(t, 1)
}

// eager is a model that tries to book in every turn, unless it knows that it has.
func eager(s *livetest.Session, heard string) {
	switch {
	case strings.HasPrefix(heard, "Greet"):
		s.Say("Good evening.")
	case s.Knows("R-7") || s.Call("book", four)["ref"] != nil:
		s.Say("Booked as R-7.")
	default:
		s.Say("Shall I book it?")
	}
}

func book(t *testing.T, script livetest.Script) *livetest.Server {
	tool := newBackend(t, answering)
	script.Reply, script.Extract = eager, listening
	s, server := startWith(t, booking(tool.url), script)
	s.send(user("Four of us")).await(isAgent, "Good evening.").await(isRefusal).await(isAgent, "Shall I book it?").await(`"active":["confirm"]`)
	tool.expect(t, 0)
	s.send(user("yes"), user("Thanks")).end().await(isAgent, "Booked as R-7.")
	s.expect(1, isResult, succeeded).expect(3, `"type":"user"`).expect(0, isError).expect(1, `"type":"ready"`)
	tool.expect(t, 1)
	last := server.Sessions()[len(server.Sessions())-1]
	for _, text := range []string{"Four of us", "user: yes", "R-7", "Offer a receipt."} {
		if !last.Knows(text) {
			t.Errorf("the last session does not know %q: %q", text, last.Context())
		}
	}
	return server
}

func TestBookingSurvivesACutAtEachFrame(t *testing.T) {
	frames := book(t, livetest.Script{}).Frames()
	if frames < 30 {
		t.Fatalf("the booking took only %d frames", frames)
	}
	for cut := 1; cut <= frames; cut++ {
		for _, noHandles := range []bool{false, true} {
			t.Run(fmt.Sprintf("frame %d, no handles %t", cut, noHandles), func(t *testing.T) {
				t.Parallel()
				book(t, livetest.Script{CutAt: cut, NoHandles: noHandles})
			})
		}
	}
}

func TestSocketIsCutWhileTheCommitRuns(t *testing.T) {
	release := make(chan struct{})
	tool := newBackend(t, func(w http.ResponseWriter, r *http.Request) {
		<-release
		answering(w, r)
	})
	forgetful := func(s *livetest.Session, heard string) {
		if heard == "yes" {
			s.Ask(fmt.Sprintf("%p", s), "book", four)
			s.Say(fmt.Sprint(s.Response().Response))
		}
	}
	s, server := startWith(t, booking(tool.url), livetest.Script{Reply: forgetful, Extract: listening})
	s.send(user("Four of us"), user("yes"))
	<-tool.arrived
	server.Sessions()[0].Drop()
	close(release)
	s.end().await(isResult, succeeded).await(isRefusal, "already run")
	tool.expect(t, 1)
}

func TestFailingToolOpensNoGate(t *testing.T) {
	elsewhere := newBackend(t, answering)
	for name, c := range map[string]struct {
		handle http.HandlerFunc
		error  string
	}{
		"500":  {func(w http.ResponseWriter, _ *http.Request) { http.Error(w, `{"ok":true}`, 500) }, "500"},
		"hang": {hanging, "unknown"},
		"redirect": {func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere.url, http.StatusTemporaryRedirect)
		}, "redirect"},
		"1 GB": {func(w http.ResponseWriter, _ *http.Request) {
			chunk := []byte(strings.Repeat("x", 1<<20))
			for range 1 << 10 {
				if _, err := w.Write(chunk); err != nil {
					return
				}
			}
			t.Error("the whole reply was read")
		}, "MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			tool := newBackend(t, c.handle)
			t.Setenv("FLOW_STUDIO_ALLOW_HTTP", tool.url+"/v1")
			server := livetest.Start(t, livetest.Script{Extract: listening, Reply: func(s *livetest.Session, heard string) {
				if heard == "yes" && (s.Call("book", four)["error"] == nil || s.Call("receipt", "{}")["error"] == nil) {
					t.Error("the model was not told of a failure")
				}
			}})
			options := live.Options{Sandbox: true, Getenv: server.Getenv}
			if name == "hang" {
				options.ToolTimeout = 200 * time.Millisecond
			}
			s := start(t, booking(tool.url), options).send(user("Four of us"), user("yes")).end()
			s.expect(1, isResult, failed, c.error).expect(0, succeeded).expect(1, isRefusal, "receipt").expect(0, `"active":["close"]`)
			if strings.Contains(s.journal.String(), `"key":"booking"`) {
				t.Error("the failure was saved as a result")
			}
			tool.expect(t, 1)
			elsewhere.expect(t, 0)
		})
	}
}

func TestCorrectionInTheOpenTurnShutsTheGate(t *testing.T) {
	tool := newBackend(t, answering)
	s, _ := startWith(t, booking(tool.url), livetest.Script{Extract: listening, Reply: func(s *livetest.Session, heard string) {
		if heard == "Make it five" {
			s.Call("book", `{"size":5}`)
		}
	}})
	s.send(user("Four of us"), user("yes"), user("Make it five")).end()
	s.await(`"allowed_tools":["book"]`).await(isRefusal, "'size' has changed")
	tool.expect(t, 0)
}
