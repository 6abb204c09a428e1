package task_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/adk/adk/internal/seeded"
	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/spec"
	"github.com/adk/adk/pkg/task"
)

// world is an application, a caller and some tools, all acting at random.
// It keeps its own account of what was approved and what was charged.
type world struct {
	program *task.Program
	runtime *task.Runtime

	work      []task.Effect   // released and not yet answered
	proposals []string        // every operation that asked for approval
	lost      []string        // every operation that became unknown
	approved  map[string]bool // by operation
	charged   map[string]bool // by skill, tool and key
	ran       map[string]string
	successes int
	reached   map[string]int
}

func TestNoCommitRunsUnapprovedOrTwice(t *testing.T) {
	seeded.Default(t, "rapid.steps", "80")
	program, reached := shop(t), map[string]int{}
	seeded.Check(t, func(t *rapid.T) {
		w := &world{program: program, runtime: program.New(), approved: map[string]bool{}, charged: map[string]bool{}, ran: map[string]string{}, reached: reached}
		acts := []func(*rapid.T){w.invoke, w.decide, w.perform, w.perform, w.invoke, w.decide, w.perform, w.control, w.reconcile, w.speak, w.crash, w.rush}
		w.do(t, spec.Command{Action: "start", Skill: pick(t, "plain", "gated", "served")})
		t.Repeat(map[string]func(*rapid.T){"act": func(t *rapid.T) { acts[rapid.Uint32().Draw(t, "act")%uint32(len(acts))](t) }})
	})
	for _, situation := range []string{"charged", "replayed", "stale", "cancelled", "declined", "unknown", "reconcile", "refused", "restored"} {
		if reached[situation] == 0 {
			t.Errorf("no run reached %q: %v", situation, reached)
		}
	}
	t.Log(reached)
}

func pick[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "choice") }

// recent favours the end of a list, and sometimes names nothing.
func recent(t *rapid.T, ids []string) string {
	if back := pick(t, 1, 1, 1, 1, 2, 3); back <= len(ids) {
		return ids[len(ids)-back]
	}
	return "none"
}

func (w *world) someTask(t *rapid.T) string {
	if id := w.runtime.Foreground(); id != "" && pick(t, true, true, true, false) {
		return id
	}
	return fmt.Sprint("task-", rapid.IntRange(1, 4).Draw(t, "task"))
}

// someKey moves on as commits succeed, so that a long run is not all replays.
func (w *world) someKey(t *rapid.T) string { return fmt.Sprint("key-", w.successes-pick(t, 0, 0, 1)) }

func (w *world) invoke(t *rapid.T) {
	command := pay(w.someTask(t), pick(t, w.someKey(t), w.someKey(t), w.someKey(t), ""))
	command.Tool = pick(t, "pay", "pay", "get", toolset.Manage)
	command.Args.(map[string]any)["n"] = pick(t, "1", "1", "1", "2")
	if command.Tool == toolset.Manage {
		command.IdempotencyKey = new("a")
	}
	w.do(t, command)
}

func (w *world) decide(t *rapid.T) {
	w.do(t, spec.Command{Action: "decide", Operation: recent(t, w.proposals), Approve: pick(t, true, true, true, false)})
}

func (w *world) control(t *rapid.T) {
	w.do(t, spec.Command{
		Action: pick(t, "revise", "start", "resume", "start", "suspend", "cancel", "complete"), Task: w.someTask(t),
		Skill: pick(t, "plain", "gated", "served", "none"), Parent: pick(t, "", w.runtime.Foreground()),
		ExpectedRevision: pick[uint64](t, 1, 2), Input: pick(t, map[string]any{}, map[string]any{}, map[string]any{"n": "one"}),
	})
}

// rush takes a new task straight to a commit, as single commands seldom bring two tasks to one key.
func (w *world) rush(t *rapid.T) {
	w.do(t, spec.Command{Action: "start", Skill: "plain"})
	command := pay(w.runtime.Foreground(), w.someKey(t))
	command.Args.(map[string]any)["n"] = "1"
	w.do(t, command)
	w.do(t, approve(recent(t, w.proposals)))
	w.perform(t)
	if pick(t, true, false) {
		w.do(t, pick(t, revise(command.Task), spec.Command{Action: "cancel", Task: command.Task}))
	}
}

// reconcile is honest: it reports what the tool really did.
func (w *world) reconcile(t *rapid.T) {
	id, outcome := recent(t, w.lost), "failed"
	if w.ran[id] == "charged" {
		outcome = "succeeded"
	}
	w.do(t, reconcile(id, outcome))
}

