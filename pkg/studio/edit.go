package studio

import (
	"errors"
	"fmt"
	"slices"

	"github.com/adk/adk/pkg/gen"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// graphEdit is a gesture in the editor. What it means for the text is decided here.
type graphEdit struct {
	// Action is add, connect, remove, rename or wrap.
	Action string `json:"action"`
	// Kind is stage or digression for add, and the kind of edge for connect.
	Kind string `json:"kind"`
	// Path is the selection for add, and the name's own place for rename.
	Path string `json:"path"`
	Name string `json:"name"`
	// From, To and Nodes are the ids of the graph's nodes.
	From  string   `json:"from"`
	To    string   `json:"to"`
	Nodes []string `json:"nodes"`
	// Edges are the paths of the graph's edges.
	Edges []string `json:"edges"`
}

// editor works out the patch for one graphEdit.
type editor struct {
	graphEdit
	root  *jsondoc.Node
	agent *spec.Agent
	graph *gen.Graph
	patch []jsondoc.Op
	made  string
}

var actions = map[string]func(*editor) error{
	"add": (*editor).add, "connect": (*editor).connect, "remove": (*editor).remove, "rename": (*editor).rename,
	"wrap": func(e *editor) error { e.patch = spec.Wrap(e.root); return nil },
}

func editGraph(r *request) (any, error) {
	action := actions[r.Edit.Action]
	if action == nil {
		return nil, fmt.Errorf("there is no edit '%s'", r.Edit.Action)
	}
	doc, err := r.document()
	if err != nil {
		return nil, err
	}
	agent, faults := spec.Load(doc)
	if agent == nil {
		return nil, fmt.Errorf("the spec must load first: %w", faults.Err())
	}
	e := &editor{graphEdit: r.Edit, root: doc.Root, agent: agent, graph: gen.Draw(agent)}
	if err := action(e); err != nil {
		return nil, err
	}
	if doc, err = doc.Apply(e.patch); err != nil {
		return nil, err
	}
	return edited{Text: doc.Text, Select: e.made}, nil
}

// append adds to a list, which need not exist yet.
func (e *editor) append(list string, value any) {
	length := 0
	if node := e.root.Find(list); node != nil {
		length = len(node.Children)
	}
	e.patch, e.made = append(e.patch, jsondoc.Append(e.root, list, value)), jsondoc.JoinPointer(list, length)
}

// node finds a node that is written in its own scope, and not spliced or made by a policy.
func (e *editor) node(id string) (gen.Node, error) {
	at := slices.IndexFunc(e.graph.Nodes, func(node gen.Node) bool { return node.ID == id })
	if at < 0 {
		return gen.Node{}, fmt.Errorf("the graph has no '%s'", id)
	}
	node := e.graph.Nodes[at]
	if name := e.root.Find(node.Path).Member("id"); isStage(node) && (name == nil || name.Text != node.Name) {
		return node, fmt.Errorf("'%s' comes from %s, so change it there", node.Name, node.Path)
	}
	return node, nil
}

func isStage(node gen.Node) bool { return node.Kind == "stage" || node.Kind == "step" }

// freshName returns the first of stem_1, stem_2 and so on that no node has.
func (e *editor) freshName(stem string) string {
	taken := map[string]bool{}
	for _, node := range e.graph.Nodes {
		taken[node.Name] = true
	}
	for n := 1; ; n++ {
		if name := fmt.Sprint(stem, "_", n); !taken[name] {
			return name
		}
	}
}

type object = map[string]any

// add puts a stage or a digression in the scope, and the layer, of the selection.
func (e *editor) add() error {
	scope := scopeAt(e.agent, e.Path)
	switch stage := (object{"id": e.freshName("stage")}); {
	case e.Kind == "digression" && scope.Conversation == nil:
		return errors.New("only a conversation has digressions")
	case e.Kind == "digression":
		name := e.freshName("digression")
		e.append(scope.Conversation.Pointer()+"/overlays", struct {
			Name    string   `json:"name"`
			Trigger object   `json:"trigger"`
			Stages  []object `json:"stages"`
		}{name, object{"is_true": "intent:" + name}, []object{stage}})
	case scope.Conversation != nil:
		layer := scope.Conversation.Pointer()
		for _, digression := range scope.Conversation.Overlays {
			if within(e.Path, digression.Pointer()) {
				layer = digression.Pointer()
			}
		}
		e.append(layer+"/stages", stage)
	case scope.Flow != nil:
		e.append(scope.Flow.Pointer()+"/steps", object{"id": e.freshName("step")})
	case len(scope.Skills) > 0:
		return errors.New("the stages of a spec with skills belong to a skill, so select one first")
	default:
		at := scope.Pointer() + "/conversation"
		e.patch, e.made = []jsondoc.Op{jsondoc.Add(at, object{"name": "main", "stages": []object{stage}})}, at+"/stages/0"
	}
	return nil
}

// rename changes a declared name together with every use of it.
func (e *editor) rename() error {
	for _, scope := range scopes(e.agent) {
		declared := scope.declarations()
		at := slices.IndexFunc(declared, func(d spec.Ref) bool { return d.Pointer() == e.Path })
		if at < 0 {
			continue
		}
		old := declared[at]
		if scope.declares(old.Kind, e.Name) {
			return fmt.Errorf("there is already a %s named '%s'", old.Kind, e.Name)
		}
		e.patch = []jsondoc.Op{jsondoc.Replace(e.Path, e.Name)}
		if slices.ContainsFunc(slices.Delete(declared, at, at+1), func(d spec.Ref) bool { return d.Kind == old.Kind && d.Name == old.Name }) {
			return nil // the uses stay with the other of that name
		}
		for _, use := range scope.uses(old.Kind, old.Name) {
			if use.Node().Kind == jsondoc.String {
				e.patch = append(e.patch, jsondoc.Replace(use.Pointer(), e.Name))
			}
		}
		return nil
	}
	return fmt.Errorf("%s declares no name", e.Path)
}
