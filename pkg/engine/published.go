package engine

import (
	"encoding/json"
	"strconv"

	"github.com/adk/adk/pkg/internal/state"
)

// progressKeys tell a spec how far the call has come.
var progressKeys = map[string]func(*Machine) any{
	state.StepsDone:   func(m *Machine) any { return values(m.Done()) },
	state.StepsActive: func(m *Machine) any { return values(m.Active()) },
	state.Terminated:  func(m *Machine) any { return m.stack.EndedBy != nil },
	state.TurnCount:   func(m *Machine) any { return json.Number(strconv.FormatUint(m.turns, 10)) },
	state.Overlay: func(m *Machine) any {
		if len(m.stack.Open) == 1 {
			return nil
		}
		return m.stack.Driving().Layer.Name()
	},
}

type publishedKey struct {
	key   state.Key
	value func(*Machine) any
}

// findPublished picks the progress keys that a guard, an expression or a watcher reads.
// Storing the others would only make every state of a proof distinct.
func (p *Program) findPublished() {
	for name, value := range progressKeys {
		if key, read := p.symbols.Keys.Find(name); read {
			p.published = append(p.published, publishedKey{key, value})
		}
	}
}

func (m *Machine) publish() {
	for _, published := range m.program.published {
		m.state.Set(published.key, published.value(m))
	}
}

// lookup also answers for the progress keys that are not stored.
func (m *Machine) lookup(name string) state.Cell {
	if cell := m.state.LookupName(name); cell.Present() || m.turns == 0 || progressKeys[name] == nil {
		return cell
	}
	return state.Holding(progressKeys[name](m))
}

func values(names []string) []any {
	list := make([]any, len(names))
	for i, name := range names {
		list[i] = name
	}
	return list
}
