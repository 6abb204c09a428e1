package gen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/spec"
)

// Draw returns the graph of any spec that loads. Of a spec with errors it shows what it can:
// an edge to an unknown stage is left out, and one to a repeated id goes to the first.
func Draw(agent *spec.Agent) *Graph {
	d := drawing{Graph: &Graph{Nodes: []Node{}, Edges: []Edge{}}, ids: newNamer("#")}
	d.agent(agent, Node{})
	for i := range agent.Skills {
		skill := &agent.Skills[i]
		node := Node{
			ID: "skill:" + skill.Name, Kind: kindSkill, Name: skill.Name, Place: Place{Path: skill.Pointer(), Skill: skill.Name},
			Instruction: cmp.Or(skill.Instruction, skill.Description),
		}
		for j := range skill.Tools {
			node.Tools = append(node.Tools, skill.Tools[j].Name)
		}
		d.agent(skill.Agent(), d.add(node))
	}
	d.Mermaid = mermaid(d.Graph)
	return d.Graph
}

type drawing struct {
	*Graph
	ids *namer
}

func (d *drawing) add(node Node) Node {
	if node.Skill != "" && node.Kind != kindSkill {
		node.ID = node.Skill + "/" + node.ID
	}
	node.ID = d.ids.claim(node.ID)
	d.Nodes = append(d.Nodes, node)
	return node
}

// agent draws each layer of the root, for which owner is zero, or of a skill.
func (d *drawing) agent(agent *spec.Agent, owner Node) {
	layers, _ := conversation.Lower(agent)
	for i := range layers {
		l := layerDrawing{drawing: d, Layer: &layers[i], owner: owner, idOf: map[string]string{}, entered: map[string]bool{}}
		if digression := l.Digression; digression != nil {
			l.owner = d.add(Node{
				ID: "digression:" + digression.Name, Kind: kindDigression, Name: digression.Name, Parent: owner.ID,
				Place: Place{digression.Pointer(), owner.Skill, digression.Name},
				Gate:  condition(&digression.Trigger), Resume: digression.Resume,
			})
		}
		l.draw()
	}
}

type layerDrawing struct {
	*drawing
	*conversation.Layer
	owner   Node
	idOf    map[string]string
	entered map[string]bool
}

func (l *layerDrawing) place(at spec.Origin) Place {
	return Place{at.Pointer(), l.owner.Skill, l.owner.Layer}
}

func (l *layerDrawing) draw() {
	nodes := make([]Node, len(l.Flow.Steps))
	for i := range nodes {
		nodes[i] = l.add(l.node(i))
	}
	for _, node := range slices.Backward(nodes) {
		l.idOf[node.Name] = node.ID
	}
	for i, node := range nodes {
		if l.Stages != nil {
			l.stageEdges(&l.Stages[i], node.ID)
			continue
		}
		for _, edge := range l.Flow.Steps[i].After {
			l.connect(l.idOf[edge.Step], node.ID, edge.Origin, guarded(edge.When))
		}
	}
	for _, constraint := range l.Flow.Constraints {
		if pair := constraint.Before; len(pair) == 2 {
			l.connect(l.idOf[pair[0]], l.idOf[pair[1]], constraint.Origin, Edge{Kind: kindDependency, Label: "before"})
		}
	}
	l.entries(nodes)
}

func (l *layerDrawing) node(i int) Node {
	step := &l.Flow.Steps[i]
	node := Node{
		ID: step.ID, Kind: "step", Name: step.ID, Place: l.place(step.Origin), Parent: l.owner.ID,
		Tools: step.Allow, Deny: step.Deny, Terminal: step.Terminal,
	}
	if !step.Terminal {
		node.Done = condition(step.Done)
	}
	if step.Join == "any" {
		node.Join = step.Join
	}
	if l.Stages == nil {
		node.Instruction, node.Gate = step.Posture, condition(step.Gate)
		return node
	}
	stage := &l.Stages[i]
	node.Kind, node.Instruction, node.Verbatim, node.Slots = "stage", stage.Say, stage.Verbatim, conversation.Slots(stage)
	if stage.Commit != nil {
		node.Commit = &Commit{stage.Commit.Tool, condition(&stage.Commit.When)}
	}
	return node
}

func (l *layerDrawing) stageEdges(stage *spec.Stage, id string) {
	for i, earlier := range stage.After {
		l.connect(l.idOf[earlier], id, stage.At("after").Index(i), guarded(nil))
	}
	for i := range stage.Next {
		next := &stage.Next[i]
		l.connect(id, l.idOf[next.To], next.Origin, guarded(&next.When))
	}
	if repair := stage.Repair; repair != nil && repair.EscalateTo != "" {
		l.connect(id, l.idOf[repair.EscalateTo], repair.At("escalate_to"), Edge{Kind: kindEscalation, Label: escalationLabel(repair)})
	}
}

func (l *layerDrawing) entries(nodes []Node) {
	entry, at := Edge{Kind: kindEntry}, l.owner.Path
	if l.Digression != nil {
		entry.Label, entry.When, at = l.owner.Gate.Text, l.owner.Gate.Guard, l.Digression.At("trigger").Pointer()
	}
	for _, node := range nodes {
		if l.owner.ID != "" && !l.entered[node.ID] {
			entry.From, entry.To, entry.Place = l.owner.ID, node.ID, Place{at, node.Skill, node.Layer}
			l.Edges = append(l.Edges, entry)
		}
	}
}

func (l *layerDrawing) connect(from, to string, at spec.Origin, edge Edge) {
	if from != "" && to != "" {
		edge.From, edge.To, edge.Place = from, to, l.place(at)
		l.Edges, l.entered[to] = append(l.Edges, edge), true
	}
}

func guarded(when *spec.Guard) Edge {
	if when == nil {
		return Edge{Kind: kindDependency}
	}
	return Edge{Kind: kindTransition, Label: describe(when), When: spec.Encode(when)}
}

func escalationLabel(repair *spec.Repair) string {
	label := fmt.Sprint("escalates at turn ", repair.EscalateAfter)
	if count := repair.EscalateAfterInterruptions; count != nil {
		label += fmt.Sprint(" or interruption ", *count)
	}
	if count := repair.EscalateAfterToolFailures; count != nil {
		label += fmt.Sprint(" or tool failure ", *count)
	}
	return label
}

func condition(g *spec.Guard) *Condition {
	if g == nil {
		return nil
	}
	return &Condition{spec.Encode(g), describe(g)}
}

// describe is flow.Describe with brackets, without which a reader cannot tell how "and" and "or" nest.
func describe(g *spec.Guard) string {
	var parts []string
	for _, part := range slices.Concat(g.All, g.Any) {
		if len(part.All)+len(part.Any) > 1 {
			parts = append(parts, "("+describe(&part)+")")
		} else {
			parts = append(parts, describe(&part))
		}
	}
	switch g.Kind {
	case "always", "all":
		return cmp.Or(strings.Join(parts, " and "), "always")
	case "any":
		return cmp.Or(strings.Join(parts, " or "), "never")
	case "not":
		return "not (" + describe(g.Not) + ")"
	}
	return flow.Describe(g)
}
