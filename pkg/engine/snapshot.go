package engine

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/flow"
)

const snapshotFormat = 1

// snapshot names everything, so that it outlives the numbering of any one build.
type snapshot struct {
	Format     int                              `json:"format"`
	State      map[string]any                   `json:"state"`
	Withheld   []string                         `json:"withheld,omitempty"`
	Remembered map[string]any                   `json:"remembered,omitempty"`
	TurnKeys   map[string]bool                  `json:"turn_keys,omitempty"`
	Layers     []savedLayer                     `json:"layers"`
	EndedBy    *string                          `json:"ended_by,omitempty"`
	Counters   map[string]conversation.Counters `json:"counters,omitempty"`
	Unsettled  []string                         `json:"unsettled,omitempty"`
	Phase      string                           `json:"phase,omitempty"`
	Stalls     []uint32                         `json:"stalls,omitempty"`
	Streaks    []streak                         `json:"streaks,omitempty"`
	Turns      uint64                           `json:"turns"`
	Clock      time.Duration                    `json:"clock_ns,omitempty"`
}

type savedLayer struct {
	Digression string   `json:"digression,omitempty"`
	Done       []string `json:"done,omitempty"`
	Succeeded  []string `json:"succeeded,omitempty"`
	Raised     []bool   `json:"raised,omitempty"`
}

// Snapshot saves the machine as JSON, for Program.Restore. A commit in flight is saved as
// unsettled. The values of keys for which withhold is true stay out; it may be nil.
func (m *Machine) Snapshot(withhold func(key string) bool) ([]byte, error) {
	saved := snapshot{
		Format: snapshotFormat, State: m.State(), Remembered: map[string]any{}, TurnKeys: m.turnKeys,
		Counters: map[string]conversation.Counters{}, Unsettled: append(m.held(flow.InFlight), m.Unsettled()...),
		Stalls: m.stalls, Streaks: m.streaks, Turns: m.turns, Clock: m.clock, Withheld: m.stillWithheld(),
	}
	keys := m.state.Keys()
	for _, c := range m.program.computed {
		delete(saved.State, keys.Name(c.key)) // worked out again, and might spell out a withheld value
	}
	for i, cell := range m.stack.Remembered {
		if cell.Present() {
			saved.Remembered[keys.Name(m.program.plan.Watched[i].Key)] = cell.Value()
		}
	}
	for _, values := range []map[string]any{saved.State, saved.Remembered} {
		for key := range values {
			if withhold != nil && withhold(key) {
				delete(values, key)
				saved.Withheld = append(saved.Withheld, key)
			}
		}
	}
	saved.Withheld = slices.Compact(slices.Sorted(slices.Values(saved.Withheld)))
	slices.Sort(saved.Unsettled)
	if phase := m.Phase(); phase != nil {
		saved.Phase = phase.Name
	}
	m.saveStack(&saved)
	return json.Marshal(saved)
}

func (m *Machine) saveStack(saved *snapshot) {
	for _, open := range m.stack.Open {
		layer := savedLayer{Digression: open.Layer.Name(), Done: open.Flow.IDs(open.DoneSteps()), Raised: open.Raised}
		for tool, succeeded := range open.Succeeded {
			if succeeded {
				layer.Succeeded = append(layer.Succeeded, m.program.symbols.ToolNames[tool])
			}
		}
		saved.Layers = append(saved.Layers, layer)
	}
	if m.stack.EndedBy != nil {
		saved.EndedBy = new(m.stack.EndedBy.Name())
	}
	for step, counters := range m.stack.Counters {
		if counters != (conversation.Counters{}) {
			saved.Counters[m.program.plan.Main().Graph.Steps[step].ID] = counters
		}
	}
}
