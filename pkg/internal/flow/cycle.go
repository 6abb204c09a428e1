package flow

import (
	"slices"
	"strings"

	"github.com/adk/adk/pkg/spec"
)

// precedence says that one step waits for another, because of the text at cause.
type precedence struct {
	first, second int
	cause         spec.Origin
}

func (c *Compiler) precedes(first, second int, cause spec.Origin) {
	c.order = append(c.order, precedence{first, second, cause})
	c.affects(first, second)
}

// findCycle reports one cycle, at a link that points backward in the text.
func (c *Compiler) findCycle() {
	if !slices.ContainsFunc(c.order, func(p precedence) bool { return p.first >= p.second }) {
		return
	}
	waitsFor := make([][]int, len(c.ids))
	for _, p := range c.order {
		waitsFor[p.second] = append(waitsFor[p.second], p.first)
	}
	_, cycle := Sort(waitsFor)
	if cycle == nil {
		return
	}
	last := cycle[len(cycle)-1]
	link := slices.IndexFunc(c.order, func(p precedence) bool { return p.first == last && p.second == cycle[0] })
	c.fail(c.order[link].cause.Fault(RuleCycle, "these wait for each other, so none can start: %s",
		strings.Join(c.Flow.IDs(append(cycle, cycle[0])), " -> ")))
}

// Sort orders the nodes of a graph so that each follows those that it waits for. If some
// cannot be ordered, it also returns one cycle among them, starting at its lowest node.
func Sort(waitsFor [][]int) (sorted, cycle []int) {
	waiting := make([]int, len(waitsFor))
	followers := make([][]int, len(waitsFor))
	for node, sources := range waitsFor {
		for _, source := range sources {
			followers[source] = append(followers[source], node)
		}
		if waiting[node] = len(sources); len(sources) == 0 {
			sorted = append(sorted, node)
		}
	}
	for i := 0; i < len(sorted); i++ {
		for _, node := range followers[sorted[i]] {
			if waiting[node]--; waiting[node] == 0 {
				sorted = append(sorted, node)
			}
		}
	}
	node := slices.IndexFunc(waiting, func(count int) bool { return count > 0 })
	if node < 0 {
		return sorted, nil
	}
	// Each node left waits for another that is left, so walking back must repeat one.
	visited := make([]bool, len(waitsFor))
	for !visited[node] {
		visited[node], cycle = true, append(cycle, node)
		node = waitsFor[node][slices.IndexFunc(waitsFor[node], func(source int) bool { return waiting[source] > 0 })]
	}
	cycle = cycle[slices.Index(cycle, node):]
	slices.Reverse(cycle)
	lowest := slices.Index(cycle, slices.Min(cycle))
	return sorted, slices.Concat(cycle[lowest:], cycle[:lowest])
}
