package task_test

import (
	"encoding/json"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
	"github.com/adk/adk/pkg/task"
)

// served returns a call whose memory has had its first say.
func served(t *testing.T, slots map[string]any) call {
	t.Helper()
	c, effects := started(t, "served")
	c.wantKinds(c.Recalled(c.wantKinds(effects, "project").Owner, slots, nil), "")
	return c
}

// hear returns the effects of a turn from which fields were extracted.
func (c call) hear(user string, fields map[string]any) []task.Effect {
	c.Helper()
	job := c.wantKinds(c.observe(task.Turn, user), "extract")
	return c.Extracted(job.Owner, map[string]any{"heard": fields}, nil)
}

func TestMemoryKeepsOnlyWhatItWrote(t *testing.T) {
	c := served(t, map[string]any{"seat": "window", "room": "hall"})
	c.Recalled(c.wantKinds(c.hear("the bar", map[string]any{"seat": "bar"}), "ingest").Owner, map[string]any{"seat": "booth", "room": "terrace"}, nil)
	c.wantState("seat", `"bar"`)
	c.wantState("room", `"terrace"`)
	c.Recalled(c.wantKinds(c.hear("forget it", nil), "ingest").Owner, nil, nil)
	c.wantState("seat", `"bar"`)
	c.wantState("room", "null")
}

func TestABadMapFromMemoryWritesNothing(t *testing.T) {
	for want, slots := range map[string]map[string]any{
		"task memory slot 'seat' has the wrong type": {"room": "hall", "seat": true},
		"task memory has no slot 'verified'":         {"room": "hall", "verified": true},
	} {
		c, effects := started(t, "served")
		if got := c.wantKinds(c.Recalled(effects[0].Owner, slots, nil), "error"); got.Text != want {
			t.Errorf("got %q, want %q", got.Text, want)
		}
		c.wantState("room", "null")
	}
}

func TestAFailedExtractionStillEndsTheTurn(t *testing.T) {
	c := served(t, nil)
	job := c.wantKinds(c.observe(task.Turn, "forty"), "extract")
	c.wantKinds(c.Extracted(job.Owner, nil, map[string]error{"heard": errors.New("quota")}), "error ingest")
	c.wantState("session:turn_count", "1")
	if got, _ := c.Task("task-1"); !slices.Equal(got.ServiceErrors, []string{"extraction 'heard': quota"}) {
		t.Errorf("got the errors %q", got.ServiceErrors)
	}
}

func TestApprovalWaitsForWhatTheCallerJustSaid(t *testing.T) {
	c := served(t, nil)
	c.do(pay("task-1", "a"))
	job := c.wantKinds(c.observe(task.Turn, "no, one"), "extract")
	c.refuses(approve("operation-1"), "pending services before approval")
	c.wantKinds(c.Extracted(job.Owner, map[string]any{"heard": map[string]any{"amount": json.Number("1")}}, nil), "settled ingest")
	if op, _ := c.Operation("operation-1"); *op.Error != "approval invalidated by accepted service state" {
		t.Errorf("got the error %q", *op.Error)
	}
}

func TestSpeechThatCouldNotBeReadRevokes(t *testing.T) {
	quota := errors.New("quota")
	for name, row := range map[string]struct {
		fields          map[string]any
		extract, ingest error
		want            task.Status
	}{
		"nothing failed":      {want: task.AwaitingApproval},
		"the extractor fails": {extract: quota, want: task.Declined},
		"its result is void":  {fields: map[string]any{"amount": json.Number("1"), "flow:done": true}, want: task.Declined},
		"memory fails":        {ingest: quota, want: task.Declined},
	} {
		t.Run(name, func(t *testing.T) {
			c := served(t, nil)
			c.do(pay("task-1", "a"))
			job := c.wantKinds(c.observe(task.Turn, "no, one"), "extract")
			effects := c.Extracted(job.Owner, map[string]any{"heard": row.fields}, map[string]error{"heard": row.extract})
			c.Recalled(effects[len(effects)-1].Owner, nil, row.ingest)
			c.wantStatus("operation-1", row.want)
			if row.want == task.Declined {
				c.refuses(approve("operation-1"), "no longer pending")
				c.wantKinds(c.do(pay("task-1", "a")), "approval")
			}
		})
	}
}

