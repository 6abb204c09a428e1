package live

import (
	"cmp"
	"math"
	"time"
)

const (
	tickInterval = 100 * time.Millisecond
	// patternInterval is how often the patterns that count seconds are checked.
	patternInterval = 500 * time.Millisecond
	// patience ends a turn in which the model stays silent, unless the spec has a soft_turn_timeout_ms.
	patience = 15 * time.Second
	// straggle is the wait for what nothing announces: the rest of a transcript, or a reply to a late result.
	straggle = time.Second

	defaultReprompt = "The caller has said nothing for a while. Briefly repeat your last question."
)

// pace tracks whose turn it is, and for how long nothing has happened.
type pace struct {
	// replyOwed means that the model was asked for a reply, and speaking that it has begun one.
	replyOwed, speaking bool
	callerSpeaking      bool
	followsCall         bool // the last turn had a tool call
	reprompted          bool
	active              time.Time // when anyone last did anything
	elapsed             time.Time // when the engine was last told the time
	lingerUntil         time.Time
}

func newPace() pace { return pace{active: time.Now(), elapsed: time.Now()} }

func (p *pace) touch()          { p.active = time.Now() }
func (p *pace) expectReply()    { p.replyOwed, p.active = true, time.Now() }
func (p *pace) callerSpoke()    { p.reprompted, p.active = false, time.Now() }
func (p *pace) endTurn()        { p.replyOwed, p.speaking, p.active = false, false, time.Now() }
func (p *pace) lingering() bool { return time.Now().Before(p.lingerUntil) }

func milliseconds(ms uint64) time.Duration {
	return time.Duration(min(ms, math.MaxInt64/uint64(time.Millisecond))) * time.Millisecond
}

// tick acts on the passing of time. It may come in the middle of a step, so it queues what it does.
func (c *call) tick(now time.Time) {
	c.cueFiller(now)
	c.noticePause(now)
	if len(c.steps) > 0 || c.requests.inline != nil || c.link != nil && c.link.conn == nil {
		return
	}
	quiet := now.Sub(c.pace.active)
	if quiet >= straggle && !c.pace.callerSpeaking {
		c.showSpeech()
	}
	if elapsed := now.Sub(c.pace.elapsed); elapsed >= patternInterval {
		c.pace.elapsed = now
		c.governor.elapse(elapsed)
	}
	switch {
	case c.link != nil && c.link.mustLeave(now, c.between()):
		c.enqueue(c.moveOn)
	case c.link != nil && c.turnIsStalled(quiet):
		c.closeTurn()
	case c.silenceIsLong(quiet):
		c.pace.reprompted = true
		c.enqueue(func() { c.ask(cmp.Or(c.governor.timing().Reprompt, defaultReprompt)) })
	}
}

// between reports whether nobody is speaking or waiting to be answered.
func (c *call) between() bool {
	return !c.pace.replyOwed && !c.pace.speaking && !c.pace.callerSpeaking && c.open.User == ""
}

// turnIsStalled reports whether the model has let a turn lapse, as one that chooses silence does.
func (c *call) turnIsStalled(quiet time.Duration) bool {
	if c.pace.callerSpeaking || c.between() || c.requests.blocking() {
		return false
	}
	if soft := c.agent.runtime.SoftTurnTimeoutMs; soft != nil && !c.pace.speaking && !c.open.called {
		return quiet >= milliseconds(*soft)
	}
	// A spoken reply arrives faster than it plays, and its turn ends only when it would have played.
	return quiet >= patience+c.link.unplayed
}

func (c *call) silenceIsLong(quiet time.Duration) bool {
	if c.pace.reprompted || !c.between() || len(c.held) > 0 || c.inputs == nil {
		return false
	}
	after := c.governor.timing().RepromptAfterMs
	return after != nil && quiet >= milliseconds(*after)
}

func (c *call) cueFiller(now time.Time) {
	if r := c.requests.inline; r != nil && !r.fillerAt.IsZero() && !now.Before(r.fillerAt) {
		r.fillerAt = time.Time{}
		c.emit(Event{Type: EventFiller, ID: r.ID, Name: r.Name})
	}
}
