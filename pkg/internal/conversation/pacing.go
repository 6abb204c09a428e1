package conversation

import (
	"cmp"
	"encoding/json"
	"strconv"

	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// pacing is one stage's timing and verbatim text, with the values that publish them.
type pacing struct {
	timing                   *spec.Timing
	timingCell, verbatimCell state.Cell
}

func (p *Plan) addPacing(layer *Compiled) {
	layer.pacing = make([]pacing, len(layer.Graph.Steps))
	for i := range layer.Stages {
		stage, own := &layer.Stages[i], &layer.pacing[i]
		own.timing = stage.Timing
		if stage.Verbatim != "" {
			own.timing = cmp.Or(own.timing, &spec.Timing{Interruptible: new(false)})
			own.verbatimCell = state.Holding(map[string]any{"step": stage.ID, "text": stage.Verbatim})
		}
		if own.timing != nil {
			own.timingCell, p.paced = timingCell(own.timing), true
			p.verbatimKey, p.timingKey = p.Symbols.Keys.Intern(state.VerbatimDue), p.Symbols.Keys.Intern(state.VoiceTiming)
		}
	}
}

func timingCell(t *spec.Timing) state.Cell {
	fields := map[string]any{}
	for name, ms := range map[string]*uint64{
		"reprompt_after_ms": t.RepromptAfterMs, "filler_after_ms": t.FillerAfterMs, "end_of_speech_ms": t.EndOfSpeechMs,
	} {
		if ms != nil {
			fields[name] = json.Number(strconv.FormatUint(*ms, 10))
		}
	}
	if t.Interruptible != nil {
		fields["interruptible"] = *t.Interruptible
	}
	if t.Reprompt != "" {
		fields["reprompt"] = t.Reprompt
	}
	if t.ContextDelivery != "" {
		fields["context_delivery"] = t.ContextDelivery
	}
	return state.Holding(fields)
}

// publish shows guards and scripts the verbatim text and the timing now in force.
func (k *Stack) publish(s *state.State) {
	if !k.Plan.paced {
		return
	}
	var verbatim, timing state.Cell
	timed := 0
	for _, step := range k.Active(s) {
		own := &k.Driving().Layer.pacing[step]
		if !verbatim.Present() {
			verbatim = own.verbatimCell
		}
		if own.timing != nil {
			timing = own.timingCell
			timed++
		}
	}
	if timed > 1 {
		timing = timingCell(new(k.Timing(s)))
	}
	s.Put(k.Plan.verbatimKey, verbatim)
	s.Put(k.Plan.timingKey, timing)
}

// Timing merges the timings of the active stages, each setting at its most cautious.
func (k *Stack) Timing(s *state.State) spec.Timing {
	var merged spec.Timing
	for _, step := range k.Active(s) {
		own := k.Driving().Layer.pacing[step].timing
		if own == nil {
			continue
		}
		merged.RepromptAfterMs = extreme(-1, merged.RepromptAfterMs, own.RepromptAfterMs)
		merged.FillerAfterMs = extreme(-1, merged.FillerAfterMs, own.FillerAfterMs)
		merged.EndOfSpeechMs = extreme(+1, merged.EndOfSpeechMs, own.EndOfSpeechMs)
		merged.Reprompt = cmp.Or(merged.Reprompt, own.Reprompt)
		merged.ContextDelivery = cmp.Or(merged.ContextDelivery, own.ContextDelivery)
		if merged.Interruptible == nil || own.Interruptible != nil && !*own.Interruptible {
			merged.Interruptible = own.Interruptible
		}
	}
	return merged
}

// extreme returns the lesser (sign -1) or greater (+1) of those that are set.
func extreme(sign int, a, b *uint64) *uint64 {
	if a == nil || b != nil && cmp.Compare(*b, *a) == sign {
		return b
	}
	return a
}
