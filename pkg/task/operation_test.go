package task_test

import (
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/spec"
	"github.com/adk/adk/pkg/task"
)

func TestRefusalsSayWhy(t *testing.T) {
	c, _ := started(t, "plain")
	c.do(spec.Command{Action: "start", Skill: "gated"})
	c.do(spec.Command{Action: "cancel", Task: "task-2"})
	c.do(spec.Command{Action: "start", Skill: "gated"})
	for want, command := range map[string]spec.Command{
		"task runtime: unknown action 'pause'": {Action: "pause"},
		"unknown skill 'x'":                    {Action: "start", Skill: "x"},
		"unknown task 'task-9'":                {Action: "start", Skill: "x", Parent: "task-9"},
		"task 'task-2' is terminal":            {Action: "resume", Task: "task-2"},
		"contract expects an object":           {Action: "start", Skill: "plain", Input: "n"},
		"unknown contract field 'z'":           {Action: "start", Skill: "plain", Input: map[string]any{"n": "1", "z": true}},
		"task revision changed; it is 1":       {Action: "revise", Task: "task-1", ExpectedRevision: 2},
		"task governance has not completed":    {Action: "complete", Task: "task-3"},
		"only the foreground task":             get("task-1"),
		"unknown task tool 'x'":                {Action: "invoke", Task: "task-3", Tool: "x"},
		"only valid for commit tools":          {Action: "invoke", Task: "task-3", Tool: "get", IdempotencyKey: new("a")},
		"commit arguments must be an object":   {Action: "invoke", Task: "task-3", Tool: "pay", Args: "a"},
		"disagrees with the tool argument":     {Action: "invoke", Task: "task-3", Tool: "pay", Args: map[string]any{"k": "a"}, IdempotencyKey: new("b")},
		"nonempty idempotency key":             pay("task-3", " "),
		"'pay' is not permitted yet":           pay("task-3", "a"),
		"unknown approval operation":           approve("operation-1"),
		"unknown operation":                    reconcile("operation-1", "failed"),
	} {
		c.refuses(command, want)
	}
	_, err := c.Do(new(pay("task-3", "a")))
	if refusal, ok := errors.AsType[*engine.Refusal](err); !ok || !slices.Equal(refusal.GateKeys, []string{"known"}) {
		t.Errorf("%v does not carry the gate's keys", err)
	}
}

func TestACommitThatHasNotBegunIsCancelled(t *testing.T) {
	c, _ := started(t, "plain")
	c.commit()
	c.wantKinds(c.do(revise("task-1")), "abandon settled")
	if c.Begin("operation-1") {
		t.Error("a cancelled commit may begin")
	}
	c.wantKinds(c.do(pay("task-1", "a")), "approval")
}

func TestACommitThatHasBegunArrivesStale(t *testing.T) {
	c, _ := started(t, "plain")
	c.commit()
	if !c.Begin("operation-1") || c.Begin("operation-1") {
		t.Fatal("Begin must be true exactly once")
	}
	c.wantKinds(c.do(revise("task-1")), "")
	c.refuses(pay("task-1", "b"), "unresolved commit")
	c.refuses(spec.Command{Action: "complete", Task: "task-1"}, "unresolved external operation")
	if settled := c.wantKinds(c.ToolSucceeded("operation-1", "r-1"), "settled"); !settled.Stale || !settled.Operation.CancellationRequested {
		t.Errorf("got %+v, want a stale result", settled)
	}
	c.wantState("receipt", "null")
	c.wantKinds(c.do(pay("task-1", "a")), "settled")
	c.wantState("receipt", `"r-1"`)
}

func TestAnUnknownCommitBlocksItsKeyUntilReconciled(t *testing.T) {
	for outcome, retry := range map[string]string{"succeeded": "settled", "failed": "approval"} {
		c, _ := started(t, "plain")
		c.commit()
		c.Begin("operation-1")
		c.ToolFailed("operation-1", "timed out")
		c.wantKinds(c.ToolSucceeded("operation-1", "late"), "")
		c.wantStatus("operation-1", task.Unknown)
		c.do(spec.Command{Action: "start", Skill: "plain"})
		c.refuses(pay("task-2", "a"), "reconcile before retrying")
		c.refuses(reconcile("operation-1", "maybe"), "'succeeded' or 'failed'")
		c.wantKinds(c.do(reconcile("operation-1", outcome)), "settled")
		c.refuses(reconcile("operation-1", outcome), "only an unknown outcome")
		c.wantKinds(c.do(pay("task-2", "a")), retry)
	}
}

