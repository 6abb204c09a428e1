package studio

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"path/filepath"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/live"
)

// callMessage is the document, first and then after each edit, or else one of adk-run's events.
type callMessage struct {
	Text  string          `json:"text"`
	Event json.RawMessage `json:"event"`
}

// call is one connection of the Run panel.
type call struct {
	ctx     context.Context
	conn    *websocket.Conn
	running *revision
}

func (s *server) run(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(maxBody)
	ctx, hangUp := context.WithCancel(r.Context())
	defer hangUp()
	c := &call{ctx: ctx, conn: conn}
	agent, err := s.open(c)
	if err != nil {
		c.send(live.Event{Type: live.EventError, Message: err.Error()})
		c.send(live.Event{Type: live.EventEnd, Reason: "the call did not start"})
		return
	}
	defer agent.Close()
	inputs := make(chan live.Input)
	go func() {
		defer hangUp()
		c.listen(inputs)
	}()
	// With no Memory in its options, a call has one of its own that ends with it.
	_ = agent.Run(ctx, inputs, live.CallOptions{OnEvent: c.show}) // its events tell of any error
}

// open prepares the document in the first message. It comes from a browser, so it is always sandboxed.
func (s *server) open(c *call) (*live.Agent, error) {
	var first callMessage
	if err := wsjson.Read(c.ctx, c.conn, &first); err != nil {
		return nil, err
	}
	report := check.Text([]byte(first.Text))
	if err := report.Err(); err != nil {
		return nil, err
	}
	c.running = newRevision(report.Agent, first.Text)
	options := live.Options{Model: s.Model, Getenv: s.getenv, Sandbox: true}
	if s.File != nil {
		options.ToolsDir = filepath.Dir(s.File.Path())
	}
	agent, err := live.Open(c.ctx, report.Program, options)
	if errors.Is(err, live.ErrNoCredentials) {
		options.Model = live.StreamModel
		return live.Open(c.ctx, report.Program, options)
	}
	return agent, err
}

func (c *call) listen(inputs chan<- live.Input) {
	for {
		var message callMessage
		if wsjson.Read(c.ctx, c.conn, &message) != nil {
			return
		}
		if message.Event == nil {
			c.revise(message.Text, inputs)
		} else if event, err := jsondoc.Parse(message.Event); err != nil {
			c.pass(live.Input{Err: err}, inputs)
		} else {
			c.pass(live.ParseInput(event.Root), inputs)
		}
	}
}

// revise gives the call an edit's words, and tells the browser whether that was all of the edit.
func (c *call) revise(text string, inputs chan<- live.Input) {
	report := check.Text([]byte(text))
	if report.Valid {
		c.pass(live.Input{Reword: report.Program}, inputs)
	}
	c.send(object{"type": "revision", "current": report.Valid && c.running.differsOnlyInWords(text)})
}

func (c *call) pass(input live.Input, inputs chan<- live.Input) {
	select {
	case inputs <- input:
	case <-c.ctx.Done():
	}
}

// show leaves out an audio agent's sound, as the panel has only its words.
func (c *call) show(event live.Event) {
	if event.Type != live.EventAudio {
		c.send(event)
	}
}

// send drops its errors: a connection that fails also fails listen, which ends the call.
func (c *call) send(event any) {
	var message bytes.Buffer
	if encode(&message, event) == nil {
		_ = c.conn.Write(c.ctx, websocket.MessageText, message.Bytes())
	}
}
