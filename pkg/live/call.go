package live

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/journal"
	"github.com/adk/adk/pkg/task"
)

// maxHeld is how many inputs are read ahead while the model is busy, so that audio can pass them.
const maxHeld = 64

// durable is all of a call that is not its connection or its work in flight.
type durable struct {
	machine *engine.Machine // or, for a spec with skills,
	tasks   *task.Runtime
	// transcript holds the latest closed turns, and turns counts all of them.
	transcript []*turn
	turns      int
	// handle resumes the provider's session as it was after handleTurns turns.
	handle      string
	handleTurns int
	answers     answers
	// commits holds, by tool, each commit that is running or whose outcome is unknown.
	commits map[string]*attempt
	// fromMemory holds what memory last wrote to the machine, by key.
	fromMemory map[string]any
}

// call is one conversation. All of it belongs to the goroutine of Run.
//
// That goroutine takes steps, one at a time and in order: a batch of tool calls, the end of a
// turn, an input. While a step awaits slow work it keeps calling wait, which passes on sound and
// speech at once and queues everything else.
type call struct {
	durable
	agent    *Agent
	ctx      context.Context
	governor governor
	wording  *engine.Program // the latest Input.Reword
	link     *link           // nil under StreamModel
	memory   Memory
	journal  *journal.Writer
	saver    *saver // nil for a call with no session
	outbox   *outbox

	inputs <-chan Input // nil once it has ended
	held   []Input
	steps  []func()
	// finished receives the step that follows each piece of background work.
	finished   chan func()
	background int
	ticks      <-chan time.Time
	err        error // ends the call

	open       *turn
	lastSpoken int // the latest turn in which the caller spoke
	requests   requests
	told       told
	pace       pace
	voice      voice
	lastStatus Event
}

// Run holds one call, until inputs is closed and the work in flight is done, ctx ends, or the
// provider cannot be reached. Its last event is EventEnd. The error is nil only in the first case.
func (a *Agent) Run(ctx context.Context, inputs <-chan Input, options CallOptions) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	c := &call{
		agent: a, ctx: ctx, inputs: inputs, memory: a.callMemory(options.Memory), outbox: newOutbox(options.OnEvent, a.runtime),
		finished: make(chan func()), ticks: ticker.C, open: &turn{}, pace: newPace(),
	}
	c.commits = map[string]*attempt{}
	if options.Journal != nil {
		var redacts func(string) bool
		if a.program.RedactsAny() {
			redacts = a.program.Redacts
		}
		c.journal = journal.NewWriter(options.Journal, redacts)
	}
	if a.skills != nil {
		c.governor = newSkills(c)
	} else {
		c.governor = newFlow(c)
	}
	c.enqueue(func() { c.begin(options.Session) })
	c.loop()
	cancel()
	return c.end()
}

func (c *call) begin(session *Session) {
	if c.agent.endpoint != nil {
		c.link = newLink()
	}
	c.told.starting = true
	c.startOrResume(session)
	if c.connect(); c.err != nil {
		return
	}
	ready := Event{Type: EventReady, Model: c.agent.model.Name, Instruction: c.told.instruction, Tools: []Declaration{}}
	for _, t := range c.agent.sorted {
		ready.Tools = append(ready.Tools, t.Declaration)
	}
	c.announceSession(&ready)
	c.outbox.release(ready)
	for _, note := range c.agent.notes {
		c.warn("%s", note)
	}
	c.greetOrGoOn()
}

func (c *call) loop() {
	for c.err == nil {
		switch {
		case c.ctx.Err() != nil:
			c.err = context.Cause(c.ctx)
		case len(c.steps) > 0:
			step := c.steps[0]
			c.steps[0], c.steps = nil, c.steps[1:]
			step()
			c.afterStep()
		case len(c.held) > 0 && c.attentive():
			in := c.held[0]
			c.held = c.held[1:]
			if err := c.take(in); err != nil {
				c.emit(Event{Type: EventError, Message: err.Error()})
			}
			c.afterStep()
		case c.inputs == nil && len(c.held) == 0 && c.background == 0 && c.attentive() && !c.pace.lingering() && !c.awaitsSpokenReply():
			return
		default:
			c.wait(nil)
		}
	}
}

