package prove

import (
	"fmt"
	"slices"
	"strings"

	"github.com/adk/adk/internal/spelling"
	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/keys"
	"github.com/adk/adk/pkg/internal/probe"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// An invariant's guard sees every open layer, so its steps are numbered through all the layers in turn.
type invariant struct {
	*spec.Invariant
	unless *flow.Guard
}

func (m *model) compileInvariant(source *spec.Invariant) invariant {
	unless := probe.Program(m.program).Extend(&source.Unless)
	unless.Atoms(func(atom *flow.Guard) {
		if atom.Op == flow.Done {
			atom.Step = slices.Index(m.stepIDs(), atom.Source.Done)
		}
	})
	return invariant{source, unless}
}

func (m *model) stepIDs() (ids []string) {
	for _, layer := range m.plan.Layers {
		for _, step := range layer.Graph.Steps {
			ids = append(ids, step.ID)
		}
	}
	return ids
}

// jointMarking has what is done, and what has succeeded, in any open layer.
func (m *model) jointMarking(w *world) *flow.Marking {
	stack := w.Stack()
	joint := &flow.Marking{Succeeded: make([]bool, len(m.plan.Symbols.ToolNames))}
	for _, layer := range m.plan.Layers {
		start := len(joint.Done)
		joint.Done = append(joint.Done, make([]bool, len(layer.Graph.Steps))...)
		for i := range stack.Open {
			if open := &stack.Open[i]; open.Layer == layer {
				copy(joint.Done[start:], open.Done)
				for id, succeeded := range open.Succeeded {
					joint.Succeeded[id] = joint.Succeeded[id] || succeeded
				}
			}
		}
	}
	return joint
}

// vocabulary is the names that an invariant may use.
type vocabulary struct{ tools, steps, keys []string }

func (m *model) vocabulary() vocabulary {
	v := vocabulary{tools: m.toolNames(), steps: m.stepIDs(), keys: keys.Written(m.agent).Sorted()}
	for key := range m.keys.Len() {
		v.keys = append(v.keys, m.keys.Name(state.Key(key)))
	}
	for key := range m.agent.State {
		v.keys = append(v.keys, key)
	}
	return v
}

// assign gives each invariant to the scopes that have its tool.
func assign(never []spec.Invariant, scopes []scope) error {
	if len(never) == 0 {
		return nil
	}
	known := make([]vocabulary, len(scopes))
	var tools []string
	for i := range scopes {
		m, err := newModel(scopes[i])
		if err != nil {
			return err
		}
		known[i] = m.vocabulary()
		tools = append(tools, known[i].tools...)
	}
	for _, invariant := range never {
		var joint vocabulary
		for i, v := range known {
			if slices.Contains(v.tools, invariant.Tool) || len(scopes[i].agent.MCP) > 0 {
				scopes[i].never = append(scopes[i].never, invariant)
				joint = vocabulary{slices.Concat(joint.tools, v.tools, []string{invariant.Tool}), append(joint.steps, v.steps...), append(joint.keys, v.keys...)}
			}
		}
		if joint.tools == nil {
			return unknownName(&invariant, "tool", invariant.Tool, tools)
		}
		if err := joint.check(&invariant); err != nil {
			return err
		}
	}
	return nil
}

func (v vocabulary) check(invariant *spec.Invariant) (err error) {
	need := func(kind, name string, known []string) {
		if err == nil && !slices.Contains(known, name) {
			err = unknownName(invariant, kind, name, known)
		}
	}
	invariant.Unless.Reads(func(key string, _ *spec.Guard, _ spec.Origin) {
		if !isAmbientKey(key) {
			need("state key", key, v.keys)
		}
	})
	invariant.Unless.Atoms(func(atom *spec.Guard, _ bool) {
		switch atom.Kind {
		case "called_ok":
			need("tool", atom.CalledOK, v.tools)
		case "done":
			need("step or stage", atom.Done, v.steps)
		}
	})
	return err
}

// unknownName refuses an invariant that could hold only by accident.
func unknownName(invariant *spec.Invariant, kind, name string, known []string) error {
	slices.Sort(known)
	return fmt.Errorf("the invariant on '%s' cannot be judged: the spec has no %s '%s'%s",
		invariant.Tool, kind, name, spelling.Hint(name, slices.Compact(known)))
}

// isAmbientKey reports whether the runtime has a key whatever the spec says.
func isAmbientKey(key string) bool {
	return strings.HasPrefix(key, state.Telephony) || state.IsPublished(key)
}
