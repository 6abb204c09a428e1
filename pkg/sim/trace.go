package sim

import (
	"github.com/adk/adk/pkg/engine"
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
