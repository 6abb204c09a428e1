package studio

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/adk/adk/pkg/gen"
	"github.com/adk/adk/pkg/jsondoc"
)

// connect writes an edge where the format keeps that kind of edge.
func (e *editor) connect() error {
	from, fromErr := e.node(e.From)
	to, toErr := e.node(e.To)
	switch {
	case fromErr != nil || toErr != nil:
		return errors.Join(fromErr, toErr)
	case !isStage(from) || !isStage(to) || from.Parent != to.Parent || from.ID == to.ID:
		return errors.New("an edge joins two stages of one flow or one digression")
	case slices.ContainsFunc(e.graph.Edges, func(edge gen.Edge) bool { return edge.From == e.From && edge.To == e.To && edge.Kind == e.Kind }):
		return fmt.Errorf("'%s' already has that edge to '%s'", from.Name, to.Name)
	case e.Kind == "dependency":
		e.append(to.Path+"/after", from.Name)
	case e.Kind == "transition" && from.Kind == "step":
		e.append(to.Path+"/after", object{"step": from.Name, "when": "always"})
	case e.Kind == "transition":
		e.append(from.Path+"/next", object{"to": to.Name, "when": e.finished(from)})
	case e.Kind == "escalation" && from.Kind == "stage":
		e.escalate(from, to)
	default:
		return fmt.Errorf("a %s has no edge of the kind '%s'", from.Kind, e.Kind)
	}
	return nil
}

// finished is the guard that a new transition starts with. A stage with no other way to finish
// takes its transitions' guards for one, so "always" would let it end before its commit.
func (e *editor) finished(stage gen.Node) any {
	switch done := e.root.Find(stage.Path).Member("done"); {
	case done != nil && done.Kind != jsondoc.Null:
		return json.RawMessage(jsondoc.Compact(done.Value()))
	case stage.Commit != nil:
		return object{"called_ok": stage.Commit.Tool}
	case len(stage.Slots) > 0:
		return object{"captured": stage.Slots}
	}
	return "always"
}

func (e *editor) escalate(from, to gen.Node) {
	repair := from.Path + "/repair"
	e.made = repair + "/escalate_to"
	if node := e.root.Find(repair); node != nil && node.Kind == jsondoc.Object {
		e.patch = []jsondoc.Op{jsondoc.Add(e.made, to.Name)}
	} else {
		e.patch = []jsondoc.Op{jsondoc.Add(repair, object{"escalate_to": to.Name})}
	}
}
