package studio

import (
	"cmp"
	"maps"
	"slices"

	"github.com/adk/adk/pkg/jsondoc"
)

// remove deletes nodes, their edges and their places in a "require". A guard or a script that
// names one is left for check to report, since dropping it would weaken a gate or a test.
func (e *editor) remove() error {
	doomed, gone := map[*jsondoc.Node]bool{}, map[string]bool{}
	for _, id := range e.Nodes {
		node, err := e.node(id)
		if err != nil {
			return err
		}
		doomed[e.root.Find(node.Path)], gone[id] = true, true
		if !isStage(node) {
			continue
		}
		for _, use := range scopeAt(e.agent, node.Path).uses("stage", node.Name) {
			if use.Node().Parent.Key == "require" {
				doomed[use.Node()] = true
			}
		}
	}
	for _, edge := range e.graph.Edges {
		if edge.Kind != "entry" && (gone[edge.From] || gone[edge.To] || slices.Contains(e.Edges, edge.Path)) {
			doomed[e.root.Find(edge.Path)] = true
		}
	}
	e.patch = removals(doomed)
	return nil
}

// removals goes backwards through the text, so that none moves the target of the next.
func removals(doomed map[*jsondoc.Node]bool) []jsondoc.Op {
	var patch []jsondoc.Op
	for _, node := range slices.SortedFunc(maps.Keys(doomed), func(a, b *jsondoc.Node) int { return cmp.Compare(b.KeyStart(), a.KeyStart()) }) {
		patch = append(patch, jsondoc.Remove(node.Pointer()))
	}
	return patch
}
