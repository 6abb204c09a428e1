package task

import (
	"maps"
	"slices"

	"github.com/adk/adk/pkg/engine"
)

// Status is where a task or an operation stands.
type Status string

// The statuses.
const (
	// Running is the task in the foreground, or an operation whose tool was released.
	Running Status = "running"
	// Cancelled is a task that was given up, or an operation that was dropped before it could change anything.
	Cancelled Status = "cancelled"

	// Suspended and Completed are for tasks.
	Suspended Status = "suspended"
	Completed Status = "completed"

	// The rest are for operations. An Unknown commit may or may not have taken effect.
	AwaitingApproval Status = "awaiting_approval"
	Succeeded        Status = "succeeded"
	Failed           Status = "failed"
	Declined         Status = "declined"
	Unknown          Status = "unknown"
)

// Overview is the whole runtime as an application sees it. Lists are sorted by name or id, as strings.
type Overview struct {
	Foreground *string     `json:"foreground"`
	Skills     []SkillInfo `json:"skills"`
	Tasks      []Task      `json:"tasks"`
	Operations []Operation `json:"operations"`
}

// Task describes one activation of a skill.
type Task struct {
	ID       string   `json:"id"`
	Parent   *string  `json:"parent"`
	Skill    SkillKey `json:"skill"`
	Revision uint64   `json:"revision"`
	Status   Status   `json:"status"`
	// Flow is nil if the skill has neither a flow nor a conversation.
	Flow *engine.Status `json:"flow"`
	// Pending is the id of the operation that the task is waiting on.
	Pending *string `json:"pending"`
	// Output is nil until the task completes.
	Output          map[string]any `json:"output"`
	ServicesPending bool           `json:"services_pending"`
	ServiceErrors   []string       `json:"service_errors"`
}

// Operation describes one tool call.
type Operation struct {
	ID                    string  `json:"id"`
	Owner                 Owner   `json:"owner"`
	Tool                  string  `json:"tool"`
	Args                  any     `json:"args"`
	IdempotencyKey        *string `json:"idempotency_key"`
	Status                Status  `json:"status"`
	CancellationRequested bool    `json:"cancellation_requested"`
	Result                any     `json:"result"`
	Error                 *string `json:"error"`
}

// Overview describes every task and operation that the call has had.
func (r *Runtime) Overview() Overview {
	overview := Overview{Foreground: optional(r.Foreground()), Skills: r.program.catalog, Tasks: r.Tasks(), Operations: []Operation{}}
	for _, id := range slices.Sorted(maps.Keys(r.operations.byID)) {
		overview.Operations = append(overview.Operations, r.operations.byID[id].Operation)
	}
	return overview
}

// Foreground returns the id of the running task, or "".
func (r *Runtime) Foreground() string {
	if r.foreground == nil {
		return ""
	}
	return r.foreground.id
}

// Tasks describes every task, sorted by id as a string.
func (r *Runtime) Tasks() []Task {
	tasks := []Task{}
	for _, id := range slices.Sorted(maps.Keys(r.tasks.byID)) {
		tasks = append(tasks, r.tasks.byID[id].describe())
	}
	return tasks
}

// Task describes one task.
func (r *Runtime) Task(id string) (described Task, found bool) {
	if t := r.tasks.byID[id]; t != nil {
		return t.describe(), true
	}
	return Task{}, false
}

func (t *task) describe() Task {
	described := Task{
		ID: t.id, Parent: optional(t.Parent), Skill: t.skill.info.Key, Revision: t.Revision, Status: t.Status,
		Output: t.Output, ServicesPending: t.busy(), ServiceErrors: append([]string{}, t.Errors...),
	}
	if t.skill.hasFlow() {
		described.Flow = new(t.machine.Status())
	}
	if t.pending != nil {
		described.Pending = new(t.pending.ID)
	}
	return described
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// Operation describes one operation.
func (r *Runtime) Operation(id string) (described Operation, found bool) {
	if op := r.operations.byID[id]; op != nil {
		return op.Operation, true
	}
	return Operation{}, false
}

// Machine returns a copy of a task's machine, to ask about its state and steps, or nil if there is no such task.
func (r *Runtime) Machine(task string) *engine.Machine {
	if t := r.tasks.byID[task]; t != nil {
		return t.machine.Clone()
	}
	return nil
}
