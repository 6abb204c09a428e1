package live_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/adk/adk/internal/livetest"
	"github.com/adk/adk/pkg/live"
)

func TestHooksHaveTheContextOfTheirCall(t *testing.T) {
	type tenant struct{}
	seen := make(chan any, 8)
	note := func(ctx context.Context) any {
		seen <- ctx.Value(tenant{})
		return map[string]any{}
	}
	options := withTool("book", func(ctx context.Context, _ live.Invocation) (any, error) { return note(ctx), nil })
	options.Extractor = func(ctx context.Context, _ live.Extraction) (any, error) { return note(ctx), nil }
	options.Guard = func(ctx context.Context, _ live.Invocation) error {
		note(ctx)
		return nil
	}
	ctx, agent := context.WithValue(t.Context(), tenant{}, "ann"), open(t, booking(nowhere), options)
	must(runSaved(ctx, agent, must(live.OpenSessions("")), agreed, user("yes"), callOf("a", "book", four)))
	must(agent.CallTool(ctx, live.Invocation{ToolCall: live.ToolCall{Name: "book", Args: map[string]any{"size": 4}}}))
	close(seen)
	var got []any
	for value := range seen {
		got = append(got, value)
	}
	expectValue(t, got, `["ann","ann","ann","ann","ann"]`)
}

func TestAGuardsContextEndsWithTheCall(t *testing.T) {
	tool, runs := counted()
	options, asked, released := withTool("book", tool), make(chan struct{}), make(chan struct{})
	options.Guard = func(ctx context.Context, _ live.Invocation) error {
		close(asked)
		<-ctx.Done()
		close(released)
		return nil
	}
	s := start(t, booking(nowhere), options).send(agreed, callOf("a", "book", four))
	<-asked
	s.stop()
	<-released
	if s.await(`"reason":"cancelled"`).expect(0, "unsettled"); runs.Load() != 0 {
		t.Error("the tool ran")
	}
}

func TestAGuardThatGivesNoAnswerRefuses(t *testing.T) {
	for want, guard := range map[string]func(context.Context, live.Invocation) error{
		"panic: oops": func(context.Context, live.Invocation) error { panic("oops") },
		"deadline":    func(context.Context, live.Invocation) error { <-t.Context().Done(); return nil },
	} {
		options := live.Options{Guard: guard, ToolTimeout: 500 * time.Millisecond}
		start(t, booking(nowhere), options).send(agreed, callOf("a", "book", four)).end().expect(1, isRefusal, "could not be checked", want).expect(0, isResult)
		start(t, billing(nowhere), options).send(callOf("a", "start_bill", `{"account":"A1"}`)).end().expect(1, isRefusal, want).expect(0, "task-1")
	}
}

// cutIn has the provider send frames while a guard is first asked about a call with this id.
func cutIn(t *testing.T, spec, id string, reply func(*livetest.Session, string), frames ...string) *session {
	server, heard := livetest.Start(t, livetest.Script{Extract: listening, Reply: reply}), make(chan struct{})
	s := start(t, spec, live.Options{Getenv: server.Getenv, Guard: func(_ context.Context, call live.Invocation) error {
		if call.ID == id {
			for _, frame := range append(frames, `{"usageMetadata":{"totalTokenCount":1}}`) {
				server.Sessions()[0].Send(frame)
			}
			<-heard
		}
		return nil
	}})
	s.send(user("Four of us"), user("yes"), decide("operation-1", true)).await(`"type":"usage"`)
	close(heard)
	return s
}

const (
	wait         = `{"serverContent":{"inputTranscription":{"text":"Thanks"}}}`
	turnComplete = `{"serverContent":{"turnComplete":true}}`
)

func TestCallerCutsInWhileTheGuardIsAsked(t *testing.T) {
	tool := newBackend(t, answering)
	reply := func(s *livetest.Session, heard string) {
		if heard == "yes" {
			s.Ask("a", "book", four)
			s.LeaveOpen()
		}
	}
	cutIn(t, booking(tool.url), "a", reply, wait, turnComplete).end().expect(1, isRefusal, "has spoken since")
	cutIn(t, booking(tool.url), "a", reply, `{"toolCallCancellation":{"ids":["a"]}}`, turnComplete).end().expect(0, `"id":"a"`)
	tool.expect(t, 0)
}

func TestCallerCutsInBeforeAnApproval(t *testing.T) {
	tool := newBackend(t, answering)
	reply := func(s *livetest.Session, heard string) {
		if heard == "yes" {
			s.Call("bill__pay", keyed)
		} else {
			s.Call("start_bill", `{"account":"A1"}`)
		}
	}
	for _, frames := range [][]string{{wait}, {wait, turnComplete}, {turnComplete, wait, turnComplete}, {`{"voiceActivity":{"type":"ACTIVITY_START"}}`}} {
		cutIn(t, billing(tool.url), "operation-1", reply, frames...).await(isError, "turn has not ended")
	}
	tool.expect(t, 0)
}

type brokenMemory struct{ live.Memory }

func (brokenMemory) Values(context.Context, []string) (map[string]string, error) {
	panic(errors.New("oops"))
}

func TestAMemoryThatPanicsLeavesTheCallGoing(t *testing.T) {
	start(t, seatingSpec("", ""), live.Options{}, brokenMemory{}).end().expect(1, isWarning, "memory: panic: oops").expect(1, isSteer, "Ask where to sit.")
}
