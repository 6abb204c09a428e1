package check

import (
	"fmt"
	"slices"

	"github.com/adk/adk/internal/spelling"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// adviceBudget caps the work on one spec's suggestions and fixes, in letters compared or read.
const adviceBudget = 200_000_000

// spend reports whether the budget covers some work.
func (c *checker) spend(work int) bool {
	c.budget -= work
	return c.budget >= 0
}

// nearest returns the candidates that name may be a slip for. searched is false once the
// budget is spent: no fix is offered then, since each rests on what the search finds.
func (c *checker) nearest(name string, candidates []string) (meant []string, searched bool) {
	const leastCost = 16
	size := max(min(len(name), 256), leastCost)
	if !c.spend(size * size * len(candidates)) {
		return nil, false
	}
	meant = spelling.Nearest(name, candidates)
	slices.Sort(meant)
	return meant, true
}

// respell advises replacing the name at a fault with the one known name nearest to it.
func (c *checker) respell(f spec.Fault) func() advice {
	node := f.Node()
	if node == nil || !f.OnKey && node.Kind != jsondoc.String {
		return nil
	}
	name := f.Name()
	return func() advice {
		meant, _ := c.nearest(name, f.Known)
		if len(meant) != 1 {
			return advice{meant: meant}
		}
		return advice{meant, rename(f, name, meant[0], doubtful(name, meant[0]))}
	}
}

// rename returns the fix that puts meant in the place of a fault, unless a member has that name already.
func rename(f spec.Fault, name, meant string, review bool) *Fix {
	description := fmt.Sprintf("change '%s' to '%s'", name, meant)
	if !f.OnKey {
		return newFix(review, description, jsondoc.Replace(f.Pointer(), meant))
	}
	parent := f.Node().Parent
	if parent.Member(meant) != nil {
		return nil
	}
	return newFix(review, description, jsondoc.Move(f.Pointer(), jsondoc.JoinPointer(parent.Pointer(), meant)))
}
