package check

import (
	"fmt"
	"slices"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// structure compiles the scope, and reports what the engine finds wrong with it.
func (s *scope) structure() *engine.Program {
	program, faults := engine.Compile(s.Agent)
	s.compiled = program != nil
	for _, fault := range faults {
		s.report(fault, s.adviseOnStructure(fault))
	}
	return program
}

func (s *scope) adviseOnStructure(fault spec.Fault) func() advice {
	switch {
	case fault.Rule == ruleNoInitialPhase && !s.misspelt["initial_phase"]:
		return offer(func() *Fix {
			first := s.Phases[0].Name
			return newFix(false, fmt.Sprintf("start in the first phase, '%s'", first), jsondoc.Add("/initial_phase", first))
		})
	case fault.Rule == flow.RuleEmptyNamespace:
		return offer(func() *Fix { return s.nameNamespace(fault) })
	case fault.Rule == flow.RuleUnknownStep, fault.Rule == flow.RuleNeverDone:
		return func() advice { return s.respell(fault.Among(s.stepsFor(fault)))() }
	case fault.Known != nil:
		return s.respell(fault)
	}
	return nil
}

func (s *scope) nameNamespace(fault spec.Fault) *Fix {
	name := fault.Node().Parent.Member("fragment").Text
	if name == "" || slices.ContainsFunc(s.UseFragments, func(use spec.Use) bool { return use.Namespace == name }) {
		return nil
	}
	return newFix(false, "name it after its fragment", jsondoc.Replace(fault.Pointer(), name))
}

// stepsFor lists the ids that could stand at a fault: inside a fragment its own, as
// written there, and never that of the step in which the fault stands.
func (s *scope) stepsFor(fault spec.Fault) []string {
	ids := slices.Clone(fault.Known)
	if path, _ := jsondoc.SplitPointer(fault.Pointer()); len(path) > 1 && path[0] == "fragments" {
		for _, step := range s.Fragments[path[1]].Steps {
			ids = append(ids, step.ID)
		}
	}
	for node := fault.Node(); node != nil; node = node.Parent {
		if own := node.Member("id"); own != nil {
			return slices.DeleteFunc(ids, func(id string) bool { return id == own.Text })
		}
	}
	return ids
}
