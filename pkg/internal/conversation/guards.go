package conversation

import (
	"cmp"

	"github.com/adk/adk/pkg/spec"
)

// These build the guards that lowering adds. Throughout, nil means no guard.

func variant(kind string, at spec.Origin) spec.Variant { return spec.Variant{Origin: at, Kind: kind} }

func isTrue(key string, at spec.Origin) spec.Guard {
	return spec.Guard{Variant: variant("is_true", at), IsTrue: key}
}

func not(g *spec.Guard) *spec.Guard {
	if g == nil {
		return nil
	}
	return &spec.Guard{Variant: variant("not", g.Origin), Not: g}
}

func anyOf(guards []spec.Guard) *spec.Guard {
	for i := range guards {
		if len(guards) == 1 || guards[i].Kind == "always" {
			return &guards[i]
		}
	}
	if len(guards) == 0 {
		return nil
	}
	return &spec.Guard{Variant: variant("any", guards[0].Origin), Any: guards}
}

func eitherOf(a, b *spec.Guard) *spec.Guard {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return &spec.Guard{Variant: variant("any", a.Origin), Any: []spec.Guard{*a, *b}}
}

func allOf(a, b *spec.Guard) *spec.Guard {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return &spec.Guard{Variant: variant("all", a.Origin), All: []spec.Guard{*a, *b}}
}