func (w *world) speak(t *rapid.T) {
	o := task.Observation{Task: w.someTask(t), Revision: pick[uint64](t, 1, 2), Trigger: pick(t, task.Turn, task.Interrupted, task.Timer)}
	o.User = pick(t, "one", "")
	w.attempt(t, func() ([]task.Effect, error) { return w.runtime.Observe(o) })
}

func (w *world) do(t *rapid.T, command spec.Command) {
	w.attempt(t, func() ([]task.Effect, error) {
		receipt, err := w.runtime.Do(&command)
		if err == nil {
			w.reached[command.Action]++
			w.approved[command.Operation] = w.approved[command.Operation] || command.Approve
		}
		return receipt.Effects, err
	})
}

func (w *world) attempt(t *rapid.T, act func() ([]task.Effect, error)) {
	before := w.snapshot(t)
	effects, err := act()
	if err != nil {
		w.reached["refused"]++
		// Reporting on an operation that does not exist hands over any effect that was left behind.
		if after := w.snapshot(t); !bytes.Equal(before, after) || len(effects)+len(w.runtime.ToolFailed("none", "")) > 0 {
			t.Fatalf("refused with %q, yet it changed\n%s\nto\n%s", err, before, after)
		}
	}
	w.take(effects)
}

func (w *world) snapshot(t *rapid.T) []byte {
	text, err := w.runtime.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func (w *world) take(effects []task.Effect) {
	for _, effect := range effects {
		switch op := effect.Operation; effect.Kind {
		case task.Approval:
			w.proposals = append(w.proposals, op.ID)
		case task.Settled:
			w.noteSettled(effect)
		case task.RunTool, task.Extract, task.Project, task.Ingest, task.Remember:
			w.work = append(w.work, effect)
		default:
		}
	}
}

func (w *world) noteSettled(effect task.Effect) {
	op := effect.Operation
	w.reached[string(op.Status)]++
	switch {
	case op.Status == task.Unknown:
		w.lost = append(w.lost, op.ID)
	case effect.Stale:
		w.reached["stale"]++
	case op.Status == task.Succeeded && w.ran[op.ID] == "":
		w.reached["replayed"]++
	}
}

// perform takes some work one step further. It ignores Abandon, as a slow driver might.
func (w *world) perform(t *rapid.T) {
	if len(w.work) == 0 {
		return
	}
	i := rapid.IntRange(0, len(w.work)-1).Draw(t, "work")
	effect, id := w.work[i], w.work[i].Operation.ID
	if effect.Kind == task.RunTool && w.runtime.Begin(id) {
		w.run(t, effect)
		return
	}
	w.work = slices.Delete(w.work, i, i+1)
	switch {
	case effect.Kind == task.Extract:
		w.take(w.runtime.Extracted(effect.Owner, map[string]any{"heard": map[string]any{"amount": pick[json.Number](t, "1", "2")}}, nil))
	case effect.Kind != task.RunTool:
		w.take(w.runtime.Recalled(effect.Owner, pick(t, nil, map[string]any{"seat": "bar"}), nil))
	case w.ran[id] == "charged" && pick(t, true, true, false):
		w.successes++
		w.take(w.runtime.ToolSucceeded(id, "done"))
	default:
		w.take(w.runtime.ToolFailed(id, "no reply"))
	}
}

func (w *world) run(t *rapid.T, effect task.Effect) {
	op := effect.Operation
	if w.ran[op.ID] != "" {
		t.Fatalf("%s ran twice", op.ID)
	}
	w.ran[op.ID] = pick(t, "charged", "charged", "charged", "rejected")
	if effect.Tool.Effect.Kind != "commit" {
		return
	}
	key := fmt.Sprint(effect.Skill.Name, "/", op.Tool, "/", op.Args.(map[string]any)[effect.Tool.Effect.IdempotencyArgument])
	switch {
	case !w.approved[op.ID]:
		t.Fatalf("%s ran without approval", op.ID)
	case w.charged[key]:
		t.Fatalf("%s ran for %s, which was already charged", op.ID, key)
	case effect.Skill.Name == "gated" && (effect.State["known"] != true || effect.State["paid"] == true):
		t.Fatalf("%s ran against its flow, in the state %v", op.ID, effect.State)
	}
	w.charged[key] = w.ran[op.ID] == "charged"
	w.reached[w.ran[op.ID]]++
}

// crash keeps the work in hand, so that what was released before it may still try to begin.
func (w *world) crash(t *rapid.T) {
	runtime, effects, err := w.program.Restore(w.snapshot(t))
	if err != nil {
		t.Fatal(err)
	}
	w.runtime = runtime
	w.reached["restored"]++
	w.take(effects)
}