func TestACommitThatFailsBeforeItBeginsHasFailed(t *testing.T) {
	c, _ := started(t, "plain")
	c.commit()
	c.ToolFailed("operation-1", "bad arguments")
	c.wantStatus("operation-1", task.Failed)
	c.wantKinds(c.do(pay("task-1", "a")), "approval")
}

func TestEndingACall(t *testing.T) {
	c, _ := started(t, "plain")
	c.commit()
	c.Begin("operation-1")
	c.do(spec.Command{Action: "start", Skill: "plain", Parent: "task-1"})
	c.do(pay("task-2", "b"))
	c.wantKinds(c.End(), "settled settled")
	c.wantStatus("operation-1", task.Unknown)
	c.wantStatus("operation-2", task.Declined)
	if c.Brief() != nil || slices.ContainsFunc(c.Tasks(), func(t task.Task) bool { return t.Status != task.Cancelled }) {
		t.Errorf("a task outlived the call: %+v", c.Tasks())
	}
}

func TestTurnsAreHeldWhileAToolRuns(t *testing.T) {
	c, _ := started(t, "gated")
	c.do(get("task-1"))
	for range 128 {
		c.observe(task.Turn, "")
	}
	if _, err := c.Observe(task.Observation{Task: "task-1", Revision: 1, Trigger: task.Turn}); err == nil {
		t.Error("the queue has no limit")
	}
	c.wantState("session:turn_count", "null")
	c.ToolSucceeded("operation-1", nil)
	c.wantState("session:turn_count", "128")
}

func TestLimits(t *testing.T) {
	c := call{t, shop(t).New()}
	fill(c, 64)
	c.refuses(spec.Command{Action: "start", Skill: "plain"}, "session task limit reached")
	c.refuses(get("task-64"), "session operation limit reached")
	if overview := c.Overview(); overview.Tasks[1].ID != "task-10" || len(overview.Operations) != 2048 {
		t.Errorf("got %s second, and %d operations", overview.Tasks[1].ID, len(overview.Operations))
	}
}

func TestOverviewHasEveryKey(t *testing.T) {
	c := call{t, compile(t, []byte(`{"skills": [{"name": "s", "version": "1", "inputs": {"n": {"type": "number", "default": 1}},
		"outputs": {"x": {"type": "string"}}, "tools": [{"name": "pay", "effect": {"kind": "commit", "idempotency_argument": "k"}}]}]}`)).New()}
	c.do(spec.Command{Action: "start", Skill: "s"})
	c.do(pay("task-1", "a"))
	const want = `{"foreground":"task-1","skills":[{"key":{"name":"s","version":"1"},"description":"",` +
		`"input_schema":{"additionalProperties":false,"properties":{"n":{"default":1,"description":"","type":"number"}},"required":[],"type":"object"},` +
		`"output_schema":{"additionalProperties":false,"properties":{"x":{"description":"","type":"string"}},"required":["x"],"type":"object"},` +
		`"tools":[{"name":"pay","description":"","parameters":{"properties":{"k":{"type":"string"}},"required":["k"],"type":"object"},` +
		`"effect":{"kind":"commit","idempotency_argument":"k"}}]}],` +
		`"tasks":[{"id":"task-1","parent":null,"skill":{"name":"s","version":"1"},"revision":1,"status":"running","flow":null,` +
		`"pending":"operation-1","output":null,"services_pending":false,"service_errors":[]}],` +
		`"operations":[{"id":"operation-1","owner":{"task":"task-1","revision":1,"operation":"operation-1"},"tool":"pay","args":{"k":"a"},` +
		`"idempotency_key":"a","status":"awaiting_approval","cancellation_requested":false,"result":null,"error":null}]}`
	if got, err := json.Marshal(c.Overview()); err != nil || string(got) != want {
		t.Errorf("got %s (%v)\nwant %s", got, err, want)
	}
}
