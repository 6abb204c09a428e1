package live

import (
	"errors"
	"time"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/live/internal/gemini"
)

// receive takes a frame from the provider. It may come in the middle of a step.
func (c *call) receive(f frame) {
	if errors.Is(f.err, gemini.ErrBadFrame) {
		c.warn("%v", f.err)
		return
	}
	if f.err != nil {
		c.lose(f.err)
		return
	}
	m := f.Message
	if m.Activity != nil {
		c.pace.callerSpeaking = m.Activity.Started()
		c.pace.callerSpoke()
	}
	if m.Content != nil {
		c.receiveSpeech(m.Content)
	}
	if len(m.ToolCall.Calls) > 0 {
		c.pace.expectReply()
		c.receiveCalls(decodeCalls(m.ToolCall.Calls))
	}
	for _, id := range m.Cancellation.IDs {
		c.cancel(c.requests.pending[id])
	}
	if m.Content != nil {
		c.receiveFlags(m.Content)
	}
	if u := m.Usage; u != nil {
		c.emit(Event{Type: EventUsage, Usage: &Usage{int64(u.Prompt), int64(u.Response + u.Candidates), int64(u.Thoughts), int64(u.Total)}})
	}
	if m.Resumption.Resumable && m.Resumption.Handle != "" {
		c.keepHandle(m.Resumption.Handle)
	}
	if m.GoAway != nil {
		// A margin is kept, so that the connection is ours to close.
		c.link.leaveBy = time.Now().Add(m.GoAway.Left() - min(m.GoAway.Left()/2, 2*time.Second))
	}
}

func (c *call) receiveSpeech(content *gemini.ServerContent) {
	c.pace.touch()
	if content.Input.Text != "" {
		c.open.User += content.Input.Text
		c.pace.callerSpoke()
	}
	c.open.Agent += content.Output.Text
	for _, part := range content.ModelTurn.Parts {
		c.pace.speaking = true
		switch {
		case part.Sound() != nil:
			c.speaker(part.Sound())
		case part.Thought && part.Text != "":
			c.emit(Event{Type: EventThought, Text: part.Text})
		default:
			c.open.Agent += part.Text
		}
	}
	c.noteSpeech()
}

func (c *call) receiveFlags(content *gemini.ServerContent) {
	if content.Interrupted {
		c.interrupt()
	}
	if content.TurnComplete && content.InteractionStatus == "IN_PROGRESS" {
		// That was a holding turn, and the answer follows unprompted.
		c.showSpeech()
		c.open.Agent += " "
		c.pace.expectReply()
		return
	}
	if content.GenerationComplete && content.InteractionStatus != "IN_PROGRESS" || content.TurnComplete {
		c.endGeneration()
	}
	if content.TurnComplete {
		c.link.failures, c.link.unplayed = 0, 0
		c.closeTurn()
	}
}

func decodeCalls(calls []gemini.FunctionCall) []*request {
	batch := make([]*request, len(calls))
	for i, call := range calls {
		r := &request{ToolCall: ToolCall{ID: call.ID, Name: call.Name}}
		if batch[i] = r; len(call.Args) == 0 {
			continue
		}
		doc, err := jsondoc.Parse(call.Args)
		if r.malformed = err; err == nil && doc.Root.Kind != jsondoc.Null {
			if r.Args, _ = doc.Root.Value().(map[string]any); r.Args == nil {
				r.malformed = errors.New("they are not an object")
			}
		}
	}
	return batch
}