func TestTheJobOfAnOldRevisionIsDropped(t *testing.T) {
	c := served(t, nil)
	job := c.wantKinds(c.observe(task.Turn, "the bar"), "extract")
	c.wantKinds(c.do(revise("task-1")), "abandon project")
	c.wantKinds(c.Extracted(job.Owner, map[string]any{"heard": map[string]any{"seat": "bar"}}, nil), "")
	c.wantState("seat", "null")
	if _, err := c.Observe(task.Observation{Task: "task-1", Revision: 1, Trigger: task.Turn}); err == nil {
		t.Error("speech from the old revision was accepted")
	}
}

func TestBrief(t *testing.T) {
	c := served(t, map[string]any{"room": "hall"})
	ingest := c.wantKinds(c.hear("forty", map[string]any{"amount": json.Number("40")}), "context ingest")
	remember := c.wantKinds(c.Recalled(ingest.Owner, map[string]any{"room": "hall"}, nil), "remember")
	c.Recalled(remember.Owner, map[string]any{"room": "hall"}, nil)
	c.do(get("task-1"))
	c.ToolSucceeded("operation-1", "menu")
	c.do(spec.Command{Action: "invoke", Task: "task-1", Tool: toolset.Recall})
	c.wantKinds(c.ToolSucceeded("operation-2", "facts"), "settled project")
	brief := c.Brief()
	if ingest.Text != "forty" || remember.Text != "Spent 40." || !slices.Equal(brief.Contexts, []string{"A large order."}) ||
		jsondoc.Compact(brief.Values) != `{"amount":40,"derived:large":true,"room":"hall"}` || len(brief.Results) != 1 ||
		!slices.Equal(brief.Offered, []string{"get", "manage_memory", "pay", "recall_context"}) {
		t.Errorf("got %q, %q and %+v", ingest.Text, remember.Text, brief)
	}
}

func TestEachTriggerHasItsExtractors(t *testing.T) {
	c := call{t, compile(t, []byte(`{"skills": [{"name": "s", "version": "1", "tools": [{"name": "get", "effect": {"kind": "read"}}], "extract": [
		{"name": "turn", "instruction": "i", "schema": {}, "window": 2},
		{"name": "tool", "instruction": "i", "schema": {}, "trigger": "after_tool_call"},
		{"name": "early", "instruction": "i", "schema": {}, "trigger": "on_generation_complete"}]}]}`)).New()}
	c.do(spec.Command{Action: "start", Skill: "s"})
	want := func(effects []task.Effect, extractor string, said ...string) {
		t.Helper()
		job := effects[len(effects)-1]
		var window []string
		for _, exchange := range job.Extractions[0].Window {
			window = append(window, exchange.User)
		}
		if len(job.Extractions) != 1 || job.Extractions[0].Extractor.Name != extractor || !slices.Equal(window, said) {
			t.Errorf("got %+v, want %s over %q", job.Extractions, extractor, said)
		}
		c.Extracted(job.Owner, nil, nil)
	}
	want(c.observe(task.Turn, "a"), "turn", "a")
	want(c.observe(task.GenerationComplete, "x"), "early", "a", "x")
	want(c.observe(task.Turn, "b"), "turn", "a", "b")
	want(c.observe(task.Turn, "c"), "turn", "b", "c")
	c.do(get("task-1"))
	want(c.ToolSucceeded("operation-1", nil), "tool", "a", "b", "c")
	c.wantKinds(c.observe(task.Turn, ""), "")
}

func TestTimeCountsOnlyWhileATaskIsFreeToRun(t *testing.T) {
	c := call{t, compile(t, []byte(`{"skills": [{"name": "s", "version": "1", "tools": [{"name": "get", "effect": {"kind": "read"}}],
		"patterns": [{"name": "idle", "when": {"not": {"is_set": "x"}}, "sustained_secs": 5, "effects": [{"prompt": "Still there?"}]}]}]}`)).New()}
	c.do(spec.Command{Action: "start", Skill: "s"})
	c.observe(task.Timer, "")
	c.do(spec.Command{Action: "suspend", Task: "task-1"})
	c.Wait(time.Minute)
	c.do(spec.Command{Action: "resume", Task: "task-1"})
	c.wantKinds(c.observe(task.Timer, ""), "")
	c.do(get("task-1"))
	c.Wait(time.Minute)
	c.observe(task.Timer, "")
	c.wantKinds(c.ToolSucceeded("operation-1", nil), "settled")
	c.Wait(5 * time.Second)
	c.wantKinds(c.observe(task.Timer, ""), "prompt")
}
