package live

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/adk/adk/pkg/internal/journal"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/live/internal/gemini"
)

// request is a model's tool call, from its arrival to its answer.
type request struct {
	ToolCall
	malformed error
	anonymous bool // the model gave it no id
	turn      *turn
	socket    int
	inHandle  bool // the session of the latest handle has made it

	// acknowledged means that the model was told that it is under way, and is not waiting.
	acknowledged bool
	scheduling   string
	cancelled    bool
	// onCancel is set while it runs.
	onCancel func()
	fillerAt time.Time
}

// requests holds the calls that have no answer yet.
type requests struct {
	pending   map[string]*request
	inline    *request // the one that a step is awaiting
	responses []gemini.Response
	numbered  int
}

// blocking reports whether the model is waiting for an answer.
func (q *requests) blocking() bool {
	for _, r := range q.pending {
		if !r.acknowledged {
			return true
		}
	}
	return false
}

// receiveCalls queues a batch. A repeat of a call that is still pending shares its one answer.
func (c *call) receiveCalls(calls []*request) {
	c.showSpeech()
	t := c.open
	t.called = true
	if c.requests.pending == nil {
		c.requests.pending = map[string]*request{}
	}
	var batch []*request
	for _, r := range calls {
		if r.anonymous = r.ID == ""; r.anonymous {
			c.requests.numbered++
			r.ID = "auto-" + strconv.Itoa(c.requests.numbered)
		}
		if r.turn = t; c.link != nil {
			r.socket = c.link.socket
		}
		if r.Args == nil {
			r.Args = map[string]any{}
		}
		if first := c.requests.pending[r.ID]; first != nil && first.Name == r.Name && jsondoc.Equal(first.Args, r.Args) {
			first.socket = r.socket
			continue
		} else if first == nil || first.socket != r.socket {
			c.requests.pending[r.ID] = r
		}
		batch = append(batch, r)
	}
	c.enqueue(func() {
		for _, r := range batch {
			c.serve(r)
		}
		c.told.stale = true
		c.sendResponses()
		c.governor.endCalls(t)
	})
}

func (c *call) serve(r *request) {
	earlier, t := c.answers.byID[r.ID], c.agent.tools[r.Name]
	switch {
	case c.isOver(r):
	case earlier != nil && earlier.Event.Name == r.Name && jsondoc.Equal(earlier.Event.Args, r.Args):
		c.emit(earlier.Event)
		c.respond(r, earlier.Response)
	case earlier != nil && earlier.socket == r.socket || c.requests.pending[r.ID] != r:
		c.refuse(r, journal.ByRuntime, fmt.Errorf("'%s' did not run, because the id '%s' belongs to another call", r.Name, r.ID))
	case t == nil:
		c.refuse(r, journal.ByRuntime, c.agent.noSuchTool(r.Name))
	case r.malformed != nil:
		c.refuse(r, journal.ByRuntime, fmt.Errorf("'%s' did not run, because its arguments are not valid: %w", r.Name, r.malformed))
	default:
		c.governor.invoke(r, t)
	}
}

// isOver reports whether a request has been cancelled, or its call is ending.
func (c *call) isOver(r *request) bool { return r.cancelled || c.err != nil || c.ctx.Err() != nil }

func (r *request) describe() map[string]any {
	return map[string]any{"tool": r.Name, "id": r.ID, "args": r.Args}
}

// refuse answers a request that did not run. It is not remembered, so a repeat is judged afresh.
func (c *call) refuse(r *request, origin string, reason error) {
	entry := r.describe()
	entry["reason"] = reason.Error()
	c.journal.Mark(origin, journal.ToolDenied, entry)
	c.emit(Event{Type: EventToolRefused, ID: r.ID, Name: r.Name, Args: r.Args, Reason: reason.Error()})
	c.respond(r, map[string]any{"error": reason.Error()})
}

// answer reports a request that ran, with its outcome for the application and a response for the model.
func (c *call) answer(r *request, event Event, response any) {
	event.Type, event.ID, event.Name, event.Args, event.OK = EventToolResult, r.ID, r.Name, r.Args, new(event.Error == "")
	c.emit(event)
	if !r.anonymous {
		c.answers.add(r.ID, &answer{event, response, r.socket})
	}
	c.respond(r, response)
}

// acknowledge lets the model go on while a request is under way.
func (c *call) acknowledge(r *request, response any) {
	c.queueResponse(r, response)
	r.acknowledged = true
}

func (c *call) respond(r *request, response any) {
	if c.requests.pending[r.ID] == r {
		delete(c.requests.pending, r.ID)
	}
	if c.link == nil {
		return
	}
	note := "I called " + r.Name + " with " + excerpt(r.Args, 500) + ", and got " + excerpt(response, 1500)
	if t := r.turn; r.acknowledged || r.cancelled {
		c.open.addNote(note)
	} else {
		t.addNote(note)
	}
	wantsReply := r.scheduling != "silent" && !r.cancelled
	switch {
	case r.cancelled || !c.knows(r) || r.acknowledged && !c.agent.model.Behavior:
		c.tell(note, wantsReply)
	case r.acknowledged && wantsReply:
		c.pace.lingerUntil = time.Now().Add(straggle)
		if c.between() {
			c.pace.expectReply()
		}
		fallthrough
	default:
		c.queueResponse(r, response)
	}
}

// excerpt is a value as JSON, cut to at most so many characters.
func excerpt(value any, most int) string {
	text := jsondoc.Compact(value)
	if len(text) <= most {
		return text
	}
	return fmt.Sprintf("%.*s", most, text)
}

func (c *call) queueResponse(r *request, value any) {
	if c.link == nil {
		return
	}
	response := gemini.Response{ID: r.ID, Name: r.Name, Value: value}
	if r.anonymous {
		response.ID = ""
	}
	if r.acknowledged {
		response.Scheduling = cmp.Or(r.scheduling, "when_idle")
	}
	if r.inHandle {
		c.link.unconfirmed = append(c.link.unconfirmed, response)
	}
	c.requests.responses = append(c.requests.responses, response)
}

// sendResponses steers first, so that the reply to a result is made in the stage that the result opened.
func (c *call) sendResponses() {
	responses := c.requests.responses
	if c.requests.responses = nil; len(responses) == 0 || c.link.conn == nil {
		return
	}
	if responses[0].Scheduling != "silent" {
		c.steer(true)
	}
	c.link.conn.Respond(responses)
	c.pace.touch()
}

// cancel gives up a request, which may be nil. The model gets no answer to it.
func (c *call) cancel(r *request) {
	if r == nil {
		return
	}
	r.cancelled = true
	delete(c.requests.pending, r.ID)
	if r.onCancel != nil {
		r.onCancel()
	}
}

func (c *call) cancelInline() {
	for _, r := range c.requests.pending {
		if !r.acknowledged {
			c.cancel(r)
		}
	}
}
