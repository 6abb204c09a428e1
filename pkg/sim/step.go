package sim

import (
	"errors"
	"strings"

	"github.com/adk/adk/pkg/jsondoc"
)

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
