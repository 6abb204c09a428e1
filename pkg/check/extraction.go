package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/keys"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

func (s *scope) extractors() {
	first := make(map[string]spec.Origin, len(s.Extract))
	for i := range s.Extract {
		extractor := &s.Extract[i]
		s.unique(first, extractor.Name, extractor.Origin, ruleDuplicateExtractor, "extractor")
		s.jsonSchema(extractor.At("schema"), extractor.Schema, "'schema' of extractor", extractor.Name)
		properties := keys.Properties(extractor.Schema)
		for j := range extractor.Promote {
			rule := &extractor.Promote[j]
			if _, ok := properties[rule.Field]; !ok && listsAll(extractor.Schema) {
				fault := rule.At("field").Fault(ruleUnknownPromotedField,
					"the schema of extractor '%.128s' has no property '%s', so the model is never asked for it", extractor.Name, rule.Field)
				s.report(fault.AsWarning(), func() advice { return s.adviseOnField(fault, extractor, rule) })
			}
			if state.RuntimeOwned(rule.Key()) && !s.reservedInSkill(rule.Key()) {
				s.warn(rule.At("to"), ruleReservedKey, "the runtime owns '%s', so no extractor writes it", rule.Key())
			}
		}
	}
}

// listsAll reports whether a schema's "properties" are all that it asks for.
func listsAll(schema any) bool {
	object, _ := schema.(map[string]any)
	for _, keyword := range []string{"$ref", "allOf", "anyOf", "oneOf", "if", "patternProperties"} {
		if object[keyword] != nil {
			return false
		}
	}
	return object["additionalProperties"] == nil || object["additionalProperties"] == false
}

// adviseOnField finds the property that a rule was meant for. Either of the two may be the misspelt one.
func (s *scope) adviseOnField(fault spec.Fault, extractor *spec.Extractor, rule *spec.Promotion) advice {
	promoted := map[string]bool{}
	for _, other := range extractor.Promote {
		promoted[other.Field] = true
	}
	free := slices.DeleteFunc(sortedKeys(keys.Properties(extractor.Schema)), func(name string) bool { return promoted[name] })
	meant, _ := s.nearest(rule.Field, free)
	if len(meant) != 1 {
		return advice{meant: meant}
	}
	review := doubtful(rule.Field, meant[0])
	if rule.To != "" || !slices.ContainsFunc(s.reads, func(r read) bool { return r.key == rule.Field }) {
		return advice{meant, rename(fault, rule.Field, meant[0], review)}
	}
	fix := rename(fault, rule.Field, meant[0], review)
	fix.Description += ", which still writes the key that is read"
	fix.Patch = append(fix.Patch, jsondoc.Add(rule.Pointer()+"/to", rule.Field))
	return advice{meant, fix}
}

func (s *scope) unfilledSlots() {
	seen := map[string]bool{}
	s.Conversation.EachStage(func(stage *spec.Stage) {
		for i, slot := range stage.Collect {
			if s.written.Filled(slot) || seen[slot] || state.Under(slot, enginePrefixes...) || state.Under(slot, hostPrefixes...) {
				continue
			}
			seen[slot] = true
			fault := stage.At("collect").Index(i).Fault(ruleUnfilledSlot,
				"stage '%.128s' collects '%s', but no extractor, frame, resolver or tool fills it", stage.ID, slot)
			s.report(fault.AsWarning(), func() advice { return s.adviseOnSlot(fault, slot) })
		}
	})
}

func (s *scope) adviseOnSlot(fault spec.Fault, slot string) advice {
	meant, searched := s.nearest(slot, s.lookups().uncollected)
	switch {
	case len(meant) == 1:
		return advice{meant, rename(fault, slot, meant[0], doubtful(slot, meant[0]) || s.gated(slot) || s.comparison(meant[0]) != nil)}
	case !searched, s.misspelt["extract"], !s.canListen(slot), !s.affordsListening():
		return advice{meant: meant}
	}
	review := len(meant) > 0 || s.isVerdict(slot)
	description := fmt.Sprintf("extract '%s' from what the caller says", slot)
	for i := range s.Extract {
		if extractor := &s.Extract[i]; keys.Properties(extractor.Schema)[slot] != nil {
			return advice{meant, newFix(review, description, keys.Promote(extractor, slot, slot, "overwrite"))}
		}
	}
	return advice{meant, newFix(review, description, keys.Detail(s.Agent, slot, s.typeOf(slot), s.State[slot].Description)...)}
}

// comparison returns the first guard that tests the value of key, not just its presence.
func (s *scope) comparison(key string) *spec.Guard {
	for _, r := range s.readsLike(key) {
		if r.key == key && r.atom != nil && (r.atom.Kind == "is_true" || r.atom.Kind == "eq") {
			return r.atom
		}
	}
	return nil
}

// isVerdict reports whether a slot is a flag, or is tested by a tool's gate, itself or
// through a computed value, so that letting the caller fill it lets them open that gate.
func (s *scope) isVerdict(slot string) bool {
	computedGate := s.lookups().computedGate
	return !callerDecides(slot) && slices.ContainsFunc(s.readsLike(slot), func(r read) bool {
		return r.key == slot && (r.isFlag() || r.by == byComputed && computedGate || r.atom != nil && r.atom.Kind == "eq" && (r.tool != "" || r.atom.Eq.Value == true))
	})
}

// typeOf gives the JSON Schema type for a slot: as declared, as compared, or else as its name suggests.
func (s *scope) typeOf(slot string) string {
	switch guard := s.comparison(slot); {
	case s.State[slot].Type != "":
		return s.State[slot].Type
	case guard != nil && guard.Kind == "is_true", strings.HasSuffix(slot, "_confirmed"):
		return "boolean"
	case guard != nil && guard.Eq.Value != nil:
		return state.TypeOf(guard.Eq.Value)
	}
	return "string"
}
