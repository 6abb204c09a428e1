package flow

import (
	"fmt"
	"strings"

	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// Describe says what a guard demands, for the model and for people.
func Describe(g *spec.Guard) string {
	switch g.Kind {
	case "is_true":
		return "'" + g.IsTrue + "' must be true"
	case "is_set":
		return "'" + g.IsSet + "' must be known"
	case "eq":
		return fmt.Sprintf("'%s' must be %s", g.Eq.Key, jsondoc.Compact(g.Eq.Value))
	case "captured":
		return "these must be known: " + strings.Join(g.Captured, ", ")
	case "called_ok":
		return "'" + g.CalledOK + "' must have run successfully"
	case "done":
		return "step '" + g.Done + "' must be complete"
	case "all":
		return describeEach(g.All, " and ")
	case "any":
		return describeEach(g.Any, " or ")
	case "not":
		return "it must not be the case that " + Describe(g.Not)
	}
	return "nothing"
}

func describeEach(guards []spec.Guard, separator string) string {
	parts := make([]string, len(guards))
	for i := range guards {
		parts[i] = Describe(&guards[i])
	}
	return strings.Join(parts, separator)
}

// Unmet names the atoms that keep g from holding, each with what was found.
// Unlike Describe it shows values from state, so it is not for the model or a journal.
func (g *Guard) Unmet(s *state.State, m *Marking) string { return g.unmet(true, s, m) }

// unmet explains why g does not evaluate to want.
func (g *Guard) unmet(want bool, s *state.State, m *Marking) string {
	switch g.Op {
	case Not:
		return g.Parts[0].unmet(!want, s, m)
	case All, Any:
		var reasons []string
		for i := range g.Parts {
			if g.Parts[i].Holds(s, m) != want {
				reasons = append(reasons, g.Parts[i].unmet(want, s, m))
			}
		}
		switch {
		case reasons == nil:
			return "a guard that can never hold"
		case len(reasons) == 1 || (g.Op == All) == want:
			return strings.Join(reasons, " and ")
		}
		return "either " + strings.Join(reasons, " or ")
	case Captured:
		var names []string
		for _, key := range g.Keys {
			if s.Lookup(key).Present() != want {
				names = append(names, s.Keys().Name(key))
			}
		}
		return negate("'"+strings.Join(names, "', '")+"' must be known", want)
	case IsTrue, Eq:
		if want {
			return fmt.Sprintf("%s (found %s)", Describe(g.Source), Show(s.Lookup(g.Keys[0])))
		}
	}
	return negate(Describe(g.Source), want)
}

func negate(demand string, want bool) string {
	if want {
		return demand
	}
	return strings.Replace(demand, "' must ", "' must not ", 1)
}

// Show prints a cell in a message.
func Show(cell state.Cell) string {
	if !cell.Present() {
		return "<absent>"
	}
	return jsondoc.Compact(cell.Value())
}
