package prove

import (
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/keys"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/jsondoc"
)

// An input is a key that the world outside the engine can write at any moment.
type input struct {
	name string
	key  state.Key
	// always can be written whatever the key holds, and first only while it has no value.
	always, first []any
	timing        timing
	// index is its place in model.inputs, and slot that in Plan.Watched, or -1.
	index, slot int
	// early is set if it can have a value before the call starts.
	early bool
	// forgettable is set if it can lose its value again.
	forgettable bool
	// blind marks an opaque slot that no guard reads at all. Only its corrections matter.
	blind bool
}

// timing says when the search tries an input's values.
type timing uint8

const (
	// whenRead puts a write off until a guard reads the key, since no sooner can it matter.
	whenRead timing = iota
	// opaque is whenRead for a watched slot of which guards see only that it is there.
	opaque
	// everyTurn is whenRead and also before each turn, for any other watched slot.
	everyTurn
	// anyTime makes a write an event of its own.
	anyTime
)

// alternatives returns what could be written over a cell.
func (in *input) alternatives(now state.Cell) []any {
	if !now.Present() {
		return slices.Concat(in.always, in.first)
	}
	prolongs := strings.HasPrefix(in.name, state.Turn) // so that even the same value makes a difference
	values := slices.DeleteFunc(slices.Clone(in.always), func(value any) bool { return !prolongs && jsondoc.Equal(value, now.Value()) })
	if in.forgettable {
		values = append(values, forgotten{})
	}
	return values
}

// addInputs works out the values and the timing of each key that has a writer and matters.
func (m *model) addInputs() {
	writers, slots := m.findWriters(), map[string]int{}
	for i, slot := range m.plan.Watched {
		slots[m.keys.Name(slot.Key)] = i
	}
	cleared := m.clearable()
	for _, name := range slices.Sorted(maps.Keys(writers)) {
		if m.uses.keys[name] == nil {
			continue
		}
		in := &input{name: name, key: m.keys.Intern(name), index: len(m.inputs), slot: -1}
		if slot, watched := slots[name]; watched {
			in.slot = slot
		}
		for _, w := range writers[name] {
			m.addWriter(in, w)
		}
		in.timing = m.timingOf(in, m.selfWritten[name] || cleared[in.key] || in.forgettable)
		in.blind = in.timing == opaque && !m.uses.keys[name].presence
		m.inputs = append(m.inputs, in)
	}
}

func (m *model) addWriter(in *input, w writer) {
	list := &in.always
	if !keys.Overwrites(w.policy) {
		list, m.uses.keys[in.name].presence = &in.first, true
	}
	for _, value := range m.valuesOf(in.name, w.shape, in.slot >= 0 && keys.Overwrites(w.policy)) {
		if !slices.ContainsFunc(*list, func(listed any) bool { return jsondoc.Equal(listed, value) }) {
			*list = append(*list, value)
		}
	}
	in.early, in.forgettable = in.early || w.early, in.forgettable || w.forgets
}

// timingOf puts a write off as long as it safely can. shared says that the engine writes the key too.
func (m *model) timingOf(in *input, shared bool) timing {
	u := m.uses.keys[in.name]
	lifelong := len(in.always) == 0 || len(in.always) == 1 && len(in.first) == 0 && m.agent.State[in.name].Default == nil
	switch {
	case m.unreduced || u.reactive || strings.HasPrefix(in.name, state.Turn):
		return anyTime
	case in.slot < 0 || lifelong && !shared:
		return whenRead
	case !shared && len(u.constants) == 0 && !u.exact && len(in.always) > 1 && m.uses.keys[conversation.CorrectionKey(in.name)] == nil:
		return opaque
	}
	return everyTurn
}

// valuesOf is shape.values, and owns up to values that are only samples.
func (m *model) valuesOf(key string, s shape, changes bool) []any {
	u := m.uses.keys[key]
	if u.sampledBy != "" && s.options == nil {
		m.sampled(key, u)
	}
	return s.values(u, changes)
}

func (m *model) sampled(key string, u *use) {
	m.gapf("only samples of '%s' were tried, since the computed value '%s' does more than compare it with constants", key, u.sampledBy)
}

// clearable returns the keys that a correction or a spent commit can remove.
func (m *model) clearable() map[state.Key]bool {
	cleared := map[state.Key]bool{}
	for _, key := range m.plan.ClearList(m.plan.Watched...) {
		cleared[key] = true
	}
	for _, layer := range m.plan.Layers {
		for _, yes := range layer.Yes {
			for _, key := range yes {
				cleared[key] = true
			}
		}
	}
	return cleared
}
