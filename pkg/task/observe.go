package task

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/adk/adk/pkg/engine"
)

// Trigger is what a task can observe.
type Trigger string

// The triggers. A task without services heeds only Turn and Interrupted.
const (
	// Turn is the end of a turn.
	Turn Trigger = "turn"
	// GenerationComplete is the end of what the model has to say, which may come before its turn's.
	GenerationComplete Trigger = "generation_complete"
	// Interrupted is the caller talking over the agent.
	Interrupted Trigger = "interrupted"
	// Timer checks the patterns that count seconds.
	Timer Trigger = "timer"

	afterTool Trigger = "after_tool"
)

// Observation is something that happened in the call while a revision of a task had the foreground.
type Observation struct {
	Task     string
	Revision uint64
	Trigger  Trigger
	engine.Exchange
	// Uncounted marks a turn in which the caller had no chance to speak.
	Uncounted bool
}

// event waits in a task's queue. It has a Trigger, or else asks for Memory.
type event struct {
	Trigger Trigger    `json:"trigger,omitempty"`
	Memory  EffectKind `json:"memory,omitempty"`
	Text    string     `json:"text,omitempty"`
	engine.Exchange
	Uncounted bool          `json:"uncounted,omitempty"`
	Elapsed   time.Duration `json:"elapsed_ns,omitempty"`
}

// Wait lets time pass for the foreground task. It checks nothing: observe a Timer for that.
func (r *Runtime) Wait(elapsed time.Duration) {
	if t := r.foreground; t != nil {
		t.Span += min(max(elapsed, 0), math.MaxInt64-t.Span)
	}
}

// Observe tells a live task what happened. While the task is running a tool or a job,
// the observation waits its turn. One that is refused changes nothing.
func (r *Runtime) Observe(o Observation) ([]Effect, error) {
	t, err := r.observer(o)
	if err != nil {
		return nil, refused(err)
	}
	e := event{Trigger: o.Trigger, Exchange: o.Exchange, Uncounted: o.Uncounted}
	if t.pending == nil && t.Job == nil { // time spent waiting on us is not held against the caller
		e.Elapsed = t.Span
	}
	t.Span = 0
	switch {
	case t.skill.hasServices():
		t.Queue = append(t.Queue, e)
		r.drive(t)
	case o.Trigger != Turn && o.Trigger != Interrupted:
	case t.executing():
		t.Held = append(t.Held, event{Trigger: e.Trigger, Uncounted: e.Uncounted})
	default:
		t.advance(e)
	}
	return r.flush(), nil
}

func (r *Runtime) observer(o Observation) (*task, error) {
	t, err := r.liveTask(o.Task)
	switch {
	case err != nil:
		return nil, err
	case o.Revision != t.Revision:
		return nil, fmt.Errorf("task observation revision changed; it is %d, not %d", t.Revision, o.Revision)
	case len(t.Queue)+len(t.Held) >= maxQueued:
		return nil, fmt.Errorf("task service queue limit reached (%d)", maxQueued)
	case o.Trigger != Turn && o.Trigger != GenerationComplete && o.Trigger != Interrupted && o.Trigger != Timer:
		return nil, errors.New("an observation needs a known trigger")
	}
	return t, nil
}

// advance gives an event to the flow of a task without services, whose machine asks for nothing.
func (t *task) advance(e event) {
	t.react(e)
	t.moveFlow(e)
}

// react is the half of an event that can revoke a proposal.
func (t *task) react(e event) []engine.Effect {
	t.machine.Wait(e.Elapsed)
	switch e.Trigger {
	case Turn:
		return t.machine.React()
	case Timer:
		return t.machine.Elapse(0)
	default:
		return nil
	}
}

// moveFlow is the other half.
func (t *task) moveFlow(e event) []engine.Effect {
	switch e.Trigger {
	case Turn:
		return t.machine.Advance(!e.Uncounted)
	case Interrupted:
		return t.machine.Interrupted()
	default:
		return t.machine.Latch()
	}
}
