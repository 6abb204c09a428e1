package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/adk/adk/pkg/internal/journal"
	"github.com/adk/adk/pkg/spec"
)

// attempt is a request that has passed the gate.
type attempt struct {
	*request
	tool *tool
	// resultKey is where its commit policy keeps the result.
	resultKey string
	// lost means that it is a commit whose outcome is unknown. settled means that nothing more is wanted of it.
	lost, settled bool
	stop          context.CancelFunc
}

// invoke is the gate: no binding runs for a model except through it.
func (f *flow) invoke(r *request, t *tool) {
	f.hear(r.turn)
	refusal, understood := f.machine.Refusal(t.Name), true
	if refusal == nil && t.commits || refusal != nil && len(refusal.GateKeys) > 0 {
		understood = f.catchUp(r, t)
		refusal = f.machine.Refusal(t.Name)
	}
	if r.cancelled || f.ctx.Err() != nil {
		return
	}
	if refusal != nil {
		origin := "flow"
		if f.commits[t.Name] != nil {
			origin = journal.ByRuntime
		}
		f.refuse(r, origin, refusal)
		return
	}
	if err := f.vetAdmitted(r, t, understood); err != nil {
		f.refuse(r, journal.ByRuntime, err)
		return
	}
	f.journal.Mark("model", journal.ToolCall, r.describe())
	a := &attempt{request: r, tool: t, resultKey: f.machine.IdempotencyKey(t.Name, r.Args), stop: func() {}}
	if result, done := f.machine.Lookup(a.resultKey); done && a.resultKey != "" {
		f.finish(a, outcome{result: result})
		return
	}
	f.dispatch(a)
}

// vetAdmitted finds what stands in the way of a call that the machine admits.
func (f *flow) vetAdmitted(r *request, t *tool, understood bool) error {
	switch {
	case !t.commits:
	case f.commits[t.Name] != nil: // the machine holds back only what may run once
		return fmt.Errorf("'%s' did not run, because an earlier call's outcome is not known yet. Do not call it again", t.Name)
	case !understood:
		return fmt.Errorf("'%s' did not run, because the caller's last words could not be read. Ask them to say that again", t.Name)
	case f.overtaken(r) != nil:
		return f.overtaken(r)
	}
	return f.agent.vet(t, r.ToolCall, f.machine.State)
}

// intend stores a commit's intent, and reports whether it may then be sent. The caller may cut in meanwhile.
func (f *flow) intend(a *attempt) bool {
	f.commits[a.Name] = a
	wanted := f.checkpoint() && !a.cancelled
	late := f.overtaken(a.request)
	if wanted && late == nil {
		return true
	}
	delete(f.commits, a.Name)
	if f.machine.ToolCancelled(a.Name); wanted {
		f.refuse(a.request, journal.ByRuntime, late)
	}
	return false
}

func (f *flow) dispatch(a *attempt) {
	if f.machine.ToolStarted(a.Name); a.tool.commits && !f.intend(a) {
		return
	}
	if a.tool.function.Background {
		a.scheduling = a.tool.source.Scheduling
		f.acknowledge(a.request, map[string]any{"status": "running", "tool": a.Name})
	}
	if a.tool.mock && (!a.acknowledged || f.link == nil) {
		f.finish(a, outcome{result: a.tool.source.MockResult()})
		return
	}
	ctx, stop := context.WithCancel(f.ctx)
	a.stop = stop
	state, done := f.machine.State(), make(chan struct{})
	var o outcome
	go func() {
		defer close(done)
		o.result, o.err = f.agent.execute(ctx, a.tool, f.memory, a.Args, state)
	}()
	if !a.acknowledged && f.awaitInline(a, done) {
		f.finish(a, o)
		return
	}
	if a.onCancel = func() { f.enqueue(func() { f.abandon(a) }) }; a.cancelled {
		f.abandon(a)
	}
	f.spawn(func() func() {
		<-done
		return func() { f.finish(a, o) }
	})
}

// awaitInline waits for an attempt, and reports whether it ended before it was cancelled.
func (f *flow) awaitInline(a *attempt, done <-chan struct{}) bool {
	if after := f.machine.Timing().FillerAfterMs; after != nil {
		a.fillerAt = time.Now().Add(milliseconds(*after))
	}
	f.requests.inline = a.request
	defer func() { f.requests.inline = nil }()
	for !a.cancelled {
		if f.wait(done) {
			<-done
			return true
		}
	}
	return false
}

