package live

import (
	"slices"
	"strings"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/live/internal/gemini"
	"github.com/adk/adk/pkg/task"
)

const (
	maxTranscript = 50 // closed turns that are kept
	maxNotes      = 32 // in one turn
)

// turn is what the caller said, and all that the model then said and did.
type turn struct {
	engine.Exchange
	// Notes tell a new session what the tools did.
	Notes  []string
	Number int // of closed turns before it

	called, interrupted, generated, userBegan bool
	// These count the bytes that have been given to the engine, and shown as events.
	userHeard, userShown, agentShown int
	userOwner, agentOwner            task.Owner
}

func (t *turn) isEmpty() bool { return t.User == "" && t.Agent == "" && !t.called && t.Notes == nil }

// unheard returns what the caller has said since it was last called.
func (t *turn) unheard() string {
	text := strings.TrimSpace(t.User[t.userHeard:])
	t.userHeard = len(t.User)
	return text
}

func (t *turn) addNote(note string) {
	t.Notes = append(t.Notes[max(0, len(t.Notes)+1-maxNotes):], note)
}

func (t *turn) retell() (contents []gemini.Content) {
	if t.User != "" {
		contents = append(contents, gemini.UserTurn(t.User))
	}
	if said := strings.TrimSpace(strings.Join(t.Notes, "\n") + "\n" + t.Agent); said != "" {
		contents = append(contents, gemini.ModelTurn(said))
	}
	return contents
}

func joinWords(before, after string) string {
	if before == "" {
		return after
	}
	return before + " " + after
}

// exchanges returns the transcript as extractors see it, ending with t if that has not joined it.
func (c *call) exchanges(t *turn) []engine.Exchange {
	exchanges := make([]engine.Exchange, 0, len(c.transcript)+1)
	for _, closed := range c.transcript {
		if closed != t {
			exchanges = append(exchanges, closed.Exchange)
		}
	}
	return append(exchanges, t.Exchange)
}

func (c *call) typed(text string) {
	c.callerBegins()
	c.open.User = joinWords(c.open.User, text)
	c.noteSpeech()
	c.showSpeech()
	c.prompt(gemini.UserTurn(text))
}

func (c *call) noteSpeech() {
	if strings.TrimSpace(c.open.User) != "" {
		c.lastSpoken = c.open.Number
	}
	c.governor.spoke(c.open)
}

// showSpeech turns the fragments that have gathered into events.
func (c *call) showSpeech() {
	t := c.open
	if text := strings.TrimSpace(t.User[t.userShown:]); text != "" {
		c.emit(Event{Type: EventUser, Text: text})
	}
	if text := strings.TrimSpace(t.Agent[t.agentShown:]); text != "" {
		c.emit(Event{Type: EventAgent, Text: text})
	}
	t.userShown, t.agentShown = len(t.User), len(t.Agent)
}

func (c *call) interrupt() {
	c.open.interrupted = true
	c.silence()
	c.showSpeech()
	c.cancelInline()
	c.enqueue(c.governor.interrupted)
}

func (c *call) endGeneration() {
	t := c.open
	c.showSpeech()
	if !t.generated && !t.interrupted {
		t.generated = true
		c.enqueue(func() { c.governor.endGeneration(t) })
	}
}

// closeTurn begins a new turn at once, and leaves the work on the old one for its place in the queue.
func (c *call) closeTurn() {
	c.showSpeech()
	t := c.open
	c.turns++
	c.open = &turn{Number: c.turns}
	c.pace.endTurn()
	// The caller had no chance to speak before the greeting, or between a tool's result and its telling.
	counted := strings.TrimSpace(t.User) != "" || t.Number > 0 && !c.pace.followsCall
	c.pace.followsCall = t.called
	c.enqueue(func() {
		if !t.isEmpty() {
			c.transcript = append(slices.Delete(c.transcript, 0, max(0, len(c.transcript)+1-maxTranscript)), t)
		}
		c.governor.endTurn(t, counted)
		c.told.stale = true
	})
}
