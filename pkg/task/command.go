package task

import (
	"errors"
	"fmt"
	"maps"

	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// Receipt is what an accepted command did.
type Receipt struct {
	// Task is the task that it made or acted on, and Operation the operation, if there is one.
	Task, Operation string
	Effects         []Effect
}

// Do runs a command. One that is refused changes nothing; if a task's flow refused it,
// the error wraps an *engine.Refusal.
//
// Commands are trusted. Never let a model or a caller send "decide" or "reconcile".
func (r *Runtime) Do(command *spec.Command) (Receipt, error) {
	var receipt Receipt
	var err error
	switch command.Action {
	case "start":
		receipt.Task, err = r.start(command)
	case "suspend", "resume", "revise", "cancel", "complete":
		receipt.Task, err = command.Task, r.control(command)
	case "invoke":
		receipt.Operation, err = r.invoke(command)
	case "decide":
		receipt.Operation, err = command.Operation, r.decide(command)
	case "reconcile":
		receipt.Operation, err = command.Operation, r.reconcile(command)
	default:
		err = fmt.Errorf("unknown action '%s'", command.Action)
	}
	if err != nil {
		return Receipt{}, refused(err)
	}
	if op := r.operations.byID[receipt.Operation]; op != nil {
		receipt.Task = op.Owner.Task
	}
	receipt.Effects = r.flush()
	return receipt, nil
}

func (r *Runtime) start(command *spec.Command) (id string, err error) {
	if len(r.tasks.all) >= maxTasks {
		return "", fmt.Errorf("session task limit reached (%d)", maxTasks)
	}
	if command.Parent != "" {
		if _, err := r.liveTask(command.Parent); err != nil {
			return "", err
		}
	}
	skill := r.program.skills[command.Skill]
	if skill == nil {
		return "", fmt.Errorf("unknown skill '%s'", command.Skill)
	}
	input, err := checkContract(skill.Inputs, orEmptyObject(command.Input))
	if err != nil {
		return "", err
	}
	t := &task{skill: skill, record: record{Parent: command.Parent, Revision: 1, Status: Suspended}}
	t.id = r.tasks.add("task", t)
	r.initialize(t, input)
	r.focus(t)
	return t.id, nil
}

func orEmptyObject(value any) any {
	if value == nil {
		return map[string]any{}
	}
	return value
}

// initialize begins a revision from its input alone.
func (r *Runtime) initialize(t *task, input map[string]any) {
	seed := map[string]any{state.TaskInput: input}
	maps.Copy(seed, input)
	t.work, t.successes, t.machine = work{Input: input}, nil, t.skill.program.New(seed)
	effects := append(t.machine.Start(), t.machine.Latch()...)
	if t.skill.hasServices() {
		t.askMemory(Project, "")
		r.relay(t, r.nextService(), effects)
	}
}

func (r *Runtime) control(command *spec.Command) error {
	if t := r.tasks.byID[command.Task]; t != nil && t.Status == Cancelled && command.Action == "cancel" {
		return nil
	}
	t, err := r.liveTask(command.Task)
	if err != nil {
		return err
	}
	switch command.Action {
	case "suspend":
		r.suspend(t)
	case "resume":
		r.focus(t)
	case "cancel":
		r.cancelTask(t)
	case "revise":
		return r.revise(t, command)
	case "complete":
		return r.complete(t)
	}
	return nil
}

func (r *Runtime) suspend(t *task) {
	r.revoke(t, "suspension")
	t.Status = Suspended
	if r.foreground == t {
		r.foreground = nil
	}
}

func (r *Runtime) focus(t *task) {
	if r.foreground == t {
		return
	}
	if r.foreground != nil {
		r.suspend(r.foreground)
	}
	r.foreground, t.Status = t, Running
	if !t.awaitsProjection() {
		t.askMemory(Project, "")
	}
	r.drive(t)
}

func (r *Runtime) revise(t *task, command *spec.Command) error {
	if command.ExpectedRevision != t.Revision {
		return fmt.Errorf("task revision changed; it is %d, not %d", t.Revision, command.ExpectedRevision)
	}
	input, err := checkContract(t.skill.Inputs, command.Input)
	if err != nil {
		return err
	}
	r.dropWork(t)
	t.Revision++
	r.initialize(t, input)
	r.drive(t)
	return nil
}

func (r *Runtime) cancelTask(t *task) {
	r.dropWork(t)
	t.Revision++
	r.finishTask(t, Cancelled)
}

func (r *Runtime) complete(t *task) error {
	switch {
	case t.busy():
		return errors.New("task has pending services")
	case t.pending != nil:
		return errors.New("task has a pending operation")
	case t.skill.hasFlow() && !t.machine.Complete():
		return errors.New("task governance has not completed")
	case t.hasUnresolvedCommit():
		return errors.New("task has an unresolved external operation")
	}
	output := map[string]any{}
	for name := range t.skill.Outputs {
		if value, found := t.machine.Lookup(name); found {
			output[name] = value
		}
	}
	if _, err := checkContract(t.skill.Outputs, output); err != nil {
		return err
	}
	t.Output = output
	r.finishTask(t, Completed)
	return nil
}

// finishTask hands the foreground, if t held it, back to t's parent.
func (r *Runtime) finishTask(t *task, status Status) {
	t.Status = status
	if r.foreground != t {
		return
	}
	r.foreground = nil
	if parent := r.tasks.byID[t.Parent]; parent != nil && parent.Status == Suspended {
		r.focus(parent)
	}
}

// dropWork discards what a revision has under way. A commit that has begun cannot be taken back.
func (r *Runtime) dropWork(t *task) {
	if t.Job != nil {
		r.emit(t, Effect{Kind: Abandon, Owner: t.owner(t.Job.ID)})
	}
	t.Queue, t.Job, t.Held = nil, nil, nil
	r.revoke(t, "cancellation or revision")
	op := t.pending
	if op == nil {
		return
	}
	t.pending, op.CancellationRequested = nil, true
	if op.Status == Running && !op.mayHaveCommitted() {
		op.Status = Cancelled
		t.machine.ToolCancelled(op.Tool)
		r.emit(t, Effect{Kind: Abandon, Owner: op.Owner})
		r.announce(op, Effect{Kind: Settled})
	}
}
