package live

import (
	"slices"
	"strings"

	"github.com/adk/adk/pkg/live/internal/gemini"
)

// guidance is all that the model should know now.
type guidance struct {
	instruction string
	tools       []*tool
	lines       []string
	// inPlace means that a new instruction and new tools replace the session's own.
	inPlace bool
}

// told is what the model knows, and what it has yet to be told.
type told struct {
	guidance
	// news are lines to send once, and prompted asks for a reply after them.
	news     []string
	prompted bool
	// stale means that guidance may have changed.
	stale bool
	// deferred means that lines are being kept for the caller's next words.
	deferred bool
	// starting holds until the greeting, or the first steering if there is none, has gone.
	starting bool
}

// tell queues a line for the model. It goes when the model is not in the middle of a reply.
func (c *call) tell(text string, reply bool) {
	if text != "" {
		c.told.news = append(c.told.news, text)
	}
	c.told.prompted, c.told.stale = c.told.prompted || reply, true
}

func (c *call) defersContext() bool {
	delivery := c.governor.timing().ContextDelivery
	return delivery == "deferred" || delivery == "" && c.agent.runtime.ContextDelivery == "deferred"
}

// steer sends what the model has not been told. replyDue means that it is about to reply anyway,
// so nothing can wait and it needs no prompt.
func (c *call) steer(replyDue bool) {
	if c.link != nil && c.link.conn == nil {
		return
	}
	now, told := c.governor.guidance(), &c.told
	c.update(now)
	lines, reply := told.news, told.prompted && !replyDue
	if told.deferred = !replyDue && !reply && !told.starting && c.defersContext(); !told.deferred {
		for _, line := range now.lines {
			if !slices.Contains(told.lines, line) {
				lines = append(lines, line)
			}
		}
		told.lines = now.lines
	}
	told.news, told.prompted, told.stale = nil, false, false
	if len(lines) == 0 && !reply {
		return
	}
	c.emit(Event{Type: EventSteer, Text: strings.Join(lines, "\n"), Reply: reply})
	if c.link != nil && len(lines) > 0 {
		turns := make([]gemini.Content, len(lines))
		for i, line := range lines {
			turns[i] = gemini.ModelTurn(line)
		}
		c.link.conn.Turns(false, turns...)
	}
	if reply {
		c.prompt()
	}
}

// update sends a new instruction or new tools, and only those: an update costs the provider its cache.
func (c *call) update(now guidance) {
	var instruction string
	var tools []gemini.Function
	if now.instruction != c.told.instruction {
		instruction = now.instruction
		c.emit(Event{Type: EventSteer, Text: instruction})
	}
	if !slices.Equal(now.tools, c.told.tools) {
		tools = functions(now.tools)
	}
	c.told.instruction, c.told.tools = now.instruction, now.tools
	switch {
	case c.link == nil || instruction == "" && tools == nil:
	case now.inPlace:
		c.link.conn.Update(instruction, tools)
	default:
		c.link.conn.Instruct(instruction)
	}
}

func functions(tools []*tool) []gemini.Function {
	list := make([]gemini.Function, len(tools))
	for i, t := range tools {
		list[i] = t.function
	}
	return list
}

// prompt has the model reply.
func (c *call) prompt(turns ...gemini.Content) {
	if c.link == nil {
		return
	}
	c.pace.expectReply()
	if c.link.conn != nil {
		c.link.conn.Turns(true, turns...)
	}
}

// ask has the model reply to text that stands in the caller's place, and stays out of the transcript.
func (c *call) ask(text string) {
	c.steer(true)
	c.emit(Event{Type: EventSteer, Text: text, Reply: true})
	c.prompt(gemini.UserTurn(text))
}

func (c *call) greet() {
	if greeting := c.agent.spec.Greeting; strings.TrimSpace(greeting) != "" {
		c.ask(greeting)
	} else {
		c.steer(false)
	}
	c.told.starting = false
}

// callerBegins sends the steering that was kept for the caller's next words.
func (c *call) callerBegins() {
	c.pace.callerSpoke()
	c.steer(true)
}
