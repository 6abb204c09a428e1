package check

import (
	"maps"
	"slices"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/keys"
	"github.com/adk/adk/pkg/spec"
)

// A vocabulary holds the names that a script may use, by their kind. A kind that is absent is not checked.
type vocabulary map[string]map[string]bool

func (s *scope) vocabulary() vocabulary {
	stages := map[string]bool{}
	layers, _ := conversation.Lower(s.Agent)
	for _, layer := range layers {
		for i := range layer.Flow.Steps {
			stages[layer.Flow.Steps[i].ID] = true
		}
	}
	v := vocabulary{}
	if s.compiled {
		v["stage"] = stages
	}
	if len(s.MCP) == 0 {
		v["tool"] = maps.Clone(s.declared)
		for _, use := range s.toolUses { // an undeclared one has been reported
			v["tool"][use.Name] = true
		}
	}
	return v
}

// vocabularies holds what the scripts of one spec may name.
type vocabularies struct {
	bySkill  map[string]vocabulary // the root's is under ""
	anySkill vocabulary
}

func (s *scope) vocabularies(skills []*scope) vocabularies {
	all := vocabularies{map[string]vocabulary{"": s.vocabulary()}, vocabulary{"skill": {}, "stage": {}, "tool": {}}}
	for _, skill := range skills {
		v := skill.vocabulary()
		all.bySkill[skill.Name], all.anySkill["skill"][skill.Name] = v, true
		maps.Copy(all.anySkill["stage"], v["stage"])
		maps.Copy(all.anySkill["tool"], v["tool"])
		for i := range skill.Extract {
			all.anySkill.addFields(&skill.Extract[i])
		}
	}
	if slices.ContainsFunc(skills, func(skill *scope) bool { return !skill.compiled }) {
		delete(all.anySkill, "stage")
	}
	return all
}

// fieldKind is the kind of the names in an extractor's result.
func fieldKind(extractor string) string { return "field of " + extractor }

func (v vocabulary) addFields(extractor *spec.Extractor) {
	properties := keys.Properties(extractor.Schema)
	if len(properties) == 0 { // any result fits
		return
	}
	kind := fieldKind(extractor.Name)
	if v[kind] == nil {
		v[kind] = map[string]bool{}
	}
	for name := range properties {
		v[kind][name] = true
	}
	for _, rule := range extractor.Promote {
		v[kind][rule.Field] = true
	}
}

func (all vocabularies) of(skill string) vocabulary {
	if v, ok := all.bySkill[skill]; ok {
		return v
	}
	return vocabulary{"skill": all.anySkill["skill"]}
}
