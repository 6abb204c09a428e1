package engine

import "github.com/adk/adk/pkg/internal/state"

// Replace is Remove and Set as one event, so that no watcher sees the state between them.
func (m *Machine) Replace(values map[string]any, removed []string) []Effect {
	for _, key := range removed {
		m.state.PutName(key, state.Cell{})
	}
	return m.Set(values)
}
