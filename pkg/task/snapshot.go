package task

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/adk/adk/internal/plainjson"
)

const snapshotFormat = 1

// snapshot lists tasks and operations in the order of their numbers.
type snapshot struct {
	Format     int         `json:"format"`
	Services   uint64      `json:"services"`
	Tasks      []savedTask `json:"tasks"`
	Operations []Operation `json:"operations"`
}

type savedTask struct {
	Skill SkillKey `json:"skill"`
	record
	Pending string          `json:"pending,omitempty"`
	Machine json.RawMessage `json:"machine"`
}

// Snapshot saves the runtime as JSON, for Program.Restore. To be sure that a crash
// repeats no commit, store one between a RunTool effect and running the tool.
func (r *Runtime) Snapshot() ([]byte, error) {
	saved := snapshot{Format: snapshotFormat, Services: r.services}
	for _, t := range r.tasks.all {
		machine, err := t.machine.Snapshot(nil)
		if err != nil {
			return nil, fmt.Errorf("saving %s: %w", t.id, err)
		}
		entry := savedTask{Skill: t.skill.info.Key, record: t.record, Machine: machine}
		if t.pending != nil {
			entry.Pending = t.pending.ID
		}
		saved.Tasks = append(saved.Tasks, entry)
	}
	for _, op := range r.operations.all {
		saved.Operations = append(saved.Operations, op.Operation)
	}
	return plainjson.Marshal(saved)
}

// Restore returns the runtime that a snapshot saved. A commit that was running is now unknown, and
// a read has failed. The effects say so, and ask again for each approval and job that was awaited.
func (p *Program) Restore(text []byte) (*Runtime, []Effect, error) {
	var saved snapshot
	if err := plainjson.Unmarshal(text, &saved); err != nil {
		return nil, nil, fmt.Errorf("reading a snapshot: %w", err)
	}
	if saved.Format != snapshotFormat {
		return nil, nil, fmt.Errorf("the snapshot has format %d, and this release reads format %d", saved.Format, snapshotFormat)
	}
	r := p.New()
	if err := r.restore(&saved); err != nil {
		return nil, nil, fmt.Errorf("restoring a snapshot: %w", err)
	}
	for _, t := range r.tasks.all {
		if t.Job != nil {
			r.request(t, *t.Job)
		}
		if t.proposes() {
			r.announce(t.pending, Effect{Kind: Approval})
		}
	}
	for _, op := range r.operations.all {
		if op.Status == Running {
			r.fail(op, "the call was cut off before the tool replied")
		}
	}
	return r, r.flush(), nil
}

func (r *Runtime) restore(saved *snapshot) error {
	r.services = saved.Services
	for i := range saved.Tasks {
		if err := r.restoreTask(&saved.Tasks[i]); err != nil {
			return err
		}
	}
	for _, described := range saved.Operations {
		if err := r.restoreOperation(described); err != nil {
			return err
		}
	}
	for i, t := range r.tasks.all {
		id := saved.Tasks[i].Pending
		if t.pending = r.operations.byID[id]; id != "" && (t.pending == nil || t.pending.task != t) {
			return fmt.Errorf("%s waits for '%s', which is not one of its operations", t.id, id)
		}
	}
	if slices.ContainsFunc(r.operations.all, func(op *operation) bool { return op.Status == AwaitingApproval && op.task.pending != op }) {
		return errors.New("it has a proposal that no task waits for")
	}
	return nil
}

func (r *Runtime) restoreTask(saved *savedTask) (err error) {
	t := &task{record: saved.record, skill: r.program.skills[saved.Skill.Name]}
	if t.skill == nil || t.skill.info.Key != saved.Skill {
		return fmt.Errorf("it needs version '%s' of the skill '%s'", saved.Skill.Version, saved.Skill.Name)
	}
	t.id = r.tasks.add("task", t)
	if t.Status == Running {
		if r.foreground != nil {
			return errors.New("it has two tasks in the foreground")
		}
		r.foreground = t
	}
	t.machine, err = t.skill.program.Restore(saved.Machine)
	return err
}

func (r *Runtime) restoreOperation(saved Operation) error {
	op := &operation{Operation: saved, task: r.tasks.byID[saved.Owner.Task], begun: saved.Status == Running}
	if id := r.operations.add("operation", op); id != op.ID || op.task == nil {
		return fmt.Errorf("%s is out of place", id)
	}
	if op.tool = op.task.skill.tools[op.Tool]; op.tool == nil || op.commits() != (op.IdempotencyKey != nil) {
		return fmt.Errorf("the tool '%s' of the skill '%s' has changed", op.Tool, op.task.skill.Name)
	}
	r.enter(op)
	r.noteSuccess(op)
	return nil
}
