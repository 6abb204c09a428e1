package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/internal/spelling"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// maxGates caps the gates that one batch adds. A gate moves stages and claims names that
// the next one must see, so each is followed by a fresh plan of the whole spec.
const maxGates = 200

// Draft is a spec and its decisions, with the answers given so far. It is never
// changed: each method that answers returns a new one or, on any refusal, a *Refusal.
// Any other error means that the batch would add more than 200 gates.
type Draft struct {
	Spec      *jsondoc.Document
	Decisions Decisions
	// Applied lists the ids of the answered questions, in order.
	Applied []string
	// Recorded lists those whose answer shows only in Decisions, and not in Spec.
	Recorded []string
}

// Questions returns the open questions as Make does, but without their patches.
func (d Draft) Questions() []Question {
	agent, _ := spec.Load(d.Spec)
	return open(d.Spec, agent, d.Decisions)
}

// Answer takes answers in order. Each meets the questions as those before it left them.
func (d Draft) Answer(answers ...Answer) (Draft, error) {
	s, err := d.begin()
	if err != nil {
		return d, err
	}
	if err := s.reserve(answers); err != nil {
		return d, err
	}
	for _, answer := range answers {
		if err := s.answer(answer); err != nil {
			return d, err
		}
	}
	return s.end(d)
}

// Defaults takes the default of each optional question, until no more opens.
// With blocking set, it also takes those of the blocking questions that have one.
func (d Draft) Defaults(blocking bool) (Draft, error) {
	s, err := d.begin()
	if err != nil {
		return d, err
	}
	taken := map[string]bool{} // each id once, so that this ends
	for {
		var answers []Answer
		for _, q := range s.questions {
			if q.Default != "" && (blocking || !q.Blocking) && !taken[q.ID] && s.open[q.ID] != nil {
				answers = append(answers, Answer{ID: q.ID})
			}
		}
		if answers == nil {
			return s.end(d)
		}
		if err := s.reserve(answers); err != nil {
			return d, err
		}
		for _, answer := range answers {
			if s.open[answer.ID] == nil { // an earlier answer has closed it
				continue
			}
			taken[answer.ID] = true
			if err := s.answer(answer); err != nil {
				return d, err
			}
		}
	}
}

// A session answers a batch. Planning reads the whole spec, so patches that
// cannot change the plan wait, and go in together with the next one that can.
type session struct {
	Draft
	questions []Question
	open      map[string]*Question
	waiting   []jsondoc.Op
	gates     int
}

func (d Draft) begin() (*session, error) {
	s := &session{Draft: Draft{d.Spec, Decisions{}, slices.Clone(d.Applied), slices.Clone(d.Recorded)}}
	maps.Copy(s.Decisions, d.Decisions)
	if err := s.plan(); err != nil {
		return nil, &Refusal{Index: len(d.Applied), Reason: "the spec does not load: " + err.Error()}
	}
	return s, nil
}

func (s *session) end(original Draft) (Draft, error) {
	if err := s.applyWaiting(); err != nil {
		return original, err
	}
	return s.Draft, nil
}

func (s *session) plan() error {
	agent, faults := spec.Load(s.Spec)
	if agent == nil {
		return faults.Err()
	}
	s.questions, s.open = open(s.Spec, agent, s.Decisions), map[string]*Question{}
	for i, q := range s.questions {
		s.open[q.ID] = &s.questions[i]
	}
	return nil
}

// reserve counts the gates that answers would add, so that too many are refused before any work.
func (s *session) reserve(answers []Answer) error {
	for _, answer := range answers {
		if q := s.open[answer.ID]; q != nil && q.gate {
			if option, _, _ := q.choose(answer); option != nil && option.build != nil {
				s.gates++
			}
		}
	}
	if s.gates > maxGates {
		return fmt.Errorf("the answers would add %d gates, more than the limit of %d at a time; answer those questions in smaller batches", s.gates, maxGates)
	}
	return nil
}

func (s *session) answer(answer Answer) error {
	refusal := &Refusal{Index: len(s.Applied), ID: answer.ID}
	q := s.open[answer.ID]
	if q == nil {
		refusal.Reason = s.whyNotOpen(answer.ID)
		return refusal
	}
	option, text, fault := q.choose(answer)
	if fault != "" {
		refusal.Reason, refusal.Choices = fault, q.choices()
		return refusal
	}
	delete(s.open, q.ID)
	s.Applied, s.Decisions[q.ID] = append(s.Applied, q.ID), option.Value
	if option.build == nil {
		s.Recorded = append(s.Recorded, q.ID)
		return nil
	}
	s.waiting = append(s.waiting, option.build(text)...)
	if q.local {
		return nil
	}
	return s.applyWaiting()
}

func (s *session) applyWaiting() (err error) {
	if s.waiting == nil {
		return nil
	}
	last := len(s.Applied) - 1
	refusal := &Refusal{Index: last, ID: s.Applied[last]}
	if s.Spec, err = s.Spec.Apply(s.waiting); err != nil {
		if cause, ok := errors.AsType[*jsondoc.PatchError](err); ok && cause.Limit {
			return err
		}
		refusal.Reason = "its patch does not apply: " + err.Error()
		return refusal
	}
	s.waiting = nil
	if err := s.plan(); err != nil {
		refusal.Reason = "the result does not load: " + err.Error()
		return refusal
	}
	return nil
}

func (s *session) whyNotOpen(id string) string {
	const mostListed = 12
	if choice, decided := s.Decisions[id]; decided {
		return fmt.Sprintf("the question is not open: it was decided as %q", choice)
	}
	ids := slices.Sorted(maps.Keys(s.open))
	if meant, ok := spelling.Suggest(id, ids); ok {
		return fmt.Sprintf("the question is not open; did you mean %q?", meant)
	}
	if len(ids) == 0 {
		return "the question is not open, and nor is any other"
	}
	if len(ids) > mostListed {
		ids = append(ids[:mostListed], "…")
	}
	return "the question is not open; these are: " + strings.Join(ids, ", ")
}
