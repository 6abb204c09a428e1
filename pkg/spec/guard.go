package spec

// Guard is a condition on state and on what has happened in a flow.
type Guard struct {
	Variant  `unsupported:"decided"`
	_        unit      `spec:"always" doc:"Always holds."`
	IsTrue   string    `spec:"is_true" ref:"key" doc:"This state key is exactly true."`
	IsSet    string    `spec:"is_set" ref:"key" doc:"This state key has a value, even null or false."`
	Eq       *Equality `spec:"eq" doc:"A state key equals a value: [key, value]."`
	Captured []string  `spec:"captured" ref:"key" doc:"All of these state keys have values."`
	CalledOK string    `spec:"called_ok" ref:"tool" doc:"This tool has succeeded."`
	Done     string    `spec:"done" ref:"stage" doc:"This step or stage is done."`
	All      []Guard   `spec:"all" doc:"All of these hold."`
	Any      []Guard   `spec:"any" doc:"At least one of these holds."`
	Not      *Guard    `spec:"not" doc:"This does not hold."`
}

// Equality is the operand of an "eq" guard.
type Equality struct {
	Origin `form:"tuple"`
	Key    string `spec:"key,required" ref:"key" doc:"The state key."`
	Value  any    `spec:"value,required" doc:"The value that it must have."`
}

// Atoms calls visit for each guard in g other than all, any and not, depth first.
// negated says whether it stands under any not. A nil guard has no atoms.
func (g *Guard) Atoms(visit func(atom *Guard, negated bool)) { g.atoms(false, visit) }

func (g *Guard) atoms(negated bool, visit func(*Guard, bool)) {
	if g == nil {
		return
	}
	switch g.Kind {
	case "not":
		g.Not.atoms(true, visit)
	case "all":
		for i := range g.All {
			g.All[i].atoms(negated, visit)
		}
	case "any":
		for i := range g.Any {
			g.Any[i].atoms(negated, visit)
		}
	default:
		visit(g, negated)
	}
}

// Reads calls visit for each state key that g names, with its atom and the place of the name.
func (g *Guard) Reads(visit func(key string, atom *Guard, at Origin)) {
	g.Atoms(func(atom *Guard, _ bool) {
		switch atom.Kind {
		case "is_true":
			visit(atom.IsTrue, atom, atom.At("is_true"))
		case "is_set":
			visit(atom.IsSet, atom, atom.At("is_set"))
		case "eq":
			visit(atom.Eq.Key, atom, atom.At("eq").Index(0))
		case "captured":
			for i, key := range atom.Captured {
				visit(key, atom, atom.At("captured").Index(i))
			}
		}
	})
}
