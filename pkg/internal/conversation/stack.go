package conversation

import (
	"slices"

	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/state"
)

// Stack is the progress of one call through a Plan.
type Stack struct {
	Plan *Plan
	// Open is the main flow, then the open digressions, outermost first. The last one drives.
	Open []Open
	// EndedBy is the digression that terminated the conversation, if one has.
	EndedBy *Compiled
	// Remembered is the value of each of Plan.Watched at the last turn.
	Remembered []state.Cell
	// Counters is indexed by main step, and nil unless some stage has a repair policy.
	Counters []Counters
}

// Open is a layer with its marking.
type Open struct {
	Layer *Compiled
	flow.Marking
}

// NewStack returns a stack in which nothing has latched.
func (p *Plan) NewStack() Stack {
	k := Stack{Plan: p, Remembered: make([]state.Cell, len(p.Watched))}
	if p.countsRepair {
		k.Counters = make([]Counters, len(p.Repairs))
	}
	k.Push(p.Main())
	return k
}

// Push opens a layer with an empty marking.
func (k *Stack) Push(layer *Compiled) {
	k.Open = append(k.Open, Open{layer, flow.NewMarking(layer.Graph, k.Plan.Symbols)})
}

// Clone returns an independent copy.
func (k *Stack) Clone() Stack {
	clone := *k
	clone.Open, clone.Remembered, clone.Counters = slices.Clone(k.Open), slices.Clone(k.Remembered), slices.Clone(k.Counters)
	for i := range clone.Open {
		clone.Open[i].Marking = k.Open[i].Clone()
	}
	return clone
}

// CopyFrom makes k a clone of another stack of the same plan, reusing its memory.
func (k *Stack) CopyFrom(other *Stack) {
	k.EndedBy = other.EndedBy
	copy(k.Remembered, other.Remembered)
	copy(k.Counters, other.Counters)
	k.Open = slices.Grow(k.Open[:0], len(other.Open))[:len(other.Open)]
	for i := range k.Open {
		k.Open[i].Layer = other.Open[i].Layer
		k.Open[i].CopyFrom(&other.Open[i].Marking)
	}
}

// Driving is the layer that decides what happens next.
func (k *Stack) Driving() *Open { return &k.Open[len(k.Open)-1] }

// IsOpen reports whether a layer is on the stack.
func (k *Stack) IsOpen(layer *Compiled) bool { return k.markingOf(layer) != nil }

// Closing reports whether a digression is complete, and waits for the next turn to be popped.
func (k *Stack) Closing() bool { return len(k.Open) > 1 && k.Driving().Complete() }

// Complete reports whether the conversation has met its requirements, or was terminated.
func (k *Stack) Complete() bool { return k.EndedBy != nil || len(k.Open) == 1 && k.Open[0].Complete() }

// Active returns the driving layer's active steps.
func (k *Stack) Active(s *state.State) []int {
	if k.EndedBy != nil {
		return nil
	}
	return k.Driving().Active(s)
}

// Turn ends a turn. One that is not counted brings no stage nearer to escalation.
func (k *Stack) Turn(counted bool, s *state.State) {
	defer k.publish(s)
	if k.EndedBy != nil {
		return
	}
	k.detectCorrections(s)
	if k.Closing() {
		if k.pop(s); k.EndedBy != nil {
			return
		}
	}
	if layer := k.triggered(s); layer != nil {
		k.Push(layer)
	}
	k.resetPass(s)
	if len(k.Open) == 1 {
		k.lowerCorrectionFlags(s)
		k.countTurn(counted, s)
	}
	k.Driving().Latch(s)
}

func (k *Stack) triggered(s *state.State) *Compiled {
	for _, layer := range k.Plan.Layers[1:] {
		if layer.Trigger.Holds(s, &k.Open[0].Marking) && !k.IsOpen(layer) {
			return layer
		}
	}
	return nil
}

func (k *Stack) pop(s *state.State) {
	closed := k.Driving().Layer
	remain := len(k.Open) - 1
	if closed.Digression.Resume == "terminate" {
		k.EndedBy, remain = closed, 1
	}
	for len(k.Open) > remain {
		k.spend(k.Driving(), s)
		k.Open = k.Open[:len(k.Open)-1]
	}
	if closed.Digression.Resume != "restart" {
		return
	}
	k.spend(k.Driving(), s)
	k.Driving().Restart()
	for step := range k.Plan.Repairs {
		if len(k.Open) == 1 && k.Plan.Repairs[step].Policy != nil {
			k.clearRepair(step, s)
		}
	}
}

func (k *Stack) resetPass(s *state.State) {
	for _, step := range k.Driving().ResetPass(s) {
		if len(k.Open) == 1 {
			k.clearRepair(step, s)
		}
	}
}

// Latch completes whatever the driving layer's guards allow, without ending a turn.
func (k *Stack) Latch(s *state.State) {
	if k.EndedBy == nil {
		k.resetPass(s)
		k.Driving().Latch(s)
		k.publish(s)
	}
}

// ToolSucceeded records a success in the driving layer and in every open layer that commits the tool.
func (k *Stack) ToolSucceeded(tool flow.Tool, s *state.State) {
	if k.EndedBy != nil {
		return
	}
	recorded := false
	for i := range k.Open {
		commits := k.Open[i].Layer.Commits(tool)
		if commits || i == len(k.Open)-1 && tool != flow.NoTool {
			k.Open[i].Succeeded[tool] = true
		}
		recorded = recorded || commits
	}
	k.Latch(s)
	if !recorded {
		// Its digression is not open, so would start afresh and find the yes unused.
		k.spendYes(k.Driving().Layer, tool, s)
	}
}
