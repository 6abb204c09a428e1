package prove

import (
	"cmp"
	"slices"
)

// A graph answers questions about where a search's states lead.
type graph struct {
	nodes []*node
	// The nodes that lead to node i are sources[starts[i]:starts[i+1]].
	starts, sources []int32
}

func newGraph(nodes []*node) *graph {
	g := &graph{nodes: nodes, starts: make([]int32, len(nodes)+1)}
	for _, n := range nodes {
		for _, next := range n.next {
			g.starts[next]++
		}
	}
	for i := range nodes {
		g.starts[i+1] += g.starts[i]
	}
	g.sources = make([]int32, g.starts[len(nodes)])
	for id, n := range nodes {
		for _, next := range n.next {
			g.starts[next]--
			g.sources[g.starts[next]] = int32(id)
		}
	}
	return g
}

// markSources marks a node and all that lead to it, and returns those that were not yet marked.
func (g *graph) markSources(id int32, marked []bool) []int32 {
	if marked[id] {
		return nil
	}
	marked[id] = true
	found := []int32{id}
	for i := 0; i < len(found); i++ {
		for _, source := range g.sources[g.starts[found[i]]:g.starts[found[i]+1]] {
			if !marked[source] {
				marked[source], found = true, append(found, source)
			}
		}
	}
	return found
}

// stuck returns the states in which a layer drives, can never finish, and keeps the call if nobody acts.
// A state that the budget left unexplored is given the benefit of the doubt.
func (g *graph) stuck(layer int32) (ids []int32) {
	hopeful := make([]bool, len(g.nodes))
	for id, n := range g.nodes {
		if !n.expanded || n.isPast(layer) {
			g.markSources(int32(id), hopeful)
		}
	}
	kept := map[int32]bool{}
	for id, n := range g.nodes {
		if !hopeful[id] && n.isDrivenBy(layer) && g.keeps(layer, int32(id), kept) {
			ids = append(ids, int32(id))
		}
	}
	return ids
}

// keeps reports whether idling from a state comes back to a layer for ever. known holds earlier answers.
func (g *graph) keeps(layer, id int32, known map[int32]bool) bool {
	var path []int32
	walked := map[int32]int{}
	answer, settled := known[id]
	for !settled {
		if first, again := walked[id]; again {
			answer = slices.ContainsFunc(path[first:], func(id int32) bool { return g.nodes[id].isDrivenBy(layer) })
			break
		}
		walked[id], path, id = len(path), append(path, id), g.nodes[id].idle
		answer, settled = known[id]
	}
	for _, id := range path {
		known[id] = answer
	}
	return answer
}

// stalled returns, cheapest first, those stuck states that lead to none with more steps done.
// They show where a call stops, rather than where it was doomed.
func (g *graph) stalled(stuck []int32) (ids []int32) {
	stuck = slices.Clone(stuck)
	slices.SortStableFunc(stuck, func(a, b int32) int { return cmp.Compare(g.nodes[b].progress, g.nodes[a].progress) })
	marked, furthest := make([]bool, len(g.nodes)), make([]int32, len(g.nodes))
	for _, id := range stuck {
		for _, source := range g.markSources(id, marked) {
			furthest[source] = g.nodes[id].progress
		}
		if furthest[id] == g.nodes[id].progress {
			ids = append(ids, id)
		}
	}
	slices.SortStableFunc(ids, func(a, b int32) int { return cmp.Compare(g.nodes[a].cost, g.nodes[b].cost) })
	return ids
}
