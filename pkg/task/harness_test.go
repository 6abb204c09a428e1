package task_test

import (
	"os"
	"strings"
	"testing"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
	"github.com/adk/adk/pkg/task"
)

func compile(t testing.TB, text []byte) *task.Program {
	t.Helper()
	agent, err := spec.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	program, faults := task.Compile(agent)
	if err := faults.Err(); err != nil {
		t.Fatal(err)
	}
	return program
}

func shop(t testing.TB) *task.Program {
	t.Helper()
	text, err := os.ReadFile("testdata/shop.json")
	if err != nil {
		t.Fatal(err)
	}
	return compile(t, text)
}

// call drives a runtime by hand, and performs no effect unless it is told to.
type call struct {
	testing.TB
	*task.Runtime
}

// started returns a call in which task-1 of a skill of the shop is running.
func started(t testing.TB, skill string) (call, []task.Effect) {
	t.Helper()
	c := call{t, shop(t).New()}
	return c, c.do(spec.Command{Action: "start", Skill: skill})
}

func (c call) do(command spec.Command) []task.Effect {
	c.Helper()
	receipt, err := c.Do(&command)
	if err != nil {
		c.Fatal(err)
	}
	return receipt.Effects
}

func (c call) refuses(command spec.Command, want string) {
	c.Helper()
	if _, err := c.Do(&command); err == nil || !strings.Contains(err.Error(), want) {
		c.Fatalf("%s gave the error %v, want %q", command.Action, err, want)
	}
}

func (c call) observe(trigger task.Trigger, user string) []task.Effect {
	c.Helper()
	o := task.Observation{Task: "task-1", Revision: 1, Trigger: trigger}
	o.User = user
	effects, err := c.Observe(o)
	if err != nil {
		c.Fatal(err)
	}
	return effects
}

func (c call) wantStatus(id string, want task.Status) {
	c.Helper()
	if op, _ := c.Operation(id); op.Status != want {
		c.Fatalf("%s is %q, want %q", id, op.Status, want)
	}
}

func (c call) wantState(key, want string) {
	c.Helper()
	if value, _ := c.Machine("task-1").Lookup(key); jsondoc.Compact(value) != want {
		c.Fatalf("%s is %s, want %s", key, jsondoc.Compact(value), want)
	}
}

// wantKinds returns the last effect.
func (c call) wantKinds(effects []task.Effect, want string) (last task.Effect) {
	c.Helper()
	var kinds []string
	for _, last = range effects {
		kinds = append(kinds, string(last.Kind))
	}
	if got := strings.Join(kinds, " "); got != want {
		c.Fatalf("the effects are %q, want %q", got, want)
	}
	return last
}

// commit releases a payment as operation-1.
func (c call) commit() {
	c.Helper()
	c.wantKinds(c.do(pay("task-1", "a")), "approval")
	c.wantKinds(c.do(approve("operation-1")), "run_tool")
}

func get(id string) spec.Command { return spec.Command{Action: "invoke", Task: id, Tool: "get"} }

func pay(id, key string) spec.Command {
	return spec.Command{Action: "invoke", Task: id, Tool: "pay", Args: map[string]any{"k": key}}
}

func approve(id string) spec.Command {
	return spec.Command{Action: "decide", Operation: id, Approve: true}
}

func reconcile(id, status string) spec.Command {
	return spec.Command{Action: "reconcile", Operation: id, Outcome: &spec.Outcome{Status: status, Result: "found", Error: "no record"}}
}

func revise(id string) spec.Command {
	return spec.Command{Action: "revise", Task: id, ExpectedRevision: 1, Input: map[string]any{}}
}
