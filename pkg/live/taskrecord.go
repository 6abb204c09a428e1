package live

import (
	"errors"
	"time"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/journal"
	"github.com/adk/adk/pkg/spec"
	"github.com/adk/adk/pkg/task"
)

// taskRecord journals what a task runtime is told, as the steps of a task scenario.
type taskRecord struct {
	journal *journal.Writer
	tasks   *task.Runtime
}

func (r taskRecord) step(step spec.TaskStep) {
	if r.journal != nil {
		value, _ := asJSON(spec.Encode(&step))
		r.journal.Mark("task", journal.TaskStep, value)
	}
}

// command defers the tool that it may release, since result records when that finished.
func (r taskRecord) command(command *spec.Command, err error) {
	step := spec.TaskStep{Event: "command", Command: command, Defer: err == nil && (command.Action == "invoke" || command.Action == "decide")}
	if refusal, ok := errors.AsType[*engine.Refusal](err); ok {
		step.ExpectedError = &refusal.Reason
	} else if err != nil {
		step.ExpectedError = new(err.Error())
	}
	r.step(step)
}

func (r taskRecord) result(operation string, o outcome) {
	step := spec.TaskStep{Event: "finish", Operation: operation}
	if o.err != nil {
		step.ToolError = new(o.err.Error())
	}
	r.step(step)
}

func (r taskRecord) settled(effect task.Effect) {
	if !effect.Stale {
		r.step(spec.TaskStep{Event: "expect", Operations: map[string]string{effect.Operation.ID: string(effect.Operation.Status)}})
	}
}

func (r taskRecord) observation(o task.Observation) {
	r.step(spec.TaskStep{Event: "observe", Task: o.Task, Trigger: string(o.Trigger), User: o.User, Model: o.Agent, Uncounted: o.Uncounted})
}

func (r taskRecord) wait(elapsed time.Duration) {
	r.step(spec.TaskStep{Event: "advance_time", Millis: uint64(elapsed.Milliseconds())})
}

// extraction gives every extractor that was due its failure or its result, an empty one if it found nothing.
func (r taskRecord) extraction(effect task.Effect, results map[string]any, failures map[string]error) {
	fixtures, messages := map[string]any{}, map[string]any{}
	for _, due := range effect.Extractions {
		name := due.Extractor.Name
		switch result, found := results[name]; {
		case failures[name] != nil:
			messages[name] = failures[name].Error()
		case found:
			fixtures[name] = result
		default:
			fixtures[name] = map[string]any{}
		}
	}
	r.journal.Mark("extraction", journal.TaskExtraction, fixtures)
	if len(messages) > 0 {
		r.journal.Mark("extraction", journal.TaskExtractionErrors, messages)
	}
}

func (r taskRecord) memory(effect task.Effect, slots map[string]any) {
	if len(slots) > 0 {
		r.step(spec.TaskStep{Event: "memory", Skill: effect.Skill.Name, Values: slots})
	}
}

// standing records where the tasks stand, at the end of a turn.
func (r taskRecord) standing() {
	if r.journal == nil {
		return
	}
	step := spec.TaskStep{Event: "expect"}
	for _, t := range r.tasks.Tasks() {
		expected := spec.TaskExpectation{Task: t.ID, Status: string(t.Status)}
		if t.Flow != nil && t.Status == task.Running {
			expected.Active = t.Flow.Active
		}
		step.Tasks = append(step.Tasks, expected)
	}
	if step.Tasks != nil {
		r.step(step)
	}
}
