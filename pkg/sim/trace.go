package sim

import (
	"errors"
	"strings"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/jsondoc"
)

// Snapshot is where a script stands after its setup or after one event.
type Snapshot struct {
	// Index is the number of events played. At 0, Event is "start", or "initial" in a task scenario.
	Index    int      `json:"index"`
	Event    string   `json:"event"`
	Failures []string `json:"failures,omitempty"`
	// Effects are what the event would have done in a live call, beyond changing state.
	Effects []engine.Effect `json:"effects,omitempty"`
	// Status and State are those of a test or a scenario.
	*engine.Status
	State map[string]any `json:"state,omitzero"`
	// Guards go with Status, or with the task in the foreground. They are for a viewer, and are not printed.
	Guards *engine.Guards `json:"-"`
	// TaskStatus is that of a task scenario.
	*TaskStatus
}

func (m *moment) snapshot() Snapshot {
	snapshot := Snapshot{Index: m.count, Event: "start", Failures: m.failures, Effects: m.effects}
	if m.event != nil {
		snapshot.Event = m.player.label(m.event)
	}
	m.player.describe(&snapshot)
	return snapshot
}

// Trace is Run, and shows a snapshot after the setup and after each event.
// It shows none for a case that cannot start.
func (s *Suite) Trace(c Case, show func(Snapshot)) Result {
	return s.observe(c, func(now moment) { show(now.snapshot()) })
}

// Stepper plays a script whose events arrive one at a time. No failure stops it.
type Stepper struct {
	form *form
	now  moment
	// failed counts the events that did.
	failed int
}

// Step sets up an empty script of some kind, against a skill if one is named.
func (s *Suite) Step(kind Kind, skill string) (*Stepper, Snapshot, error) {
	now, broken := s.start(&Case{Kind: kind, Skill: skill})
	if broken != nil {
		return nil, Snapshot{}, joined(broken)
	}
	stepper := &Stepper{form: formOf(kind), now: now}
	return stepper, stepper.record(), nil
}

// Play performs the event that doc holds. One that cannot be read is an error, and changes nothing.
//
// A test's refused tool shows as a failure at once, since the next event is not yet known.
// If that expects the tool to be blocked, Passed overlooks the failure.
func (s *Stepper) Play(doc *jsondoc.Document) (Snapshot, error) {
	e, faults := s.form.readOne(doc.Root)
	if len(faults) > 0 {
		return Snapshot{}, joined(faulted(doc, faults))
	}
	if test, ok := s.now.player.(*testPlayer); ok && test.refused && expectsRefusal(s.now.event, e) {
		s.failed--
	}
	s.now.advance(e, nil)
	return s.record(), nil
}

// Passed reports whether the events so far make a script that passes.
func (s *Stepper) Passed() bool { return s.failed == 0 }

func (s *Stepper) record() Snapshot {
	if len(s.now.failures) > 0 {
		s.failed++
	}
	return s.now.snapshot()
}

func joined(failures []Failure) error {
	messages := make([]string, len(failures))
	for i, failure := range failures {
		messages[i] = failure.Message
	}
	return errors.New(strings.Join(messages, "; "))
}
