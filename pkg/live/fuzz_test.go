package live_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/live"
)

// tally counts what a stream of events asked for, and what came of it.
type tally struct {
	t                                   *testing.T
	calls, repeats, commands, approvals int
	events                              map[live.EventType]int
	commits                             atomic.Int32
}

type tallyKey struct{}

// commit fails for a size of 0, is lost for 1, and otherwise succeeds.
func commit(ctx context.Context, call live.Invocation) (any, error) {
	y := ctx.Value(tallyKey{}).(*tally)
	if call.State["confirmed"] != true && call.State["yes"] != true {
		y.t.Errorf("a commit ran in the state %v", call.State)
	}
	switch call.Args["size"] {
	case json.Number("0"):
		return nil, errors.New("full")
	case json.Number("1"):
		return nil, live.ErrUnknownOutcome
	}
	y.commits.Add(1)
	return call.Args, nil
}

func (y *tally) read(text string) <-chan live.Input {
	inputs := make(chan live.Input, strings.Count(text, "\n")+1)
	defer close(inputs)
	var proposals []*live.ToolCall
	for line := range strings.Lines(text) {
		doc, err := jsondoc.Parse([]byte(line))
		in := live.Input{Err: err}
		if err == nil {
			in = live.ParseInput(doc.Root)
		}
		switch inputs <- in; {
		case in.Call != nil:
			y.calls++
			if in.Call.Name == "bill__pay" && in.Call.ID != "" {
				if slices.ContainsFunc(proposals, func(p *live.ToolCall) bool { return p.ID == in.Call.ID && jsondoc.Equal(p.Args, in.Call.Args) }) {
					y.repeats++
				}
				proposals = append(proposals, in.Call)
			}
		case in.Command != nil && in.Command.Action == "decide" && in.Command.Approve:
			y.approvals++
		case in.Command != nil:
			y.commands++
		}
	}
	return inputs
}

// hold runs a call for each part of a stream. A blank line ends one, and the next resumes it.
func (y *tally) hold(agent *live.Agent, stream string) {
	t := y.t
	ctx, cancel := context.WithTimeout(context.WithValue(t.Context(), tallyKey{}, y), time.Minute)
	defer cancel()
	sessions := must(live.OpenSessions(""))
	for _, part := range strings.SplitN(stream, "\n\n", 3) {
		var last live.Event
		err := agent.Run(ctx, y.read(part), live.CallOptions{Journal: io.Discard, Session: must(sessions.Open(ctx, "s")), OnEvent: func(event live.Event) {
			y.events[event.Type]++
			must(json.Marshal(event))
			last = event
		}})
		if err != nil || last.Reason != "input_ended" {
			t.Fatalf("the call ended with %+v: %v", last, err)
		}
	}
}

// No stream of events ends a call, spoils its snapshot, leaves a tool call unanswered, or commits twice or without a yes.
func FuzzInputs(f *testing.F) {
	for _, seed := range [][]string{
		{user("Four of us"), `{"extracted":{"heard":{"size":4}}}`, turn, callOf("a", "book", four), heardYes, callOf("b", "book", four), "", agreed, callOf("b", "book", four)},
		{agreed, callOf("a", "book", `{"size":0}`), callOf("b", "book", `{"size":1}`), "", reconcile("b", `{"status":"failed","error":"x"}`), callOf("c", "book", four), `"interrupt"`},
		{`{"set":{"card":"4111 2222","turn:x":[1e9,null]}}`, `{"agent":"Yes?"}`, agreed, turn, "", `{"audio":"AAA="}`, `{"call":{"name":"receipt","id":7}}`, `{"user":`},
		{startBill, user("yes"), heardYes, turn, callOf("a", "bill__pay", `{"key":"k","size":1}`), "", decide("operation-1", true), reconcile("operation-1", `{"status":"succeeded","result":{}}`)},
		{callOf("a", "start_bill", `{"account":"A1"}`), user("yes"), heardYes, callOf("b", "bill__pay", keyed), turn, decide("operation-1", true), callOf("c", "task_control", `{"action":"complete","task":"task-1"}`), turn},
		{startBill, user("yes"), heardYes, turn, callOf("a", "bill__pay", keyed), callOf("a", "bill__pay", keyed)},
		{startBill, `{"command":{"action":"invoke","task":"task-1","tool":"balance"}}`, `{"command":{"action":"revise","task":"task-1","expected_revision":1,"input":{"account":"B"}}}`, callOf("a", "bill__recall_context", `{"query":"x"}`)},
	} {
		f.Add(strings.Join(seed, "\n"))
	}
	flows := []*live.Agent{
		open(f, booking(nowhere), withTool("book", commit)),
		open(f, booking(nowhere, `"policies":[{"kind":"redact","keys":["card"]},{"kind":"commit","tool":"book","idempotency_key":"{size}","compensate_with":"release"}],`), withTool("book", commit)),
	}
	skills := open(f, billing(nowhere), withTool("bill__pay", commit))
	f.Fuzz(func(t *testing.T, stream string) {
		for _, agent := range append(flows, skills) {
			y := &tally{t: t, events: map[live.EventType]int{}}
			y.hold(agent, stream)
			mostCommits := 1
			if agent == skills {
				mostCommits = y.approvals
			}
			// A proposal that nobody decides has only its approval event, which its repeats share. A command may add a result.
			answers := y.events[live.EventToolResult] + y.events[live.EventToolRefused]
			if answers+y.events[live.EventApproval] < y.calls-y.repeats || answers > y.calls+y.commands || int(y.commits.Load()) > mostCommits {
				t.Errorf("%d calls and %d commands gave %v and %d commits", y.calls, y.commands, y.events, y.commits.Load())
			}
		}
	})
}
