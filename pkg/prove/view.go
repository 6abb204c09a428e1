package prove

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/state"
)

// A view is the part of a state that can still make a difference. States that agree on it are one.
type view struct {
	cells []cell
	// successes are the tools whose success a guard or a "once" reads.
	successes []flow.Tool
	patterns  []int
	// turns is where the count of turns stops mattering.
	turns  uint64
	stalls bool

	// main is set unless the main flow can never matter again. Only then do the rest apply.
	main bool
	// counted are the main steps whose repair keys are read.
	counted []counted
	// changing are the watched slots that can change.
	changing []int

	// inputs are those that matter, and readers, by key, those that reading it depends on.
	inputs  []*input
	readers [][]*input
}

// A cell is a key with the way its values are told apart.
type cell struct {
	key state.Key
	use
	expires bool
}

type counted struct {
	step int
	// reprompts is set if the reprompt key is read, which outlasts the step by a turn.
	reprompts bool
}

func (m *model) addViews() {
	var rest *uses
	if !m.unreduced && len(m.plan.Layers) > 1 {
		rest = m.usesOf(m.plan.Layers[1:])
	}
	for _, name := range slices.Sorted(maps.Keys(m.uses.keys)) {
		m.keys.Intern(name)
	}
	m.whole = m.newView(m.uses)
	m.addMain(m.whole)
	leaving := *m.whole
	if m.leaving = &leaving; !m.unreduced {
		leaving.counted = nil
	}
	if rest != nil && !m.needsMain(rest) {
		m.leaving = m.newView(rest)
	}
}

// needsMain reports whether the main flow can affect what happens in digressions.
func (m *model) needsMain(rest *uses) bool {
	for _, key := range m.plan.ClearList(m.plan.Watched...) {
		if rest.keys[m.keys.Name(key)] != nil {
			return true
		}
	}
	for _, slot := range m.plan.Watched {
		if rest.keys[m.keys.Name(slot.Flag)] != nil {
			return true
		}
	}
	for _, layer := range m.plan.Layers[1:] {
		for id := range layer.Graph.Rules {
			if m.plan.Main().Commits(id) {
				return true
			}
		}
	}
	return rest.marking
}

func (m *model) newView(u *uses) *view {
	v := &view{patterns: slices.Sorted(maps.Keys(u.patterns)), readers: make([][]*input, m.keys.Len())}
	v.stalls = u.keys[state.PhaseEscalation] != nil || u.keys[state.PhaseUnfulfilled] != nil
	inputs := map[string]*input{}
	for _, in := range m.inputs {
		if u.keys[in.name] != nil {
			v.inputs, inputs[in.name] = append(v.inputs, in), in
		}
	}
	for _, name := range slices.Sorted(maps.Keys(u.keys)) {
		key, need := m.keys.Intern(name), *m.uses.keys[name]
		for _, source := range u.inputs(name) {
			if in := inputs[source]; in != nil {
				v.readers[key] = append(v.readers[key], in)
			}
		}
		need.exact = need.exact || m.unreduced
		switch {
		case name == state.TurnCount:
			v.turns = need.horizon()
		case !strings.HasPrefix(name, state.Derived) || !m.isComputed(name):
			v.cells = append(v.cells, cell{key, need, strings.HasPrefix(name, state.Turn)})
		}
	}
	for _, t := range m.tools {
		if t.id != flow.NoTool && (t.once || u.called[t.name] || m.unreduced) {
			v.successes = append(v.successes, t.id)
		}
	}
	return v
}

// horizon is a count beyond every number that u names.
func (u *use) horizon() uint64 {
	most := slices.Max(append([]float64{0}, u.cuts...))
	for _, constant := range u.constants {
		number, _ := state.Float(constant)
		most = max(most, number)
	}
	return uint64(min(most, math.MaxUint32)) + 2
}

func (m *model) addMain(v *view) {
	v.main = true
	for step, repair := range m.plan.Repairs {
		reprompts := m.uses.keys[m.keys.Name(repair.Reprompt)] != nil || m.unreduced
		if reprompts || m.uses.keys[m.keys.Name(repair.Escalate)] != nil {
			v.counted = append(v.counted, counted{step, reprompts})
		}
	}
	timings := map[int]timing{}
	for _, in := range m.inputs {
		timings[in.slot] = in.timing
	}
	changing := map[state.Key]bool{}
	for i, slot := range m.plan.Watched {
		name := m.keys.Name(slot.Key)
		if timing, isInput := timings[i]; !isInput && (m.selfWritten[name] || m.isComputed(name) || m.unreduced) || timing > opaque {
			v.changing, changing[slot.Key] = append(v.changing, i), true
		}
	}
	for i := range v.cells {
		v.cells[i].exact = v.cells[i].exact || changing[v.cells[i].key]
	}
}

// viewOf returns the view that applies to a stack.
func (m *model) viewOf(stack *conversation.Stack) *view {
	for _, open := range stack.Open[1:] {
		if open.Layer.Digression.Resume == "terminate" {
			return m.leaving
		}
	}
	return m.whole
}
