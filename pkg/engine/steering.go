package engine

import (
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// Steering is what the model should know about where the conversation stands.
type Steering struct {
	// Postures are the instructions of the active steps, and Grounds their rendered facts.
	Postures, Grounds []string
	// Missing are the required steps that are not done.
	Missing []string
}

// Steering describes the active steps or, while a digression is closing, its finished terminal ones.
func (m *Machine) Steering() Steering { return m.SteeringAs(nil) }

// SteeringAs is Steering in the words of another revision of the program. A step that the
// revision lacks keeps its own words, as do all if it is nil.
func (m *Machine) SteeringAs(revision *Program) Steering {
	driving, steps := m.stack.Driving(), m.stack.Active(&m.state)
	if m.stack.Closing() {
		steps = slices.DeleteFunc(driving.DoneSteps(), func(i int) bool { return !driving.Flow.Steps[i].Terminal })
	}
	steering := Steering{Missing: m.missing()}
	for _, i := range steps {
		step := revision.counterpart(driving.Flow.Steps[i].Step)
		if strings.TrimSpace(step.Posture) != "" {
			steering.Postures = append(steering.Postures, step.Posture)
		}
		if ground := state.Ground(step.Ground, m.lookup); strings.TrimSpace(ground) != "" {
			steering.Grounds = append(steering.Grounds, ground)
		}
	}
	return steering
}

func (p *Program) counterpart(step *spec.Step) *spec.Step {
	if p == nil {
		return step
	}
	for _, layer := range p.plan.Layers {
		if i := layer.Graph.Find(step.ID); i != flow.NoStep {
			return layer.Graph.Steps[i].Step
		}
	}
	return step
}

// Timing merges the timings of the active stages.
func (m *Machine) Timing() spec.Timing { return m.stack.Timing(&m.state) }
