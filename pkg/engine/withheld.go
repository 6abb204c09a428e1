package engine

import (
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// doWithout has a restored machine gather again the values that its snapshot left out.
func (m *Machine) doWithout(names []string) {
	m.withheld = names
	if len(names) == 0 || m.Complete() {
		return
	}
	lost := func(name string) bool { return slices.Contains(names, name) }
	plan := m.program.plan
	slots := slices.DeleteFunc(slices.Clone(plan.Watched), func(slot conversation.Watched) bool { return !lost(m.state.Keys().Name(slot.Key)) })
	for _, key := range plan.ClearList(slots...) {
		m.state.Put(key, state.Cell{})
	}
	for i := range m.stack.Open {
		open := &m.stack.Open[i]
		gathering := slices.DeleteFunc(open.DoneSteps(), func(step int) bool { return !gathers(open.Layer, step, lost) })
		for _, step := range append(gathering, open.Flow.Downstream(gathering)...) {
			open.Reopen(step, m.program.commits)
		}
	}
}

// gathers reports whether a step collects, or finishes on, a key for which wanted is true.
func gathers(layer *conversation.Compiled, step int, wanted func(key string) bool) bool {
	found := layer.Stages != nil && slices.ContainsFunc(conversation.Slots(&layer.Stages[step]), wanted)
	layer.Flow.Steps[step].Done.Reads(func(key string, _ *spec.Guard, _ spec.Origin) { found = found || wanted(key) })
	return found
}

func (m *Machine) stillWithheld() []string {
	return slices.DeleteFunc(slices.Clone(m.withheld), func(name string) bool { return m.state.GetName(name).Present() })
}

// blindGate finds a withheld key that a tool's gate depends on. Its absence proves nothing,
// so a gate such as "not flagged" must not open on it.
func (m *Machine) blindGate(tool string) (key state.Key, found bool) {
	for _, name := range m.stillWithheld() {
		if m.program.dependsOn(m.program.gateKeys(tool), name) {
			return m.state.Keys().Find(name)
		}
	}
	return 0, false
}

// dependsOn reports whether one of keys is source, or is computed from it.
func (p *Program) dependsOn(keys []string, source string) bool {
	tainted := map[string]bool{source: true}
	isTainted := func(key string) bool { return tainted[strings.TrimPrefix(key, state.Derived)] }
	for _, c := range p.computed {
		c.source.From.Reads(func(key string, _ spec.Origin) { tainted[c.source.Key] = tainted[c.source.Key] || isTainted(key) })
	}
	return slices.ContainsFunc(keys, isTainted)
}
