// Package coverage lists the parts of a program that scripts can exercise, and tells which
// of them a machine is exercising. Measuring coverage and filling its gaps share it.
package coverage

import (
	"maps"
	"slices"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/probe"
	"github.com/adk/adk/pkg/spec"
)

// The kinds of target.
const (
	Stage         = "stage"
	Transition    = "transition"
	Digression    = "digression"
	Escalation    = "escalation"
	GateRefusing  = "gate_refusing"
	GateAdmitting = "gate_admitting"
)

// Target is one thing to exercise.
type Target struct {
	spec.Origin
	Kind string
	// Name is that of the stage, digression or tool, or "from -> to".
	Name string
	// Step is the stage itself, the one that a transition opens or the one that escalates.
	Step int

	from    int
	when    *flow.Guard
	layer   int
	onlyWay bool // the step cannot open but by this transition
}

// Map holds a spec's targets, which are named by their index. It serves the machines of any program compiled from that spec.
type Map struct {
	Targets []Target

	byLayer [][]int
	byTool  map[string][]int
	plan    *conversation.Plan
}

// New lists a plan's targets.
func New(plan *conversation.Plan) *Map {
	c := &Map{plan: plan, byLayer: make([][]int, len(plan.Layers)), byTool: map[string][]int{}}
	for _, layer := range plan.Layers {
		if d := layer.Digression; d != nil {
			c.add(layer, Target{Origin: d.Origin, Kind: Digression, Name: d.Name})
		}
		for i, step := range layer.Graph.Steps {
			c.add(layer, Target{Origin: step.Origin, Kind: Stage, Name: step.ID, Step: i})
			c.addTransitions(layer, i)
			if policy := plan.Repairs; layer == plan.Main() && policy[i].Policy != nil {
				c.add(layer, Target{Origin: policy[i].Policy.Origin, Kind: Escalation, Name: step.ID, Step: i})
			}
		}
		c.addGates(layer)
	}
	return c
}

func (c *Map) add(layer *conversation.Compiled, target Target) {
	target.layer = slices.Index(c.plan.Layers, layer)
	if target.Kind == GateRefusing || target.Kind == GateAdmitting {
		c.byTool[target.Name] = append(c.byTool[target.Name], len(c.Targets))
	} else {
		c.byLayer[target.layer] = append(c.byLayer[target.layer], len(c.Targets))
	}
	c.Targets = append(c.Targets, target)
}

// addTransitions adds the ways into a step, other than by escalation.
func (c *Map) addTransitions(layer *conversation.Compiled, to int) {
	step := &layer.Graph.Steps[to]
	for i, edge := range step.Edges {
		at, when := step.After[i].Origin, edge.When
		onlyWay := step.Join != "any" || len(step.Edges) == 1
		if layer.Stages != nil {
			source := &layer.Stages[edge.From]
			if source.Repair != nil && at == source.Repair.At("escalate_to") {
				continue
			}
			if j := slices.IndexFunc(source.Next, func(next spec.Next) bool { return next.At("to") == at }); j >= 0 {
				at = source.Next[j].Origin
				if when == nil { // lowering has joined the guards of all that lead here into the step's gate
					when, onlyWay = findGuard(step.Gate, source.Next[j].When.Origin), len(step.Edges)-len(layer.Stages[to].After) == 1
				}
			}
		}
		name := layer.Graph.Steps[edge.From].ID + " -> " + step.ID
		c.add(layer, Target{Origin: at, Kind: Transition, Name: name, Step: to, from: edge.From, when: when, onlyWay: onlyWay})
	}
}

// findGuard returns the part of a gate that was lowered from the text at origin, or else the whole.
func findGuard(gate *flow.Guard, origin spec.Origin) *flow.Guard {
	for i := range gate.Parts {
		if gate.Op == flow.Any && gate.Parts[i].Source.Origin == origin {
			return &gate.Parts[i]
		}
	}
	return gate
}

func (c *Map) addGates(layer *conversation.Compiled) {
	for _, tool := range slices.Sorted(maps.Keys(layer.Graph.Rules)) {
		for _, gate := range layer.Graph.Rules[tool].Gates {
			for _, kind := range []string{GateRefusing, GateAdmitting} {
				c.add(layer, Target{Origin: gate.Source.Origin, Kind: kind, Name: c.plan.Symbols.ToolNames[tool]})
			}
		}
	}
}

// Standing calls seen for each target, other than gates, that m has reached in the layer that drives it.
func (c *Map) Standing(m probe.Running, seen func(target int)) {
	stack, cells := m.Stack(), m.Cells()
	if stack.EndedBy != nil {
		return
	}
	driving := stack.Driving()
	reached := func(step int) bool { return driving.Done[step] || driving.IsActive(step, cells) }
	for _, i := range c.byLayer[drivingLayer(stack)] {
		t, exercised := &c.Targets[i], true
		switch t.Kind {
		case Stage:
			exercised = reached(t.Step)
		case Transition:
			exercised = driving.Done[t.from] && reached(t.Step) && (t.onlyWay || t.when.Holds(cells, &driving.Marking))
		case Escalation:
			repair := &c.plan.Repairs[t.Step]
			exercised = cells.Get(repair.Escalate).IsTrue() && (repair.Policy.EscalateTo == "" || driving.Done[t.Step])
		}
		if exercised {
			seen(i)
		}
	}
}

func drivingLayer(stack *conversation.Stack) int {
	return slices.Index(stack.Plan.Layers, stack.Driving().Layer)
}

// Asked calls seen for the gate that refuses a tool now, or else for those that let it through.
func (c *Map) Asked(m probe.Running, tool string, seen func(target int)) {
	gates, stack := c.byTool[tool], m.Stack()
	if gates == nil {
		return
	}
	verdict, driving := m.Judge(tool, stack.Active(m.Cells()), false), drivingLayer(stack)
	ownGate := slices.ContainsFunc(gates, func(i int) bool { return c.Targets[i].layer == driving })
	for _, i := range gates {
		t := &c.Targets[i]
		if t.Kind == GateRefusing && verdict.Cause == flow.GateShut && verdict.Gate.Source.Origin == t.Origin ||
			t.Kind == GateAdmitting && verdict.Cause == flow.Admitted && (t.layer == driving || !ownGate) {
			seen(i)
		}
	}
}
