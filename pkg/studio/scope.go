package studio

import (
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/keys"
	"github.com/adk/adk/pkg/spec"
)

// scope is a spec or one of its skills. Each has names of its own.
type scope struct {
	*spec.Agent
	root *spec.Agent
	// skill is nil for the spec itself.
	skill *spec.Skill
}

func scopes(agent *spec.Agent) []scope {
	all := []scope{{Agent: agent, root: agent}}
	for i := range agent.Skills {
		all = append(all, scope{agent.Skills[i].Agent(), agent, &agent.Skills[i]})
	}
	return all
}

// scopeAt returns the scope that a pointer lies in.
func scopeAt(agent *spec.Agent, pointer string) scope {
	all := scopes(agent)
	at := slices.IndexFunc(all[1:], func(s scope) bool { return within(pointer, s.Pointer()) })
	return all[at+1]
}

func within(pointer, outer string) bool { return strings.HasPrefix(pointer+"/", outer+"/") }

// declarations returns the names that others refer to, each at its own place.
func (s scope) declarations() []spec.Ref {
	var found []spec.Ref
	declare := func(at spec.Origin, kind, name string) {
		found = append(found, spec.Ref{Origin: at, Kind: kind, Name: name})
	}
	s.Conversation.EachStage(func(stage *spec.Stage) { declare(stage.At("id"), "stage", stage.ID) })
	if s.Flow != nil {
		for _, step := range s.Flow.Steps {
			declare(step.At("id"), "stage", step.ID)
		}
	}
	for _, tool := range s.Tools {
		declare(tool.At("name"), "tool", tool.Name)
	}
	for _, phase := range s.Phases {
		declare(phase.At("name"), "phase", phase.Name)
	}
	for _, skill := range s.Skills {
		declare(skill.At("name"), "skill", skill.Name)
	}
	return found
}

func (s scope) declares(kind, name string) bool {
	return slices.ContainsFunc(s.declarations(), func(d spec.Ref) bool { return d.Kind == kind && d.Name == name })
}

// names lists what a field of each kind may name.
func (s scope) names() map[string][]string {
	written := keys.Written(s.Agent)
	if s.skill != nil {
		written = keys.WrittenIn(s.skill)
	}
	names := map[string][]string{
		"key":      slices.AppendSeq(written.Sorted(), maps.Keys(s.State)),
		"fragment": slices.Collect(maps.Keys(s.Fragments)),
	}
	for _, declared := range s.declarations() {
		names[declared.Kind] = append(names[declared.Kind], declared.Name)
	}
	for kind, list := range names {
		names[kind] = append([]string{}, slices.Compact(slices.Sorted(slices.Values(list)))...)
	}
	return names
}

// uses returns the places that refer to one of the scope's names. The spec's own scripts
// may speak of a skill's, so they count unless another scope has the same name.
func (s scope) uses(kind, name string) []spec.Origin {
	all := scopes(s.root)
	shared := slices.ContainsFunc(all, func(other scope) bool { return other.skill != s.skill && other.declares(kind, name) })
	var places []spec.Origin
	visit := func(ref spec.Ref) {
		if ref.Kind == kind && ref.Name == name {
			places = append(places, ref.Origin)
		}
	}
	outer := *s.root
	outer.Skills = nil
	if s.skill != nil {
		spec.Refs(s.skill, visit)
	}
	if s.skill == nil || !shared {
		spec.Refs(&outer, visit)
	}
	return places
}
