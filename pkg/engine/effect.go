package engine

import (
	"fmt"
	"strings"

	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// Effect is something that the engine asks of whoever drives it.
type Effect struct {
	Kind EffectKind `json:"kind"`
	Text string     `json:"text,omitempty"`
}

// EffectKind says what to do with an effect's text.
type EffectKind string

// The kinds of effect. Later releases may add more.
const (
	// Context tells the model the text, and asks for no reply.
	Context EffectKind = "context"
	// Prompt tells the model the text, and has it reply.
	Prompt EffectKind = "prompt"
	// Remember stores the text in memory.
	Remember EffectKind = "remember"
	// Phase announces that the phase named by the text has begun.
	Phase EffectKind = "phase"
	// Nudge adds the text to this turn's steering.
	Nudge EffectKind = "nudge"
	// Speak has the model reply once this turn's steering is sent.
	Speak EffectKind = "speak"
	// Error reports that the spec misbehaved. The machine stays usable.
	Error EffectKind = "error"
)

func (m *Machine) emit(kind EffectKind, text string) {
	m.effects = append(m.effects, Effect{kind, text})
}

func (m *Machine) emitError(format string, args ...any) { m.emit(Error, fmt.Sprintf(format, args...)) }

// run performs a spec's effects, and reports whether they changed state.
func (m *Machine) run(effects []spec.Effect) (changed bool) {
	for i := range effects {
		switch effect := &effects[i]; effect.Kind {
		case "set":
			changed = m.change(effect.Set) || changed
		case "context":
			m.emit(Context, effect.Context)
		case "prompt":
			m.emit(Prompt, effect.Prompt)
		case "remember":
			note, _ := state.Expand(effect.Remember, m.fillState)
			m.emit(Remember, note)
		}
	}
	return changed
}

// change writes values, and reports whether any of them is new.
func (m *Machine) change(values map[string]any) (changed bool) {
	for key, value := range values {
		old := m.state.GetName(key)
		changed = changed || !old.Present() || !jsondoc.Equal(old.Value(), value)
	}
	m.write(values)
	return changed
}

func (m *Machine) fillState(placeholder string) string {
	if key, ok := strings.CutPrefix(strings.TrimSpace(placeholder), "state."); ok {
		if m.program.Redacts(key) && m.lookup(key).Present() {
			return "[redacted]" // the note is meant for storage
		}
		return m.lookup(key).Text()
	}
	return ""
}
