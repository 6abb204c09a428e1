package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/amend"
	"github.com/adk/adk/pkg/internal/keys"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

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
			return advice{meant, newFix(review, description, amend.Promote(extractor, slot, slot, "overwrite"))}
		}
	}
	return advice{meant, newFix(review, description, amend.Detail(s.Agent, slot, s.typeOf(slot), s.State[slot].Description)...)}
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
