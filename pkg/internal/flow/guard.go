package flow

import (
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// Op is the kind of a compiled guard.
type Op uint8

// The kinds of guard. "always" compiles to an empty All, and "is_set" to Captured.
const (
	All Op = iota
	Any
	Not
	IsTrue
	Eq
	Captured
	CalledOK
	Done
)

// Guard is a spec.Guard with its names resolved.
type Guard struct {
	Source *spec.Guard
	Op     Op
	Parts  []Guard
	Keys   []state.Key
	Tool   Tool
	Step   int // NoStep if the flow has none of that name
}

// NoStep stands for a step that does not exist, and so is never done.
const NoStep = -1

// Holds evaluates g. A nil guard holds, and a nil marking is an empty one.
func (g *Guard) Holds(s *state.State, m *Marking) bool {
	if g == nil {
		return true
	}
	switch g.Op {
	case All, Any:
		for i := range g.Parts {
			if g.Parts[i].Holds(s, m) == (g.Op == Any) {
				return g.Op == Any
			}
		}
		return g.Op == All
	case Not:
		return !g.Parts[0].Holds(s, m)
	case IsTrue:
		return s.Read(g.Keys[0], false).IsTrue()
	case Eq:
		cell := s.Read(g.Keys[0], false)
		return cell.Present() && jsondoc.Equal(cell.Value(), g.Source.Eq.Value)
	case Captured:
		for _, key := range g.Keys {
			if !s.Read(key, true).Present() {
				return false
			}
		}
		return true
	case CalledOK:
		return m != nil && m.Succeeded[g.Tool]
	default:
		return m != nil && g.Step != NoStep && m.Done[g.Step]
	}
}

// Atoms calls visit for each guard in g that has no parts. A nil guard has none.
func (g *Guard) Atoms(visit func(atom *Guard)) {
	switch {
	case g == nil:
	case g.Op > Not:
		visit(g)
	default:
		for i := range g.Parts {
			g.Parts[i].Atoms(visit)
		}
	}
}

// CompileGuard resolves source against the steps of f, which may be nil for a guard
// on state alone. A nil source gives nil.
func (y *Symbols) CompileGuard(source *spec.Guard, f *Flow) *Guard {
	if source == nil {
		return nil
	}
	g := y.guard(source, f)
	return &g
}

func (y *Symbols) guard(source *spec.Guard, f *Flow) Guard {
	g := Guard{Source: source}
	switch source.Kind {
	case "all":
		g.Parts = y.guards(source.All, f)
	case "any":
		g.Op, g.Parts = Any, y.guards(source.Any, f)
	case "not":
		g.Op, g.Parts = Not, []Guard{y.guard(source.Not, f)}
	case "is_true":
		g.Op, g.Keys = IsTrue, y.InternKeys(source.IsTrue)
	case "eq":
		g.Op, g.Keys = Eq, y.InternKeys(source.Eq.Key)
	case "is_set":
		g.Op, g.Keys = Captured, y.InternKeys(source.IsSet)
	case "captured":
		g.Op, g.Keys = Captured, y.InternKeys(source.Captured...)
	case "called_ok":
		g.Op, g.Tool = CalledOK, y.InternTool(source.CalledOK)
	case "done":
		g.Op, g.Step = Done, f.Find(source.Done)
	case "always":
	default:
		g.Op = Any // a guard built in code with no kind must not open anything
	}
	return g
}

func (y *Symbols) guards(sources []spec.Guard, f *Flow) []Guard {
	parts := make([]Guard, len(sources))
	for i := range sources {
		parts[i] = y.guard(&sources[i], f)
	}
	return parts
}
