package task

import (
	"fmt"
	"time"

	"github.com/adk/adk/pkg/engine"
)

// The limits of one call.
const (
	maxTasks      = 64
	maxOperations = 2048
	maxQueued     = 128
)

// Runtime holds the tasks of one call. It is not safe for concurrent use.
type Runtime struct {
	program    *Program
	wording    *Program // see Reword
	tasks      numbered[task]
	operations numbered[operation]
	services   uint64 // how many have been numbered
	foreground *task
	ledger     map[commitKey]*ledgerEntry

	effects []Effect // of the event under way
}

// New returns a runtime with no tasks.
func (p *Program) New() *Runtime {
	return &Runtime{program: p, ledger: map[commitKey]*ledgerEntry{}}
}

// numbered holds records in the order that they were made.
type numbered[T any] struct {
	all  []*T
	byID map[string]*T
}

// add returns the record's id.
func (n *numbered[T]) add(prefix string, record *T) string {
	if n.byID == nil {
		n.byID = map[string]*T{}
	}
	id := fmt.Sprintf("%s-%d", prefix, len(n.all)+1)
	n.all, n.byID[id] = append(n.all, record), record
	return id
}

func (r *Runtime) nextService() string {
	r.services++
	return fmt.Sprintf("service-%d", r.services)
}

type task struct {
	record
	id      string
	skill   *skill
	machine *engine.Machine
	pending *operation
	// lastCommit is the newest of any revision. No other can be unresolved, as that would have refused this one.
	lastCommit *operation
	successes  []*operation // of this revision
}

// record is the part of a task that is saved as it stands.
type record struct {
	Parent   string         `json:"parent,omitempty"`
	Revision uint64         `json:"revision"`
	Status   Status         `json:"status"`
	Output   map[string]any `json:"output"`
	work
}

// work is what a revision starts afresh.
type work struct {
	Input map[string]any `json:"input"`
	Queue []event        `json:"queue,omitempty"`
	Job   *job           `json:"job,omitempty"`
	// Held are the turns and interruptions that came while a task without services was running a tool.
	Held       []event           `json:"held,omitempty"`
	Transcript []engine.Exchange `json:"transcript,omitempty"`
	// ToolRan is set when a tool has returned since the transcript's last entry.
	ToolRan bool `json:"tool_ran,omitempty"`
	// Owned holds what memory wrote, for as long as nothing else has changed it.
	Owned    map[string]any `json:"owned,omitempty"`
	Contexts []string       `json:"contexts,omitempty"`
	Errors   []string       `json:"errors,omitempty"`
	// Span is the time spent in the foreground since the last observation.
	Span time.Duration `json:"span_ns,omitempty"`
}

func (t *task) live() bool      { return t.Status == Running || t.Status == Suspended }
func (t *task) busy() bool      { return len(t.Queue) > 0 || t.Job != nil }
func (t *task) executing() bool { return t.pending != nil && t.pending.Status == Running }

func (t *task) hasUnresolvedCommit() bool {
	return t.lastCommit != nil && (t.lastCommit.Status == Running || t.lastCommit.Status == Unknown)
}

func (t *task) owner(work string) Owner { return Owner{t.id, t.Revision, work} }

func (r *Runtime) liveTask(id string) (*task, error) {
	switch t := r.tasks.byID[id]; {
	case t == nil:
		return nil, fmt.Errorf("unknown task '%s'", id)
	case !t.live():
		return nil, fmt.Errorf("task '%s' is terminal", id)
	default:
		return t, nil
	}
}

// refused marks an error as the runtime's.
func refused(err error) error { return fmt.Errorf("task runtime: %w", err) }

// End ends the call. Every live task is cancelled, and a commit that has begun becomes unknown.
// To resume the call later, take its Snapshot first.
func (r *Runtime) End() []Effect {
	r.foreground = nil
	for _, t := range r.tasks.all {
		if t.live() {
			r.cancelTask(t)
		}
		if op := t.lastCommit; op != nil && op.Status == Running {
			r.fail(op, "the call ended before the tool replied")
		}
	}
	return r.flush()
}
