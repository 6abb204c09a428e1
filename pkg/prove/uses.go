package prove

import (
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// A use is what a spec can tell apart among the values of one key.
type use struct {
	// constants are compared with it for equality, and cuts for order.
	constants []any
	cuts      []float64
	// presence is set if having no value differs from having an unremarkable one.
	presence bool
	// exact is set if an expression or a watcher reads it, so that no two values are alike.
	exact bool
	// reactive is set if a write has an effect at once, through a watcher.
	reactive bool
	// sampledBy names a computed value that does more with it than compare it with constants.
	sampledBy string
}

// merge adds other to u, and reports whether u grew.
func (u *use) merge(other use) (grew bool) {
	for _, constant := range other.constants {
		if u.find(constant) < 0 {
			u.constants, grew = append(u.constants, constant), true
		}
	}
	for _, cut := range other.cuts {
		if !slices.Contains(u.cuts, cut) {
			u.cuts, grew = append(u.cuts, cut), true
		}
	}
	if u.sampledBy == "" && other.sampledBy != "" {
		u.sampledBy, grew = other.sampledBy, true
	}
	grew = grew || other.presence && !u.presence || other.exact && !u.exact || other.reactive && !u.reactive
	u.presence, u.exact, u.reactive = u.presence || other.presence, u.exact || other.exact, u.reactive || other.reactive
	return grew
}

// find returns the index of a value among the constants, or -1.
func (u *use) find(value any) int {
	return slices.IndexFunc(u.constants, func(constant any) bool { return jsondoc.Equal(constant, value) })
}

// uses follows guards back to every key that can affect them, through computed values,
// watchers and patterns. What it never reaches is left out of the search.
type uses struct {
	keys     map[string]*use
	called   map[string]bool // tools that a called_ok reads
	negated  map[string]bool // keys that a guard reads under a not
	patterns map[int]bool
	// marking is set if some guard reads which steps are done or which tools have succeeded.
	marking bool

	agent    *spec.Agent
	computed map[string]*spec.Computed
	// reactions holds, by key, what to follow once that key is used.
	reactions map[string][]func()
}

func newUses(agent *spec.Agent) *uses {
	u := &uses{
		keys: map[string]*use{}, called: map[string]bool{}, negated: map[string]bool{}, patterns: map[int]bool{},
		agent: agent, computed: map[string]*spec.Computed{}, reactions: map[string][]func(){},
	}
	for i := range agent.Computed {
		u.computed[agent.Computed[i].Key] = &agent.Computed[i]
	}
	for i := range agent.Watch {
		watch := &agent.Watch[i]
		u.onUse(append([]spec.Effect{{Set: watch.Set}}, watch.Effects...), func() { u.watcher(watch) })
	}
	for i := range agent.Patterns {
		u.onUse(agent.Patterns[i].Effects, func() {
			u.patterns[i] = true
			u.guard(&agent.Patterns[i].When)
		})
	}
	u.onUse([]spec.Effect{{Set: map[string]any{state.PhaseEscalation: nil, state.PhaseUnfulfilled: nil}}}, u.needs)
	for _, phase := range agent.Phases {
		for i := range phase.Transitions {
			u.guard(&phase.Transitions[i].When)
		}
	}
	return u
}

func (u *uses) onUse(effects []spec.Effect, follow func()) {
	for _, effect := range effects {
		for key := range effect.Set {
			u.reactions[key] = append(u.reactions[key], follow)
		}
	}
}

func (u *uses) needs() {
	for _, phase := range u.agent.Phases {
		for _, key := range phase.Needs {
			u.read(key, use{presence: true, reactive: true})
		}
	}
}

func (u *uses) guard(g *spec.Guard) {
	g.Reads(func(key string, atom *spec.Guard, _ spec.Origin) {
		switch atom.Kind {
		case "is_true":
			u.read(key, use{constants: []any{true}})
		case "eq":
			u.read(key, use{constants: []any{atom.Eq.Value}})
		default:
			u.read(key, use{presence: true})
		}
	})
	g.Atoms(func(atom *spec.Guard, negated bool) {
		if negated {
			atom.Reads(func(key string, _ *spec.Guard, _ spec.Origin) { u.negated[key] = true })
		}
		if atom.Kind == "called_ok" {
			u.called[atom.CalledOK] = true
		}
		u.marking = u.marking || atom.Kind == "called_ok" || atom.Kind == "done"
	})
}

func (u *uses) watcher(watch *spec.Watch) {
	need := use{presence: true, exact: true, reactive: true}
	switch c := &watch.Condition; c.Kind {
	case "changed_to":
		need.constants = []any{c.ChangedTo}
	case "became_true", "became_false":
		need.constants = []any{true}
	case "crossed_above", "crossed_below":
		need.cuts = []float64{c.CrossedAbove + c.CrossedBelow} // one of them is zero
	}
	u.read(watch.Key, need)
}

func (u *uses) read(key string, need use) {
	computed := u.computed[strings.TrimPrefix(key, state.Derived)]
	need.presence = need.presence || computed != nil // a key's own value hides the computed one
	known := u.keys[key]
	isNew := known == nil
	if isNew {
		known = &use{}
		u.keys[key] = known
	}
	if grew := known.merge(need); (grew || isNew) && computed != nil {
		u.expr(&computed.From, *known, computed.Key)
	}
	if isNew {
		for _, follow := range u.reactions[key] {
			follow()
		}
	}
}

// expr passes on to the keys in e what is asked of its value.
func (u *uses) expr(e *spec.Expr, need use, owner string) {
	inner, operands := use{presence: true, exact: true, reactive: need.reactive}, e.Operands()
	switch e.Kind {
	case "key", "coalesce":
		inner.merge(need)
	case "if":
		u.expr(&operands[1], need, owner)
		u.expr(&operands[2], need, owner)
		inner.constants, operands = []any{true}, operands[:1]
	case "all", "any", "not", "count_true":
		inner.constants = []any{true}
	case "eq", "gt", "gte", "lt", "lte":
		if !inner.compareWith(operands) {
			inner.merge(use{cuts: []float64{0}, sampledBy: owner})
		}
	default:
		inner.compareWith(operands)
		inner.merge(use{constants: need.constants, cuts: append([]float64{0}, need.cuts...), sampledBy: owner})
	}
	if e.Kind == "key" {
		u.read(e.Key, inner)
	}
	for _, key := range e.CountTrue {
		u.read(key, inner)
	}
	for i := range operands {
		u.expr(&operands[i], inner, owner)
	}
}

// compareWith adds the constants among operands, and reports whether there are any.
func (u *use) compareWith(operands []spec.Expr) (found bool) {
	for i := range operands {
		if operands[i].Kind != "const" {
			continue
		}
		found = true
		u.merge(use{constants: []any{operands[i].Const}})
		if cut, isNumber := state.Float(operands[i].Const); isNumber {
			u.merge(use{cuts: []float64{cut}})
		}
	}
	return found
}

// inputs returns a key and, if it is computed, all the keys that it is computed from.
func (u *uses) inputs(key string) []string {
	found := []string{key}
	for i := 0; i < len(found); i++ {
		if computed := u.computed[strings.TrimPrefix(found[i], state.Derived)]; computed != nil {
			computed.From.Reads(func(input string, _ spec.Origin) {
				if !slices.Contains(found, input) {
					found = append(found, input)
				}
			})
		}
	}
	return found
}
