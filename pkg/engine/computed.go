package engine

import (
	"strings"

	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

type computed struct {
	source *spec.Computed
	key    state.Key
	expr   state.Expr
}

// compileComputed orders the computed values so that each follows those that it reads.
func (p *Program) compileComputed() (faults spec.Faults) {
	sources := p.agent.Computed
	index := make(map[string]int, len(sources))
	for i := range sources {
		if _, repeated := index[sources[i].Key]; repeated {
			faults = append(faults, sources[i].At("key").Fault("duplicate_computed", "'%s' is already computed", sources[i].Key))
			continue
		}
		index[sources[i].Key] = i
	}
	reads := make([][]int, len(sources))
	for i := range sources {
		sources[i].From.Reads(func(key string, at spec.Origin) {
			name := strings.TrimPrefix(key, state.Derived)
			if name == sources[i].Key {
				faults = append(faults, at.Fault("computed_reads_itself", "the computed value '%s' reads itself", name))
			} else if other, isComputed := index[name]; isComputed {
				reads[i] = append(reads[i], other)
			}
		})
	}
	order, cycle := flow.Sort(reads)
	if cycle != nil {
		var names []string
		for _, i := range append(cycle, cycle[0]) {
			names = append(names, sources[i].Key)
		}
		faults = append(faults, sources[cycle[0]].At("from").Fault("computed_cycle",
			"these computed values depend on each other: %s", strings.Join(names, " -> ")))
	}
	keys := &p.symbols.Keys
	for _, i := range order {
		p.computed = append(p.computed, computed{&sources[i], keys.Intern(state.Derived + sources[i].Key), state.CompileExpr(&sources[i].From, keys)})
	}
	return faults
}

// recompute removes a value whose expression has none, so that no gate reads a stale one.
func (m *Machine) recompute() (withinLimit bool) {
	evaluator := state.Evaluator{State: &m.state}
	for i := range m.program.computed {
		c := &m.program.computed[i]
		m.state.Put(c.key, evaluator.Eval(&c.expr))
	}
	return !evaluator.Exhausted()
}
