package task

import (
	"fmt"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/jsondoc"
)

// job is an event that waits for extractors or for memory.
type job struct {
	ID    string `json:"id"`
	Event event  `json:"event"`
}

// missedSpeech is why a proposal is revoked when what the caller said could not be read.
const missedSpeech = "a failed extraction, which may have missed a correction"

// drive works through a task's queue until something has to be waited for.
func (r *Runtime) drive(t *task) {
	for len(t.Queue) > 0 && t.Job == nil && !t.executing() {
		next := job{r.nextService(), t.Queue[0]}
		t.Queue = t.Queue[1:]
		t.transcribe(next.Event)
		if r.request(t, next) {
			t.Job = &next
		} else {
			r.settle(t, next, func() []engine.Effect { return nil })
		}
	}
}

func (t *task) transcribe(e event) {
	switch {
	case e.Trigger == afterTool:
		t.ToolRan = true
	case e.Trigger == Turn && (t.ToolRan || e.Exchange != engine.Exchange{}):
		t.Transcript, t.ToolRan = keepLast(keptExchanges, t.Transcript, e.Exchange), false
	}
}

// request asks for whatever an event needs from outside, and reports whether it needs anything.
func (r *Runtime) request(t *task, j job) bool {
	effect := Effect{Kind: j.Event.Memory, Owner: t.owner(j.ID), Text: j.Event.Text}
	if effect.Kind == "" {
		if effect.Kind, effect.Extractions = Extract, t.due(j.Event); len(effect.Extractions) == 0 {
			return false
		}
	}
	r.emit(t, effect)
	return true
}

func (t *task) due(e event) []engine.Extraction {
	switch program := t.skill.program; e.Trigger {
	case Turn:
		return program.Due("every_turn", t.Transcript)
	case afterTool:
		return program.Due("after_tool_call", t.Transcript)
	case GenerationComplete:
		return program.Due("on_generation_complete", append(slices.Clip(t.Transcript), e.Exchange))
	default:
		return nil
	}
}

// Extracted returns an Extract job, with results and failures by extractor name. An extractor
// in neither found nothing. A failure revokes the task's proposal, as it may hide a correction.
// The job of a task that has ended or been revised is dropped.
func (r *Runtime) Extracted(job Owner, results map[string]any, failures map[string]error) []Effect {
	t := r.waitingFor(job)
	if t == nil || t.Job.Event.Memory != "" {
		return nil
	}
	accepted, missed := map[string]any{}, false
	for _, due := range t.due(t.Job.Event) {
		name := due.Extractor.Name
		if err := failures[name]; err != nil {
			r.serviceError(t, job.Operation, fmt.Sprintf("extraction '%s': %v", name, err))
			missed = true
		} else if result, given := results[name]; given {
			accepted[name] = result
		}
	}
	return r.finishJob(t, func() []engine.Effect {
		effects := t.machine.Extracted(accepted)
		rejected := slices.ContainsFunc(effects, func(effect engine.Effect) bool { return effect.Kind == engine.Error })
		if missed || rejected {
			r.revoke(t, missedSpeech)
		}
		return effects
	})
}

func (r *Runtime) waitingFor(job Owner) *task {
	if t := r.tasks.byID[job.Task]; t != nil && t.Job != nil && t.owner(t.Job.ID) == job {
		return t
	}
	return nil
}

func (r *Runtime) finishJob(t *task, write func() []engine.Effect) []Effect {
	finished := *t.Job
	t.Job = nil
	r.settle(t, finished, write)
	r.drive(t)
	return r.flush()
}

// settle applies an event, starting with what its job brought.
func (r *Runtime) settle(t *task, j job, write func() []engine.Effect) {
	var before map[string]any
	if t.proposes() {
		before = t.machine.State()
	}
	effects := append(write(), t.react(j.Event)...)
	if t.proposes() && t.skill.factsDiffer(before, t.machine.State()) {
		r.revoke(t, "accepted service state")
	}
	if j.Event.Trigger == Turn && strings.TrimSpace(j.Event.User) != "" {
		t.askMemory(Ingest, j.Event.User)
	}
	r.relay(t, j.ID, append(effects, t.moveFlow(j.Event)...))
	t.disownChanged()
}

// factsDiffer reports whether a proposal made in one state may be wrong in the other.
// An extractor's raw result and the notes on where a value came from are not facts,
// and a "turn:" key that expires contradicts nothing.
func (s *skill) factsDiffer(before, after map[string]any) bool {
	isFact := func(key string) bool { return !s.rawResults[key] && !strings.HasPrefix(key, state.Meta) }
	for key, now := range after {
		if old, had := before[key]; isFact(key) && (!had || !jsondoc.Equal(old, now)) {
			return true
		}
	}
	for key := range before {
		if _, kept := after[key]; !kept && isFact(key) && !strings.HasPrefix(key, state.Turn) {
			return true
		}
	}
	return false
}
