package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// restraints is what a flow and its scripts say about one tool.
type restraints struct {
	// gated is set by a never_until that asks for more than known slots, which awaited lists.
	gated, once, tested bool
	awaited             map[string]bool
}

// flowGates asks about the committing tools of a flow. The order of its steps may
// be gate enough, so none of these questions blocks.
func (p *planner) flowGates() {
	if p.agent.Flow == nil || p.agent.Conversation != nil {
		return
	}
	tools, known := p.flowTools()
	for _, tool := range tools {
		if !commits(tool, p.tools[tool]) {
			continue
		}
		r := known[tool]
		if !r.gated {
			confirm := func() []jsondoc.Op { return p.confirmInFlow(tool, r) }
			p.askOfFlow(gateQuestion(tool, confirm, "/flow/constraints"), r)
		} else if !r.once {
			p.once(tool, r)
		}
		p.slotGate(tool, r)
	}
}

// flowTools returns the tools that the flow and its fragments offer, by first appearance.
func (p *planner) flowTools() (tools []string, known map[string]*restraints) {
	parts := flow.Parts(p.agent)
	known = map[string]*restraints{}
	offer := func(names []string) {
		for _, name := range names {
			if known[name] == nil {
				tools, known[name] = append(tools, name), &restraints{awaited: map[string]bool{}}
			}
		}
	}
	for _, part := range parts {
		for _, step := range part.Steps {
			offer(step.Allow)
		}
		offer(part.Ambient)
	}
	for _, part := range parts {
		for _, constraint := range part.Constraints {
			note(constraint, known)
		}
	}
	tested := func(ref spec.Ref) {
		if r := known[ref.Name]; r != nil && ref.Kind == "tool" {
			r.tested = true
		}
	}
	spec.Refs(p.agent.Tests, tested)
	spec.Refs(p.agent.Scenarios, tested)
	return tools, known
}

func note(constraint spec.Constraint, known map[string]*restraints) {
	if r := known[constraint.Once]; r != nil && constraint.Kind == "once" {
		r.once = true
	}
	gate := constraint.NeverUntil
	if gate == nil || known[gate.Tool] == nil {
		return
	}
	r := known[gate.Tool]
	gate.Until.Atoms(func(atom *spec.Guard, _ bool) {
		r.gated = r.gated || !slices.Contains([]string{"captured", "is_set", "always"}, atom.Kind)
	})
	gate.Until.Reads(func(key string, _ *spec.Guard, _ spec.Origin) { r.awaited[key] = true })
}

// askOfFlow keeps a default from overruling the spec's own scripts.
func (p *planner) askOfFlow(q Question, r *restraints) {
	if r.tested {
		q.Default = "as_tested"
		q.Options = append(q.Options, recorded(q.Default, "Leave it as the spec's scripts have it"))
	}
	p.ask(q)
}

func (p *planner) constrain(constraints ...spec.Constraint) []jsondoc.Op {
	return appendAll(p.agent.Flow.Origin, "constraints", constraints...)
}

func neverUntil(tool string, until spec.Guard) spec.Constraint {
	return spec.Constraint{Variant: spec.Variant{Kind: "never_until"}, NeverUntil: &spec.NeverUntil{Tool: tool, Until: until}}
}

func onlyOnce(tool string) spec.Constraint {
	return spec.Constraint{Variant: spec.Variant{Kind: "once"}, Once: tool}
}

func (p *planner) confirmInFlow(tool string, r *restraints) []jsondoc.Op {
	yes, listen := p.consent(tool)
	constraints := []spec.Constraint{neverUntil(tool, yes)}
	if !r.once {
		constraints = append(constraints, onlyOnce(tool))
	}
	return append(p.constrain(constraints...), listen...)
}

func (p *planner) once(tool string, r *restraints) {
	p.askOfFlow(Question{
		ID: "once:" + tool, Ask: fmt.Sprintf("Should '%s' run only once in a call?", tool),
		Why:     "The tool seems to change something, and its gate stays open after it has run.",
		Default: "once", Affects: []string{"/flow/constraints"}, gate: true,
		Options: []Option{
			patching("once", "Yes: refuse it after one success", func() []jsondoc.Op { return p.constrain(onlyOnce(tool)) }),
			recorded("repeat", "No: it may run again"),
		},
	}, r)
}

func (p *planner) slotGate(tool string, r *restraints) {
	needed := slices.DeleteFunc(p.heardArguments(tool), func(slot string) bool { return r.awaited[slot] })
	if len(needed) == 0 {
		return
	}
	captured := spec.Guard{Variant: spec.Variant{Kind: "captured"}, Captured: needed}
	p.askOfFlow(Question{
		ID: "slot_gate:" + tool, Ask: fmt.Sprintf("Must '%s' wait until the caller has given %s?", tool, strings.Join(needed, ", ")),
		Why:     "The tool requires these arguments, and a model that has not heard them may make them up.",
		Default: "wait", Affects: []string{"/flow/constraints"}, gate: true,
		Options: []Option{
			patching("wait", "Yes: refuse it until they are known", func() []jsondoc.Op { return p.constrain(neverUntil(tool, captured)) }),
			recorded("any_time", "No"),
		},
	}, r)
}

// heardArguments returns a tool's required arguments that an extractor writes to state under the same name.
func (p *planner) heardArguments(tool string) (names []string) {
	if p.tools[tool] == nil {
		return nil
	}
	parameters, _ := p.tools[tool].Parameters.(map[string]any)
	required, _ := parameters["required"].([]any)
	for _, argument := range required {
		if name, ok := argument.(string); ok && strings.HasPrefix(p.written()[name].Pointer(), "/extract/") {
			names = append(names, name)
		}
	}
	return names
}
