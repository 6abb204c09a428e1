package conversation

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/adk/adk/internal/plainjson"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// RuleBadRegex is broken by a frame's pattern that does not compile.
const RuleBadRegex = "bad_regex"

// Slot is a frame's slot that has a recognizer.
type Slot struct {
	*spec.FrameSlot
	finder, validator *regexp.Regexp
}

func (p *Plan) addFrames(layer *Compiled) (faults spec.Faults) {
	compile := func(variant spec.Variant, pattern string) *regexp.Regexp {
		if variant.Kind != "regex" {
			return nil
		}
		compiled, err := regexp.Compile(pattern)
		if err != nil {
			faults = append(faults, variant.At("regex").Fault(RuleBadRegex, "%v", err))
		}
		return compiled
	}
	for i := range layer.Stages {
		frame := layer.Stages[i].Frame
		for j := 0; frame != nil && j < len(frame.Slots); j++ {
			source := &frame.Slots[j]
			slot := Slot{FrameSlot: source}
			if source.Validate != nil {
				slot.validator = compile(source.Validate.Variant, source.Validate.Regex)
			}
			if source.Recognizer != nil {
				slot.finder = compile(source.Recognizer.Variant, source.Recognizer.Regex)
				p.Frames = append(p.Frames, slot)
			}
		}
	}
	return faults
}

// Hear fills every frame slot that it recognizes in an utterance, whatever stage is active.
func (p *Plan) Hear(utterance string, write func(key string, value any)) {
	for i := range p.Frames {
		slot := &p.Frames[i]
		if value, confidence := slot.recognize(utterance); value != nil && slot.Accepts(value) {
			write(slot.StateKey, value)
			write(state.Meta+slot.StateKey, map[string]any{"source": "extraction", "confidence": plainjson.Float(confidence)})
		}
	}
}

// Accepts applies the slot's validator.
func (s *Slot) Accepts(value any) bool {
	if s.Validate == nil {
		return true
	}
	text, isString := value.(string)
	switch s.Validate.Kind {
	case "range":
		numeral, ok := state.Numeral(value)
		return ok && inRange(numeral, s.Validate.Range)
	case "regex":
		return isString && s.validator.MatchString(text)
	case "one_of":
		return isString && slices.ContainsFunc(s.Validate.OneOf, func(option string) bool { return strings.EqualFold(option, text) })
	}
	return strings.TrimSpace(text) != ""
}

// CanHold is false of a value that no utterance gives the slot.
func (s *Slot) CanHold(value any) bool {
	// A group's text need not match the whole pattern, nor does any text alone if the pattern asks for a neighbour.
	if text, isString := value.(string); isString && s.finder != nil && s.finder.NumSubexp() == 0 &&
		!strings.Contains(s.finder.String(), `\B`) && !s.finder.MatchString(text) {
		return false
	}
	return s.Accepts(value)
}

func inRange(numeral json.Number, bounds *spec.Range) bool {
	number, _ := state.Float(numeral)
	return (bounds.Min == nil || number >= *bounds.Min) && (bounds.Max == nil || number <= *bounds.Max)
}
