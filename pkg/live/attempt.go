package live

import (
	"context"
	"errors"
	"time"

	"github.com/adk/adk/pkg/internal/journal"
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
		o.result, o.err = f.agent.execute(ctx, a.tool, f.memory, Invocation{a.ToolCall, state})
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