// attentive reports whether the next input may be taken. Each waits for the reply to the one
// before it, so a script that is piped in runs as it would if it were typed.
func (c *call) attentive() bool { return !c.pace.replyOwed && !c.governor.busy() }

// wait handles one thing that happens, and reports whether that was done or the end of the call.
func (c *call) wait(done <-chan struct{}) bool {
	inputs := c.inputs
	var frames <-chan frame
	if c.link != nil {
		frames = c.link.frames
	}
	if len(c.held) >= maxHeld || len(c.held) > 0 && c.link == nil || c.link != nil && c.link.conn == nil {
		inputs = nil
	}
	select {
	case <-done:
		return true
	case <-c.ctx.Done():
		return true
	case in, more := <-inputs:
		switch {
		case !more:
			c.inputs = nil
			c.endSound()
		case c.link != nil && in.isSound():
			c.microphone(in.Audio)
		default:
			c.held = append(c.held, in)
		}
	case f := <-frames:
		c.receive(f)
	case step := <-c.finished:
		c.background--
		c.enqueue(step)
	case now := <-c.ticks:
		c.tick(now)
	}
	return false
}

func (c *call) enqueue(step func()) { c.steps = append(c.steps, step) }

// await holds up the current step until work returns, as it must soon after the call's context ends.
// Work runs on another goroutine, so it may not touch the call.
func (c *call) await(work func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	for !c.wait(done) {
		continue
	}
	<-done
}

// spawn runs work while the call goes on. What it returns then becomes a step.
func (c *call) spawn(work func() (step func())) {
	c.background++
	go func() {
		select {
		case c.finished <- work():
		case <-c.ctx.Done():
		}
	}()
}

// afterStep tells the model, the application and the journal what a step has changed.
func (c *call) afterStep() {
	if c.err != nil {
		return
	}
	c.sendResponses()
	if c.told.stale && !c.pace.replyOwed && !c.pace.speaking {
		c.steer(false)
	}
	if status := c.governor.status(); !sameStatus(&status, &c.lastStatus) {
		c.lastStatus = status
		c.emit(status)
	}
	c.flushJournal()
	c.saveSoon()
}

func sameStatus(a, b *Event) bool {
	if first, second := a.Status, b.Status; first != nil && second != nil {
		return first.Equal(second)
	}
	return a.Status == b.Status && reflect.DeepEqual(a.Overview, b.Overview)
}

func (c *call) flushJournal() {
	if err := c.journal.Flush(!c.open.isEmpty() || len(c.steps) > 0); err != nil && c.err == nil {
		c.err = fmt.Errorf("writing the journal: %w", err)
	}
}

func (c *call) end() error {
	if c.voice.filter != nil {
		_, _ = c.voice.filter.Close()
	}
	c.showSpeech()
	if c.saver != nil {
		c.saver.ended = true
	}
	c.save() // before the end cancels its tasks
	end := Event{Type: EventEnd, Reason: "input_ended", Unsettled: c.governor.end()}
	if c.link != nil {
		c.link.hangUp()
	}
	if err := c.journal.Flush(false); err != nil && c.err == nil {
		c.err = fmt.Errorf("writing the journal: %w", err)
	}
	if errors.Is(c.err, context.Canceled) {
		end.Reason = "cancelled"
	} else if c.err != nil {
		end.Reason = "failed"
		c.emit(Event{Type: EventError, Message: c.err.Error()})
	}
	c.outbox.close(end)
	return c.err
}

func (c *call) emit(event Event) { c.outbox.send(event) }

func (c *call) warn(format string, args ...any) {
	c.emit(Event{Type: EventWarning, Message: fmt.Sprintf(format, args...)})
}
