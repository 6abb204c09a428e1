package engine

import (
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// maxPasses ends watchers that keep firing each other.
const maxPasses = 32

type watcher struct {
	*spec.Watch
	key, derived state.Key
}

func (p *Program) compileWatchers() {
	for i := range p.agent.Watch {
		source := &p.agent.Watch[i]
		p.watchers = append(p.watchers, watcher{source, p.symbols.Keys.Intern(source.Key), p.symbols.Keys.Intern(state.Derived + source.Key)})
	}
}

// read prefers the computed value, and takes an absent one for null.
func (w *watcher) read(s *state.State) any {
	if cell := s.Get(w.derived); cell.Present() {
		return cell.Value()
	}
	return s.Get(w.key).Value()
}

func (w *watcher) fires(before, now any) bool {
	if jsondoc.Equal(before, now) {
		return false
	}
	from, wasNumber := state.Float(before)
	to, isNumber := state.Float(now)
	switch c := &w.Condition; c.Kind {
	case "changed_to":
		return jsondoc.Equal(now, c.ChangedTo)
	case "became_true":
		return jsondoc.Equal(now, true)
	case "became_false":
		return jsondoc.Equal(before, true)
	case "crossed_above":
		return wasNumber && isNumber && from < c.CrossedAbove && to >= c.CrossedAbove
	case "crossed_below":
		return wasNumber && isNumber && from >= c.CrossedBelow && to < c.CrossedBelow
	}
	return true
}

func (m *Machine) rememberWatched() {
	for i := range m.watched {
		m.watched[i] = m.program.watchers[i].read(&m.state)
	}
}

// settle recomputes and fires watchers, in passes, until no watcher changes state.
func (m *Machine) settle() {
	earlier := len(m.effects)
	for range maxPasses {
		withinLimit := m.recompute()
		if m.fireWatchers() {
			continue
		}
		if !withinLimit {
			m.emitError("computed values built more than the limit of %d MiB of text", state.MaxText>>20)
		}
		return
	}
	m.recompute()
	m.rememberWatched()
	m.effects = m.effects[:earlier]
	m.emitError("watcher effects did not converge after %d passes", maxPasses)
}

// fireWatchers judges every watcher before it runs any, so their order does not decide which fire.
func (m *Machine) fireWatchers() (changed bool) {
	var fired []*watcher
	for i := range m.watched {
		w := &m.program.watchers[i]
		now := w.read(&m.state)
		if w.fires(m.watched[i], now) {
			fired = append(fired, w)
		}
		m.watched[i] = now
	}
	for _, w := range fired {
		changed = m.change(w.Set) || changed
		changed = m.run(w.Effects) || changed
	}
	return changed
}
