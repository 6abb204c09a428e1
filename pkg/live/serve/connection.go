package serve

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/adk/adk/internal/plainjson"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/live"
)

// How long work in flight may go on once a call is hung up, so that a commit learns its outcome.
const (
	toolGrace  = 35 * time.Second
	drainGrace = 2 * time.Second
)

// writeTimeout is how long one event may wait for a peer that does not read.
const writeTimeout = 10 * time.Second

// farewell is why a connection ends.
type farewell struct {
	label   string
	code    websocket.StatusCode
	message string
}

var (
	takenOver = farewell{"resumed", websocket.StatusPolicyViolation, "the session was resumed on another connection"}

	errNotACaller = errors.New("a caller may send only 'user' and 'audio'")
)

// connection is one call's socket.
type connection struct {
	server *Server
	socket *websocket.Conn
	name   string
	role   role

	ctx    context.Context
	cancel context.CancelFunc
	done   chan struct{}

	hangUpOnce sync.Once
	hungUp     chan struct{}
	farewell   farewell

	// These belong to whoever delivers the call's events.
	deaf  bool
	frame bytes.Buffer
}

func newConnection(s *Server, socket *websocket.Conn, name string, role role) *connection {
	c := &connection{server: s, socket: socket, name: name, role: role, done: make(chan struct{}), hungUp: make(chan struct{})}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	socket.SetReadLimit(s.options.MaxFrame)
	return c
}

// hangUp ends the call's input now, and the call after grace at the latest. The first farewell stands.
func (c *connection) hangUp(why farewell, grace time.Duration) {
	c.hangUpOnce.Do(func() {
		c.farewell = why
		close(c.hungUp)
	})
	timer := time.AfterFunc(grace, c.cancel)
	context.AfterFunc(c.ctx, func() { timer.Stop() })
}

func (c *connection) run(agent *live.Agent, options live.CallOptions) {
	metrics := c.server.metrics
	metrics.active.WithLabelValues(c.name).Inc()
	defer metrics.active.WithLabelValues(c.name).Dec()

	received, inputs := make(chan live.Input), make(chan live.Input)
	go c.read(received)
	go c.forward(received, inputs)
	options.OnEvent = c.deliver
	err := agent.Run(c.ctx, inputs, options)

	why := farewell{"failed", websocket.StatusInternalError, "the call failed"}
	if errors.Is(err, live.ErrSessionTaken) {
		why = takenOver
	} else if err != nil && c.ctx.Err() == nil {
		c.server.options.Logf("%s: %v", c.name, err)
	}
	c.hangUp(why, 0)
	metrics.ended.WithLabelValues(c.name, c.farewell.label).Inc()
	go c.socket.Close(c.farewell.code, c.farewell.message) // the peer may be gone, and nobody waits for it
}

// read turns frames into inputs until the socket closes.
func (c *connection) read(received chan<- live.Input) {
	for {
		kind, frame, err := c.socket.Read(context.Background())
		if errors.Is(err, websocket.ErrMessageTooBig) {
			c.hangUp(farewell{"too_large", websocket.StatusMessageTooBig, "the frame is too large"}, toolGrace)
		}
		if err != nil {
			c.hangUp(farewell{"closed", websocket.StatusNormalClosure, ""}, toolGrace)
			return
		}
		select {
		case received <- c.parse(kind, frame):
		case <-c.hungUp:
		}
	}
}

func (c *connection) parse(kind websocket.MessageType, frame []byte) live.Input {
	if kind != websocket.MessageText {
		return live.Input{Err: errors.New("an event is a text frame that holds one JSON value")}
	}
	doc, err := jsondoc.Parse(frame)
	if err != nil {
		return live.Input{Err: err}
	}
	in := live.ParseInput(doc.Root)
	if c.role != application && !mayOnlySpeak(in) {
		return live.Input{Err: errNotACaller}
	}
	return in
}

// forward gives the call its inputs, and ends them when the connection is hung up or idle.
func (c *connection) forward(received <-chan live.Input, inputs chan<- live.Input) {
	defer close(inputs)
	limit := c.server.options.Idle
	idle := time.AfterFunc(limit, func() {
		c.hangUp(farewell{"idle", websocket.StatusPolicyViolation, fmt.Sprintf("nothing was sent for %v", limit)}, toolGrace)
	})
	defer idle.Stop()
	for {
		select {
		case in := <-received:
			idle.Reset(limit)
			select {
			case inputs <- in:
			case <-c.ctx.Done():
				return
			}
		case <-c.hungUp:
			return
		}
	}
}

// deliver blocks only its own call, and that for writeTimeout at most.
func (c *connection) deliver(event live.Event) {
	c.server.metrics.count(c.name, event)
	shown := true
	if c.server.options.SpeechOnly && c.role != application {
		event, shown = speechOnly(event)
	}
	if c.deaf || !shown {
		return
	}
	c.frame.Reset()
	if err := plainjson.NewEncoder(&c.frame).Encode(event); err != nil {
		c.server.options.Logf("%s: %v", c.name, err)
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	if err := c.socket.Write(ctx, websocket.MessageText, bytes.TrimSpace(c.frame.Bytes())); err != nil {
		c.deaf = true
		c.hangUp(farewell{"closed", websocket.StatusPolicyViolation, "events were not read"}, toolGrace)
	}
}
