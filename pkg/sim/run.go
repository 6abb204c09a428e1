package sim

import (
	"fmt"

	"github.com/adk/adk/pkg/engine"
)

// A player maps the events of one form onto the engine.
type player interface {
	// play performs e. next is the event after it, or nil if there is none or it is not yet known.
	play(e, next event) outcome
	// label names an event for people.
	label(e event) string
	// describe fills in where things stand.
	describe(*Snapshot)
}

// outcome is what came of one event.
type outcome struct {
	failures []string
	// effects are those that do not act offline.
	effects []engine.Effect
}

func (o *outcome) failf(format string, args ...any) {
	o.failures = append(o.failures, fmt.Sprintf(format, args...))
}

// take records an event's effects. An error means that the spec misbehaved, which no script may hide.
func (o *outcome) take(effects []engine.Effect) {
	for _, effect := range effects {
		if effect.Kind == engine.Error {
			o.failf("the spec misbehaved: %s", effect.Text)
		} else {
			o.effects = append(o.effects, effect)
		}
	}
}

// A moment is a script just after its setup, where event is nil, or after one of its events.
type moment struct {
	// count is the number of events played.
	count  int
	event  event
	player player
	outcome
}

// Run plays a case from a fresh start. A test goes on after a failure, and a scenario stops.
// A task scenario goes on too, but reports only its first failing step.
func (s *Suite) Run(c Case) Result { return s.observe(c, func(moment) {}) }

// observe is Run, with a look at each moment.
func (s *Suite) observe(c Case, look func(moment)) Result {
	result := Result{Kind: c.Kind, Name: c.Name, Failures: []Failure{}}
	now, broken := s.start(&c)
	if broken != nil {
		result.Failures = broken
		return result
	}
	for f := formOf(c.Kind); ; {
		look(now)
		if !f.firstOnly || len(result.Failures) == 0 {
			result.Failures = append(result.Failures, now.failed(&c)...)
		}
		if now.count == len(c.events) || f.stops && len(result.Failures) > 0 {
			result.Passed = len(result.Failures) == 0
			return result
		}
		var next event
		if now.count+1 < len(c.events) {
			next = c.events[now.count+1]
		}
		now.advance(c.events[now.count], next)
	}
}

// start sets a case up, or says why it cannot run.
func (s *Suite) start(c *Case) (now moment, broken []Failure) {
	if c.Broken() {
		return now, c.broken
	}
	err := s.report.Err()
	if f := formOf(c.Kind); err == nil && f == nil {
		err = fmt.Errorf("there is no kind of script called '%s'", c.Kind)
	} else if err == nil {
		now.player, now.outcome, err = f.start(s, c.Skill)
	}
	if err != nil {
		return now, []Failure{{Event: Setup, Message: err.Error(), At: c.position(c.origin.Node())}}
	}
	return now, nil
}

func (m *moment) advance(e, next event) {
	m.count++
	m.event, m.outcome = e, m.player.play(e, next)
}

func (m *moment) failed(c *Case) []Failure {
	if len(m.failures) == 0 {
		return nil
	}
	failure := Failure{Event: Setup, At: c.position(c.origin.Node())}
	if m.event != nil {
		failure = Failure{Index: m.count - 1, Event: m.player.label(m.event), At: c.position(m.event.Node())}
	}
	failures := make([]Failure, len(m.failures))
	for i, message := range m.failures {
		failure.Message = message
		failures[i] = failure
	}
	return failures
}
