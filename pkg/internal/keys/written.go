// Package keys knows which state keys a spec writes, and by what rules its extractors write them.
package keys

import (
	"maps"
	"slices"

	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// Write is one place where a spec writes a key.
type Write struct {
	spec.Origin
	// OnKey is set when the key is a member's name there, rather than a string.
	OnKey bool
	// Promised is set when a stage collects the key and nothing fills it.
	Promised bool
}

// Set holds the first write of each key.
type Set map[string]Write

// Has reports whether the spec writes key, or at least collects it.
func (s Set) Has(key string) bool {
	_, ok := s[key]
	return ok
}

// Filled reports whether something gives key a value. Collecting it does not.
func (s Set) Filled(key string) bool {
	write, ok := s[key]
	return ok && !write.Promised
}

// Written returns the keys that an agent writes. The runtime's own are not among them.
func Written(agent *spec.Agent) Set {
	s := Set{}
	for i := range agent.Tools {
		tool := &agent.Tools[i]
		s.addMembers(tool.At("set_state"), tool.SetState)
		if tool.SaveResponseAs != "" {
			s.add(tool.SaveResponseAs, Write{Origin: tool.At("save_response_as")})
		}
	}
	for i := range agent.Extract {
		s.addExtractor(&agent.Extract[i])
	}
	for _, watch := range agent.Watch {
		s.addMembers(watch.At("set"), watch.Set)
	}
	Effects(agent, func(effect *spec.Effect) { s.addMembers(effect.At("set"), effect.Set) })
	s.addData(agent)
	agent.Conversation.EachStage(s.addStage)
	return s
}

// WrittenIn is Written for one task of a skill, which is also given its inputs.
func WrittenIn(skill *spec.Skill) Set {
	s := Written(skill.Agent())
	for name, input := range skill.Inputs {
		s.add(name, Write{Origin: input.Origin, OnKey: true})
	}
	return s
}

// Effects calls visit for the effects of phases, then watchers, then patterns.
func Effects(agent *spec.Agent, visit func(*spec.Effect)) {
	each := func(effects []spec.Effect) {
		for i := range effects {
			visit(&effects[i])
		}
	}
	for _, phase := range agent.Phases {
		each(phase.OnEnter)
	}
	for _, watch := range agent.Watch {
		each(watch.Effects)
	}
	for _, pattern := range agent.Patterns {
		each(pattern.Effects)
	}
}

// Properties returns the "properties" of a JSON Schema, or nil.
func Properties(schema any) map[string]any {
	object, _ := schema.(map[string]any)
	properties, _ := object["properties"].(map[string]any)
	return properties
}

func (s Set) add(key string, write Write) {
	if !s.Has(key) || s[key].Promised && !write.Promised {
		s[key] = write
	}
}

func (s Set) addMembers(object spec.Origin, members map[string]any) {
	if len(members) == 0 {
		return
	}
	if object.Node() == nil {
		for key := range members {
			s.add(key, Write{})
		}
	}
	for key, at := range object.Members() {
		s.add(key, Write{Origin: at, OnKey: true})
	}
}

func (s Set) addExtractor(extractor *spec.Extractor) {
	s.add(extractor.Name, Write{Origin: extractor.At("name")})
	if len(extractor.Promote) == 0 {
		s.addMembers(extractor.At("schema").At("properties"), Properties(extractor.Schema))
	}
	for _, rule := range extractor.Promote {
		at := rule.At("field")
		if rule.To != "" {
			at = rule.At("to")
		}
		s.add(rule.Key(), Write{Origin: at})
	}
}

func (s Set) addData(agent *spec.Agent) {
	for i := range agent.Computed {
		computed := &agent.Computed[i]
		s.add(computed.Key, Write{Origin: computed.At("key")})
		s.add(state.Derived+computed.Key, Write{Origin: computed.At("key")})
	}
	if agent.Memory != nil {
		for _, slot := range agent.Memory.Slots {
			s.add(slot.To, Write{Origin: slot.At("to")})
		}
	}
	for key, field := range agent.State {
		if field.Default != nil {
			s.add(key, Write{Origin: field.Origin, OnKey: true})
		}
	}
}

func (s Set) addStage(stage *spec.Stage) {
	for i, slot := range stage.Collect {
		s.add(slot, Write{Origin: stage.At("collect").Index(i), Promised: true})
	}
	for _, resolve := range stage.Resolve {
		s.add(resolve.Slot, Write{Origin: resolve.At("slot")})
	}
	if stage.Frame != nil {
		for _, slot := range stage.Frame.Slots {
			s.add(slot.StateKey, Write{Origin: slot.At("state_key"), Promised: slot.Recognizer == nil})
		}
	}
}

// Sorted lists the keys.
func (s Set) Sorted() []string { return slices.Sorted(maps.Keys(s)) }
