package task

import (
	"errors"
	"fmt"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// Begin reports whether a released tool may run, and is true at most once for an operation.
// Call it just before the tool: until then a commit can be cancelled, and afterwards it cannot.
func (r *Runtime) Begin(operation string) bool {
	op := r.operations.byID[operation]
	if op == nil || op.Status != Running || op.begun {
		return false
	}
	op.begun = true
	return true
}

// ToolSucceeded takes a tool's result. It does nothing unless the operation is running.
func (r *Runtime) ToolSucceeded(operation string, result any) []Effect {
	if op := r.operations.byID[operation]; op != nil && op.Status == Running {
		op.Status, op.Result = Succeeded, result
		r.accept(op, false)
	}
	return r.flush()
}

// ToolFailed takes a tool's error. A commit that has begun may have taken effect all the same,
// so it is unknown until the application reconciles it. It does nothing unless the operation is running.
func (r *Runtime) ToolFailed(operation, message string) []Effect {
	if op := r.operations.byID[operation]; op != nil && op.Status == Running {
		r.fail(op, message)
	}
	return r.flush()
}

func (r *Runtime) fail(op *operation, message string) {
	op.Status, op.Error = Failed, &message
	if op.mayHaveCommitted() {
		op.Status = Unknown
	}
	r.accept(op, false)
}

// accept acts on the outcome that a tool has just had. A repeated one is no news to the flow.
func (r *Runtime) accept(op *operation, repeated bool) {
	t := op.task
	if !r.deliver(op, repeated) || !t.skill.hasServices() {
		return
	}
	if op.Status == Succeeded && t.skill.isMemoryTool(op.Tool) {
		t.askMemory(Project, "")
	}
	t.Queue = append(t.Queue, event{Trigger: afterTool})
	r.drive(t)
}

// deliver announces an outcome and, unless it is stale, gives it to the task.
func (r *Runtime) deliver(op *operation, repeated bool) (current bool) {
	t := op.task
	current = t.pending == op
	r.announce(op, Effect{Kind: Settled, Stale: !current})
	r.noteSuccess(op)
	if !current {
		return false
	}
	service := r.nextService()
	var effects []engine.Effect
	switch {
	case op.Status == Unknown:
		t.machine.ToolLost(op.Tool)
		return true
	case op.Status == Failed:
		effects = t.machine.ToolFailed(op.Tool)
	case !repeated:
		writes := t.skill.program.Writes(op.Tool, op.Result)
		writes[state.LastResult] = map[string]any{"tool": op.Tool, "id": op.ID, "ok": true}
		effects = t.machine.ToolSucceeded(op.Tool, writes)
	}
	r.relay(t, service, effects)
	t.disownChanged()
	for _, held := range t.Held {
		t.advance(held)
	}
	t.pending, t.Held = nil, nil
	return true
}

func (r *Runtime) noteSuccess(op *operation) {
	if op.Status != Succeeded {
		return
	}
	if op.commits() {
		r.ledger[op.key()].seenBy[op.Owner.revision()] = true
	}
	if t := op.task; op.Owner.Revision == t.Revision && !t.skill.isMemoryTool(op.Tool) {
		t.successes = append(t.successes, op)
	}
}

func (r *Runtime) reconcile(command *spec.Command) error {
	op, outcome := r.operations.byID[command.Operation], command.Outcome
	switch {
	case op == nil:
		return fmt.Errorf("unknown operation '%s'", command.Operation)
	case op.Status != Unknown:
		return fmt.Errorf("only an unknown outcome can be reconciled (%s is %s)", op.ID, op.Status)
	case op.task.pending == op && op.task.busy():
		return errors.New("task has pending services before reconciliation")
	case outcome == nil || Status(outcome.Status) != Succeeded && Status(outcome.Status) != Failed:
		return errors.New("an outcome must have the status 'succeeded' or 'failed'")
	case Status(outcome.Status) == Succeeded:
		op.Status, op.Result, op.Error = Succeeded, outcome.Result, nil
	default:
		op.Status, op.Error = Failed, new(outcome.Error)
	}
	if r.deliver(op, false) {
		r.drive(op.task)
	}
	return nil
}
