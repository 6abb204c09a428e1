package prove

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// story tells a trail in sentences, each with where it leaves the call, and ends with the claims.
func (s *search) story(trail []move, claims []spec.ScenarioStep) (lines []string) {
	w := s.opening(trail[0])
	standing := whereabouts(w)
	for i, step := range s.chronicle(trail) {
		if i == 0 {
			step.kind = start
		}
		w.write(step.writes, map[string]any{})
		s.perform(w, step.event)
		line := step.tell()
		if now := whereabouts(w); line != "" && (now != standing || i == 0) {
			line, standing = line+" "+now, now
		}
		if line != "" {
			lines = append(lines, line)
		}
	}
	var facts []string
	for _, claim := range claims {
		if fact := tellClaim(&claim); fact != "" {
			facts = append(facts, fact)
		}
	}
	if facts != nil {
		lines = append(lines, "Now "+list(facts)+".")
	}
	return lines
}

func whereabouts(w *world) string {
	status := w.machine.Status()
	where := "Nothing is active"
	if len(status.Active) > 0 {
		where = "Active: " + strings.Join(status.Active, ", ")
	}
	if len(status.Active) == 0 && len(status.Done) > 0 {
		where += "; done: " + strings.Join(status.Done, ", ")
	}
	if open := status.OverlayPath; len(open) > 0 {
		where += fmt.Sprintf(" (in the digression '%s')", open[len(open)-1])
	}
	return where + "."
}

func (v move) tell() string {
	var written []string
	for _, w := range v.writes {
		written = append(written, tellWrite(w.name, w.value))
	}
	var sentences []string
	if written != nil {
		sentence := list(written) + "."
		sentences = append(sentences, strings.ToUpper(sentence[:1])+sentence[1:])
	}
	if happening := v.event.tell(); happening != "" {
		sentences = append(sentences, happening+".")
	}
	return strings.Join(sentences, " ")
}

func tellWrite(key string, value any) string {
	if (write{value: value}).removes() {
		return fmt.Sprintf("memory forgets '%s'", key)
	}
	if stage, ok := strings.CutPrefix(key, state.Verbatim); ok && value == true {
		return fmt.Sprintf("the agent says the text of '%s'", stage)
	}
	return fmt.Sprintf("'%s' becomes %s", key, jsondoc.Compact(value))
}

func (e event) tell() string {
	switch e.kind {
	case nothing:
		return ""
	case wait:
		return fmt.Sprintf("Time passes (%s)", e.lasts)
	case launch:
		return fmt.Sprintf("The model starts '%s' in the background", e.tool.name)
	case call:
		return fmt.Sprintf("The model calls '%s', which %s", e.tool.name, e.tellOutcome())
	case landing:
		return fmt.Sprintf("'%s' %s", e.tool.name, e.tellOutcome())
	}
	return map[eventKind]string{
		start: "The call starts", latch: "Whatever can finish does, before the turn ends", turn: "A turn ends",
		uncountedTurn: "A turn ends in which the caller did not speak", interruption: "The caller interrupts",
	}[e.kind]
}

func (e event) tellOutcome() string {
	if e.outcome == failure {
		return "fails"
	}
	writes := e.tool.outcomes[e.outcome]
	var written []string
	for _, key := range slices.Sorted(maps.Keys(writes)) {
		written = append(written, fmt.Sprintf("'%s' to %s", key, jsondoc.Compact(writes[key])))
	}
	if written == nil {
		return "succeeds"
	}
	return "sets " + list(written)
}

// tellClaim is empty for what the story has already told.
func tellClaim(claim *spec.ScenarioStep) string {
	switch claim.Kind {
	case "expect_allowed":
		return fmt.Sprintf("'%s' is admitted", claim.ExpectAllowed)
	case "expect_denied":
		return fmt.Sprintf("'%s' is refused", claim.ExpectDenied)
	case "expect_slot":
		return fmt.Sprintf("'%s' is %s", claim.ExpectSlot.Key, jsondoc.Compact(claim.ExpectSlot.Value))
	}
	return ""
}

func list(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return items[0]
}
