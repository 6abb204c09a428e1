package live

import (
	"context"
	"fmt"
	"time"

	"github.com/adk/adk/pkg/live/internal/gemini"
)

const (
	// maxFailures is how many connections in a row may fail. The second is tried at once.
	maxFailures = 6
	firstPause  = 250 * time.Millisecond
	// healthyAfter is how long a connection must last for earlier failures to be forgotten.
	healthyAfter = 30 * time.Second
)

// connect opens the next connection, or sets c.err.
func (c *call) connect() {
	c.told.guidance = c.governor.guidance()
	c.told.lines, c.told.stale = nil, true
	for c.link != nil && c.link.conn == nil && c.err == nil {
		session := gemini.Session{
			Model: c.agent.model, Agent: c.agent.spec, Instruction: c.told.instruction, Functions: functions(c.told.tools), Handle: c.handle,
		}
		pause := firstPause * (1<<c.link.failures - 2) / 2
		var conn *gemini.Conn
		var err error
		c.await(func() {
			select {
			case <-time.After(pause):
			case <-c.ctx.Done():
			}
			conn, err = c.agent.endpoint.Connect(c.ctx, session)
		})
		switch {
		case err == nil:
			c.link.use(conn, c.handle != "")
		case c.ctx.Err() != nil:
			c.err = context.Cause(c.ctx)
		case c.handle != "" && !gemini.Transient(err):
			c.warn("%v; starting a new session from the transcript", err)
			c.handle = ""
		default:
			c.countFailure(err)
		}
	}
}

func (c *call) countFailure(err error) {
	c.link.failures++
	switch {
	case !gemini.Transient(err):
		c.err = err
	case c.link.failures >= maxFailures:
		c.err = fmt.Errorf("giving up after %d tries: %w", c.link.failures, err)
	default:
		c.warn("%v; reconnecting", err)
	}
}

// lose notes the end of a connection. Steps that it had already asked for still come first.
func (c *call) lose(cause error) {
	if time.Since(c.link.since) > healthyAfter {
		c.link.failures = 0
	}
	go c.link.detach().Close()
	c.enqueue(func() {
		if c.inputs == nil && len(c.held) == 0 && c.background == 0 && c.between() && gemini.Transient(cause) {
			return // nothing is left to say
		}
		c.countFailure(cause)
		c.reconnect()
	})
}

// moveOn acts on a goAway. The old connection closes first, since a session can have only one.
func (c *call) moveOn() {
	if conn := c.link.detach(); conn != nil {
		c.await(conn.Close)
		c.reconnect()
	}
}

func (c *call) keepHandle(handle string) {
	c.handle, c.handleTurns, c.link.unconfirmed = handle, c.turns, nil
	for _, r := range c.requests.pending {
		r.inHandle = c.knows(r)
	}
}

// knows reports whether the provider's session is waiting for the answer to a request.
func (c *call) knows(r *request) bool {
	return c.link == nil || r.socket == c.link.socket || r.inHandle && c.link.resumed
}

// reconnect opens a connection and tells it all that its session may have missed.
func (c *call) reconnect() {
	if c.showSpeech(); c.pace.callerSpeaking {
		c.governor.speechCut()
		c.requests.responses = nil // like any made with no connection, they are retold below
	}
	if c.connect(); c.err != nil {
		return
	}
	if !c.link.resumed {
		c.handleTurns, c.link.unconfirmed = 0, nil
	}
	interrupted := c.pace.replyOwed || c.pace.speaking || c.open.User != ""
	var history []gemini.Content
	for _, t := range c.transcript {
		if t.Number >= c.handleTurns {
			history = append(history, t.retell()...)
		}
	}
	// The reply that was cut off will be given again, whole.
	if c.pace.speaking {
		c.silence()
	}
	c.open.Agent, c.open.agentShown, c.open.generated = "", 0, false
	c.pace.speaking, c.pace.callerSpeaking = false, false
	if len(history) > 0 {
		c.link.conn.Turns(false, history...)
	}
	c.steer(interrupted)
	switch {
	case len(c.link.unconfirmed) > 0:
		c.link.conn.Respond(c.link.unconfirmed)
		c.pace.touch()
	case interrupted && c.turns == 0 && c.open.isEmpty() && c.agent.spec.Greeting != "":
		c.prompt(gemini.UserTurn(c.agent.spec.Greeting)) // it was never heard
	case interrupted:
		c.prompt(c.open.retell()...)
	case !c.open.isEmpty():
		c.link.conn.Turns(false, c.open.retell()...)
	}
}
