package sim

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
	"github.com/adk/adk/pkg/task"
)

func (p *taskPlayer) expect(step *spec.TaskStep) {
	foreground := p.runtime.Foreground()
	if want := step.Foreground; want != nil && (*want != foreground || foreground == "") {
		p.failf("expected foreground %s; got %s", *want, cmp.Or(foreground, "none"))
	}
	if step.NoForeground && foreground != "" {
		p.failf("expected no foreground; got %s", foreground)
	}
	for i := range step.Tasks {
		p.expectTask(&step.Tasks[i])
	}
	for _, id := range slices.Sorted(maps.Keys(step.Operations)) {
		p.expectOperation(id, task.Status(step.Operations[id]))
	}
}

func (p *taskPlayer) expectTask(want *spec.TaskExpectation) {
	got, found := p.runtime.Task(want.Task)
	if !found {
		p.failf("expected a task '%s'; there is none, and %s", want.Task, p.newestTask())
		return
	}
	r := rig{machine: p.runtime.Machine(got.ID)}
	if want.Status != "" && task.Status(want.Status) != got.Status {
		r.failf("expected status %s; got %s%s", want.Status, got.Status, p.waitingOn(got))
	}
	if want.Version != nil && *want.Version != got.Skill.Version {
		r.failf("expected version '%s'; got '%s'", *want.Version, got.Skill.Version)
	}
	if want.Revision != nil && *want.Revision != got.Revision {
		r.failf("expected revision %d; got %d", *want.Revision, got.Revision)
	}
	switch {
	case want.Output == nil:
	case got.Status != task.Completed:
		r.failf("expected output %s; there is none, as the task is %s%s", jsondoc.Compact(want.Output), got.Status, p.waitingOn(got))
	case !jsondoc.Equal(want.Output, got.Output):
		r.failf("expected output %s; got %s", jsondoc.Compact(want.Output), jsondoc.Compact(got.Output))
	}
	if got.Flow != nil {
		r.expectActive(want.Active)
		r.expectDone(want.Done)
	} else if len(want.Active)+len(want.Done) > 0 {
		r.failf("expected steps active or done; the skill '%s' has no flow", got.Skill.Name)
	}
	for _, key := range slices.Sorted(maps.Keys(want.State)) {
		r.expectState(key, want.State[key])
	}
	for _, failure := range r.failures {
		p.failf("%s: %s", got.ID, failure)
	}
}

func (p *taskPlayer) newestTask() string {
	if count := len(p.runtime.Tasks()); count > 0 {
		return fmt.Sprint("the newest is task-", count)
	}
	return "no task has started"
}

func (p *taskPlayer) expectOperation(id string, want task.Status) {
	got, found := p.runtime.Operation(id)
	_, deferred := p.tools[id]
	switch {
	case !found:
		p.failf("expected %s %s; there is no such operation, and a refused command takes no number", id, want)
	case got.Status == want:
	case got.Error != nil:
		p.failf("expected %s %s; got %s: %s", id, want, got.Status, *got.Error)
	case got.Status == task.AwaitingApproval:
		p.failf("expected %s %s; got %s: '%s' is waiting for a decide command", id, want, got.Status, got.Tool)
	case got.Status == task.Running && deferred:
		p.failf("expected %s %s; got %s: '%s' is waiting for a finish step", id, want, got.Status, got.Tool)
	default:
		p.failf("expected %s %s; got %s", id, want, got.Status)
	}
}

// waitingOn ends a message with whatever keeps a live task from completing.
func (p *taskPlayer) waitingOn(t task.Task) string {
	switch {
	case t.Status != task.Running && t.Status != task.Suspended:
		return ""
	case t.Pending != nil:
		op, _ := p.runtime.Operation(*t.Pending)
		return "; it is waiting on " + op.ID + ", which is " + string(op.Status)
	case t.ServicesPending:
		return "; it is waiting on its services" + p.deferred()
	case t.Flow != nil && !t.Flow.Complete:
		r := rig{machine: p.runtime.Machine(t.ID)}
		return "; " + r.completion()
	}
	return ""
}

// whyRefused adds to a refusal what only a spec's author may see.
func (p *taskPlayer) whyRefused(command *spec.Command, err error) string {
	id, tool := command.Task, command.Tool
	if op, found := p.runtime.Operation(command.Operation); found {
		if id, tool = op.Owner.Task, op.Tool; op.Error != nil {
			return err.Error() + ": " + *op.Error
		}
	}
	if refusal, ok := errors.AsType[*engine.Refusal](err); ok {
		r := rig{machine: p.runtime.Machine(id)}
		return strings.TrimSuffix(err.Error(), refusal.Error()) + r.refusal(tool)
	}
	if t, found := p.runtime.Task(id); found && (t.ServicesPending || command.Action == "complete") {
		return err.Error() + p.waitingOn(t)
	}
	return err.Error()
}
