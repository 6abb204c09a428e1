package live

import (
	"slices"

	"github.com/adk/adk/pkg/spec"
)

// lossyBacklog is how far a reader may fall behind before a spec's lossy events are dropped.
const lossyBacklog = 256

// outbox delivers a call's events in order, with EventReady first.
type outbox struct {
	deliver func(Event)
	early   []Event
	ready   bool

	// The rest is only for a spec that would rather lose some events than wait.
	lossy   map[EventType]bool
	backlog chan Event
	drained chan struct{}
}

func newOutbox(deliver func(Event), runtime *spec.Runtime) *outbox {
	if deliver == nil {
		return &outbox{deliver: func(Event) {}}
	}
	o := &outbox{deliver: deliver}
	if !runtime.LossyAudio && !runtime.LossyTranscript {
		return o
	}
	o.lossy = map[EventType]bool{EventAudio: runtime.LossyAudio, EventUser: runtime.LossyTranscript, EventAgent: runtime.LossyTranscript}
	o.backlog, o.drained = make(chan Event, lossyBacklog), make(chan struct{})
	go func() {
		defer close(o.drained)
		for event := range o.backlog {
			deliver(event)
		}
	}()
	return o
}

func (o *outbox) send(event Event) {
	switch {
	case !o.ready:
		o.early = append(o.early, event)
	case o.backlog == nil:
		o.deliver(event)
	case !o.lossy[event.Type] || len(o.backlog) < cap(o.backlog):
		o.backlog <- event
	}
}

// release sends first, and then whatever came before it.
func (o *outbox) release(first ...Event) {
	events := slices.Concat(first, o.early)
	o.ready, o.early = true, nil
	for _, event := range events {
		o.send(event)
	}
}

func (o *outbox) close(last Event) {
	o.release()
	o.send(last)
	if o.backlog != nil {
		close(o.backlog)
		<-o.drained
	}
}
