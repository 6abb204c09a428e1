package prove

import (
	"slices"
	"unique"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/flow"
)

// isEnding is true of a terminal step, unless it only passes on to others.
func isEnding(step *flow.Step) bool { return step.Terminal && len(step.Successors) == 0 }

func firstEnding(main *conversation.Open) int {
	for step, done := range main.Done {
		if done && isEnding(&main.Flow.Steps[step]) {
			return step
		}
	}
	return flow.NoStep
}

// hasEnded reports whether the main flow has come to an end that its author meant. Besides what is
// required, that is any ending, such as a handoff, once nothing else is active.
func hasEnded(main *conversation.Open, active []int) bool {
	required, ending := len(main.Flow.Required) > 0, firstEnding(main) != flow.NoStep
	if required {
		return main.Complete() || ending && len(active) == 0
	}
	isLast := func(step int) bool { return len(main.Flow.Steps[step].Successors) == 0 }
	return ending || len(main.Done) == 0 || len(active) == 0 && slices.ContainsFunc(main.DoneSteps(), isLast)
}

// stopOf returns the step to blame when none is active: the last that is done and led nowhere,
// or else the first that has not opened.
func stopOf(open *conversation.Open) int {
	isDone := func(step int) bool { return open.Done[step] }
	for _, step := range slices.Backward(open.DoneSteps()) {
		if next := open.Flow.Steps[step].Successors; len(next) > 0 && !slices.ContainsFunc(next, isDone) {
			return step
		}
	}
	return max(slices.Index(open.Done, false), 0)
}

// standing is what the search keeps of a state in order to tell whether a call can get on from it.
type standing struct {
	// layers are those that are open, with the driving one last. After termination there are none.
	layers  []int32
	endedBy int32
	// done tells which of the driving layer's steps are finished, and progress counts them.
	done           unique.Handle[string]
	progress       int32
	ended, closing bool
}

var onlyMain = []int32{0}

func (m *model) standingOf(w *world) standing {
	stack := w.Stack()
	if stack.EndedBy != nil {
		return standing{endedBy: int32(m.layers[stack.EndedBy])}
	}
	s := standing{layers: onlyMain, closing: stack.Closing()}
	for _, open := range stack.Open[1:] {
		s.layers = append(slices.Clip(s.layers), int32(m.layers[open.Layer]))
	}
	marks := make([]byte, len(stack.Driving().Done))
	for step, done := range stack.Driving().Done {
		if done {
			marks[step] = 1
			s.progress++
		}
	}
	s.done = unique.Make(string(marks))
	return s
}

func (s *standing) isDrivenBy(layer int32) bool {
	return len(s.layers) > 0 && s.layers[len(s.layers)-1] == layer
}

// isPast reports whether a layer has finished. Being cut short by another digression does not count:
// "ask for a person" would be a way out of everything.
func (s *standing) isPast(layer int32) bool {
	switch {
	case layer == 0:
		return s.ended
	case s.layers == nil:
		return s.endedBy == layer
	}
	return !slices.Contains(s.layers, layer)
}