// abandon stops an attempt that the model has cancelled. A commit cannot be taken back, so it is
// left to run: its outcome is unknown until it answers or the application reconciles it.
func (f *flow) abandon(a *attempt) {
	switch {
	case a.settled || a.lost:
	case a.tool.commits:
		f.markLost(a, errors.New("it was interrupted"))
		f.warn("'%s' (%s) was interrupted after it was sent, so it is refused until it answers or is reconciled", a.Name, a.ID)
	default:
		a.settled = true
		a.stop()
	}
}

func (f *flow) markLost(a *attempt, cause error) {
	a.lost = true
	f.machine.ToolLost(a.Name)
	f.journal.Mark("tool", journal.ToolLost, map[string]any{"tool": a.Name, "id": a.ID, "error": cause.Error()})
}

// finish takes what a binding returned.
func (f *flow) finish(a *attempt, o outcome) {
	if a.stop(); a.settled {
		return
	}
	event := Event{Result: o.result}
	if o.err != nil {
		event = Event{Error: cmp.Or(o.err.Error(), "it failed"), Unknown: a.tool.commits && errors.Is(o.err, ErrUnknownOutcome)}
	}
	if event.Unknown {
		f.markLost(a, o.err)
	} else {
		f.settle(a, o)
	}
	f.answer(a.request, event, a.response(event))
}

func (a *attempt) response(event Event) any {
	if event.Unknown {
		event.Error += ". Do not call it again, and do not say that it worked or that it failed."
	}
	switch {
	case a.acknowledged && event.Error != "":
		return map[string]any{"status": "error", "tool": a.Name, "error": event.Error}
	case a.acknowledged:
		return map[string]any{"status": "completed", "tool": a.Name, "result": event.Result}
	case event.Error != "":
		return map[string]any{"error": event.Error}
	}
	return event.Result
}

// settle tells the machine an outcome that is certain.
func (f *flow) settle(a *attempt, o outcome) {
	a.settled = true
	delete(f.commits, a.Name)
	entry := map[string]any{"tool": a.Name, "id": a.ID, "ok": o.err == nil}
	if o.err != nil {
		entry["error"] = o.err.Error()
		f.journal.Mark("tool", journal.ToolResult, entry)
		if !errors.Is(o.err, ErrUnknownOutcome) {
			f.compensate(a)
		}
		f.apply(journal.ByEngine, f.machine.ToolFailed(a.Name))
		return
	}
	writes := f.program.Writes(a.Name, o.result)
	if a.resultKey != "" {
		writes[a.resultKey] = o.result
	}
	entry["result"] = o.result
	f.journal.Write("tool", writes)
	f.journal.Mark("tool", journal.ToolResult, entry)
	f.apply(journal.ByEngine, f.machine.ToolSucceeded(a.Name, writes))
	if a.tool.memory {
		f.consultMemory(nil)
	}
}

func (f *flow) reconcile(a *attempt, known *spec.Outcome) {
	a.stop()
	o, event := outcome{result: known.Result}, Event{Result: known.Result}
	if known.Status == "failed" {
		event = Event{Error: cmp.Or(known.Error, "it failed")}
		o = outcome{err: errors.New(event.Error)}
	}
	f.settle(a, o)
	a.cancelled = true // the model has had its one answer, or wants none, so this reaches it as context
	f.answer(a.request, event, a.response(event))
}

func (f *flow) compensate(a *attempt) {
	name := f.program.Compensation(a.Name)
	if name == "" {
		return
	}
	err := errors.New("its arguments held a redacted value, which the snapshot left out")
	if a.Args != nil {
		_, err = f.callUnasked(name, a.Args)
	}
	if err != nil {
		f.emit(Event{Type: EventError, Message: fmt.Sprintf("compensating for '%s' with '%s': %v", a.Name, name, err)})
		return
	}
	f.apply("compensation", f.machine.Compensated(a.Name))
}

// callUnasked is the gate for a tool that the spec calls itself. It makes none of the tool's writes.
func (f *flow) callUnasked(name string, args map[string]any) (result any, err error) {
	t := f.agent.tools[name]
	if t == nil || f.commits[name] != nil || !f.machine.AdmitsUnasked(name) {
		return nil, errors.New("the flow does not admit it")
	}
	if err := f.agent.vet(t, ToolCall{Name: name, Args: args}, f.machine.State); err != nil {
		return nil, err
	}
	state := f.machine.State()
	f.await(func() { result, err = f.agent.execute(f.ctx, t, f.memory, args, state) })
	return result, err
}
