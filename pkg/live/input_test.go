package live_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/adk/adk/internal/livetest"
	"github.com/adk/adk/pkg/live"
	"github.com/adk/adk/pkg/spec"
)

func (s *session) give(inputs ...live.Input) *session {
	for _, in := range inputs {
		s.inputs <- in
	}
	return s
}

// echoing is a tool that keeps what it is given.
func echoing(calls *[]live.Invocation) live.ToolFunc {
	return func(_ context.Context, call live.Invocation) (any, error) {
		*calls = append(*calls, call)
		return len(*calls), nil
	}
}

func expectValue(t *testing.T, got any, want string) {
	t.Helper()
	if !reflect.DeepEqual(got, parse(want).Root.Value()) {
		t.Errorf("got %#v, not %s", got, want)
	}
}

const counting = `{"tools":[{"name":"book","save_response_as":"ref","parameters":{"type":"object","properties":{"size":{"type":"integer"}}}}],
	"extract":[{"name":"heard","instruction":"Listen.","schema":{"type":"object","properties":{"kids":{"type":"integer"}}}}],
	"flow":{"steps":[{"id":"a","done":{"called_ok":"book"}}],
		"constraints":[{"once":"book"},{"never_until":{"tool":"book","until":{"all":[{"eq":["size",4]},{"eq":["kids",2]}]}}}]}}`

func TestInputsTakeGoValues(t *testing.T) {
	type seat struct {
		Row uint8 `json:"row"`
	}
	var calls []live.Invocation
	args := map[string]any{"size": 4, "seats": []seat{{7}}}
	start(t, counting, withTool("book", echoing(&calls))).give(
		live.Input{Set: map[string]any{"size": 4.0, "id": int64(math.MaxInt64), "tags": []string{"<a>"}}},
		live.Input{Extracted: map[string]any{"heard": map[string]int{"kids": 2}}},
		live.Input{Call: &live.ToolCall{Name: "book", Args: args}},
	).end().expect(0, isError).expect(1, isResult, succeeded)
	if len(calls) != 1 || args["size"] != 4 {
		t.Fatalf("the tool got %v, and the sender's arguments are now %v", calls, args)
	}
	expectValue(t, calls[0].Args, `{"size":4,"seats":[{"row":7}]}`)
	expectValue(t, []any{calls[0].State["id"], calls[0].State["tags"]}, `[9223372036854775807,["<a>"]]`)
}

func TestCommandsTakeGoValues(t *testing.T) {
	const skill = `{"skills":[{"name":"s","version":"1","inputs":{"size":{"type":"number"}},"outputs":{"ref":{"type":"object"}},
		"tools":[{"name":"pay","effect":{"kind":"commit","idempotency_argument":"key"},"save_response_as":"ref"}]}]}`
	var given live.Invocation
	lose := func(_ context.Context, call live.Invocation) (any, error) {
		given = call
		return nil, live.ErrUnknownOutcome
	}
	outcome := &spec.Outcome{Status: "succeeded", Result: map[string]int{"paid": 9}}
	start(t, skill, withTool("s__pay", lose)).give(
		live.Input{Command: &spec.Command{Action: "start", Skill: "s", Input: map[string]int{"size": 4}}},
		live.Input{Command: &spec.Command{Action: "invoke", Task: "task-1", Tool: "pay", Args: map[string]float32{"sum": 9.5}, IdempotencyKey: new("k")}},
		live.Input{Command: &spec.Command{Action: "decide", Operation: "operation-1", Approve: true}},
		live.Input{Command: &spec.Command{Action: "reconcile", Operation: "operation-1", Outcome: outcome}},
		live.Input{Command: &spec.Command{Action: "complete", Task: "task-1"}},
	).end().expect(0, isError).await(`"output":{"ref":{"paid":9}}`)
	expectValue(t, []any{given.Args, given.State["size"]}, `[{"sum":9.5,"key":"k"},4]`)
	if _, kept := outcome.Result.(map[string]int); !kept {
		t.Error("the sender's command was changed")
	}
}

func TestAWrongInputDoesNothing(t *testing.T) {
	yes, loop := map[string]any{"size": 4, "confirmed": true}, map[string]any{}
	loop["self"] = loop
	for name, c := range map[string]struct {
		in    live.Input
		error string
	}{
		"no field":        {live.Input{}, "exactly one field"},
		"two fields":      {live.Input{User: "yes", Set: yes}, "exactly one field"},
		"sound and more":  {live.Input{Audio: []byte{1, 2}, Set: yes}, "exactly one field"},
		"a flag and more": {live.Input{Turn: true, Set: yes}, "exactly one field"},
		"an error":        {live.Input{Err: errors.New("unreadable"), Set: yes}, "unreadable"},
		"blank words":     {live.Input{User: " \n"}, "blank"},
		"half a sample":   {live.Input{Audio: []byte{1, 2, 3}}, "16-bit"},
		"NaN":             {live.Input{Set: map[string]any{"size": math.NaN(), "confirmed": true}}, "NaN"},
		"a cycle":         {live.Input{Extracted: loop}, "cycle"},
		"a bad number":    {live.Input{Call: &live.ToolCall{Name: "book", Args: map[string]any{"size": json.Number("four")}}}, "number"},
		"a channel":       {live.Input{Command: &spec.Command{Action: "reconcile", Outcome: &spec.Outcome{Result: make(chan int)}}}, "chan"},
	} {
		t.Run(name, func(t *testing.T) {
			withGemini, _ := startWith(t, booking(nowhere), livetest.Script{})
			for _, s := range []*session{withGemini, start(t, booking(nowhere), live.Options{})} {
				s.give(c.in).send(user("Hello")).end().expect(1, isError).expect(1, isError, c.error)
				s.expect(1, `"type":"user"`).expect(0, `"active":["confirm"]`).expect(0, isRefusal)
			}
		})
	}
}

func TestCallToolTakesGoValues(t *testing.T) {
	var calls []live.Invocation
	agent := open(t, counting, withTool("book", echoing(&calls)))
	try := func(size, kids any) (*live.ToolReport, error) {
		return agent.CallTool(t.Context(), live.Invocation{
			ToolCall: live.ToolCall{Name: "book", Args: map[string]any{"size": size}}, State: map[string]any{"kids": kids},
		})
	}
	expectValue(t, must(try(4, uint(2))).State, `{"kids":2,"ref":1}`)
	for _, bad := range [][2]any{{4.5, 2}, {math.Inf(1), 2}, {4, func() {}}} {
		if _, err := try(bad[0], bad[1]); err == nil {
			t.Errorf("it took %v", bad)
		}
	}
	must(agent.CallTool(t.Context(), live.Invocation{ToolCall: live.ToolCall{Name: "book"}}))
	if len(calls) != 2 {
		t.Fatalf("the tool got %v", calls)
	}
	expectValue(t, []any{calls[0].Args, calls[0].State, calls[1].Args}, `[{"size":4},{"kids":2},{}]`)
}
