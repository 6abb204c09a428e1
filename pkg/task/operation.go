package task

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

type operation struct {
	Operation
	task  *task
	tool  *spec.SkillTool
	begun bool
}

func (op *operation) commits() bool          { return op.tool.Effect.Kind == "commit" }
func (op *operation) mayHaveCommitted() bool { return op.commits() && op.begun }

// commitKey identifies a commit across every task and revision.
type commitKey struct{ skill, tool, key string }

func (op *operation) key() commitKey {
	return commitKey{op.task.skill.Name, op.Tool, *op.IdempotencyKey}
}

// ledgerEntry is the history of one key.
type ledgerEntry struct {
	// latest speaks for all: no operation follows one that is open, and only replays follow a success.
	latest *operation
	// seenBy holds the revisions that know of the success.
	seenBy map[revision]bool
}

type revision struct {
	task   string
	number uint64
}

func (o Owner) revision() revision { return revision{o.Task, o.Revision} }

func (r *Runtime) invoke(command *spec.Command) (id string, err error) {
	op, err := r.prepare(command)
	if err != nil {
		return "", err
	}
	t := op.task
	earlier, err := r.earlierSuccess(op)
	if err != nil {
		return "", err
	}
	// The revision that made a success is only being told of it again.
	repeated := earlier != nil && r.ledger[op.key()].seenBy[op.Owner.revision()]
	if !repeated {
		if refusal := t.machine.Refusal(op.Tool); refusal != nil {
			return "", refusal
		}
	}
	op.ID = r.operations.add("operation", op)
	op.Owner.Operation, t.pending = op.ID, op
	r.enter(op)
	switch {
	case earlier != nil:
		op.Status, op.Result = Succeeded, earlier.Result
		r.accept(op, repeated)
	case op.commits():
		op.Status = AwaitingApproval
		r.announce(op, Effect{Kind: Approval})
	default:
		r.release(op)
	}
	return op.ID, nil
}

// prepare returns the operation that a command asks for, with no id yet.
func (r *Runtime) prepare(command *spec.Command) (*operation, error) {
	if len(r.operations.all) >= maxOperations {
		return nil, fmt.Errorf("session operation limit reached (%d)", maxOperations)
	}
	t, err := r.liveTask(command.Task)
	if err != nil {
		return nil, err
	}
	op := &operation{Operation: Operation{Owner: t.owner(""), Tool: command.Tool, Args: orEmptyObject(command.Args)}, task: t, tool: t.skill.tools[command.Tool]}
	switch {
	case t != r.foreground:
		return nil, errors.New("only the foreground task admits new operations")
	case t.busy():
		return nil, errors.New("task has pending services")
	case t.pending != nil:
		return nil, fmt.Errorf("task already has a pending operation (%s is %s)", t.pending.ID, t.pending.Status)
	case op.tool == nil:
		return nil, fmt.Errorf("unknown task tool '%s'", command.Tool)
	case !op.commits() && command.IdempotencyKey != nil:
		return nil, errors.New("idempotency key is only valid for commit tools")
	case !op.commits():
		return op, nil
	case t.hasUnresolvedCommit():
		return nil, fmt.Errorf("task has an unresolved commit; wait for %s, or reconcile it", t.lastCommit.ID)
	}
	return op, op.takeKey(command.IdempotencyKey)
}

// takeKey finds a commit's idempotency key, and puts it among the arguments.
func (op *operation) takeKey(given *string) error {
	args, isObject := op.Args.(map[string]any)
	if !isObject {
		return errors.New("commit arguments must be an object")
	}
	name := op.tool.Effect.IdempotencyArgument
	key, inArgs := args[name].(string)
	if given != nil {
		if inArgs && key != *given {
			return errors.New("idempotency key disagrees with the tool argument")
		}
		key = *given
	}
	if strings.TrimSpace(key) == "" {
		return fmt.Errorf("commit requires a nonempty idempotency key, as a string in the argument '%s'", name)
	}
	keyed := make(map[string]any, len(args)+1)
	maps.Copy(keyed, args)
	keyed[name] = key
	op.Args, op.IdempotencyKey = keyed, &key
	return nil
}

// earlierSuccess returns the operation that op would replay, if there is one.
func (r *Runtime) earlierSuccess(op *operation) (earlier *operation, err error) {
	if !op.commits() || r.ledger[op.key()] == nil {
		return earlier, nil
	}
	switch latest := r.ledger[op.key()].latest; {
	case !jsondoc.Equal(latest.Args, op.Args):
		err = errors.New("idempotency key was already used with different arguments")
	case latest.Status == AwaitingApproval || latest.Status == Running || latest.Status == Unknown:
		err = errors.New("operation key has a pending or unknown outcome; reconcile before retrying")
	case latest.Status == Succeeded:
		earlier = latest
	}
	return earlier, err
}

// enter records a commit under its key.
func (r *Runtime) enter(op *operation) {
	if !op.commits() {
		return
	}
	if r.ledger[op.key()] == nil {
		r.ledger[op.key()] = &ledgerEntry{seenBy: map[revision]bool{}}
	}
	r.ledger[op.key()].latest, op.task.lastCommit = op, op
}

func (r *Runtime) decide(command *spec.Command) error {
	op := r.operations.byID[command.Operation]
	switch {
	case op == nil:
		return fmt.Errorf("unknown approval operation '%s' (ids look like operation-1)", command.Operation)
	case op.Status != AwaitingApproval:
		return fmt.Errorf("approval is no longer pending (%s is %s)", op.ID, op.Status)
	case !command.Approve:
		r.decline(op, "user declined the operation")
		return nil
	case op.task.busy():
		return errors.New("task has pending services before approval")
	}
	if refusal := op.task.machine.Refusal(op.Tool); refusal != nil {
		return refusal
	}
	r.release(op)
	return nil
}

func (r *Runtime) release(op *operation) {
	op.Status = Running
	op.task.machine.ToolStarted(op.Tool)
	r.announce(op, Effect{Kind: RunTool, State: op.task.machine.State()})
}

// SpeechLost revokes any proposal, because words of the caller's will never be read.
func (r *Runtime) SpeechLost() []Effect {
	if r.foreground != nil {
		r.revoke(r.foreground, "a broken connection, which may have lost a correction")
	}
	return r.flush()
}

// revoke withdraws a task's proposal, if it has one.
func (r *Runtime) revoke(t *task, cause string) {
	if t.proposes() {
		r.decline(t.pending, "approval invalidated by "+cause)
	}
}

func (t *task) proposes() bool { return t.pending != nil && t.pending.Status == AwaitingApproval }

func (r *Runtime) decline(op *operation, reason string) {
	op.Status, op.Error, op.task.pending = Declined, &reason, nil
	r.announce(op, Effect{Kind: Settled})
}
