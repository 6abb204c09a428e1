package check

import (
	"slices"

	"github.com/adk/adk/internal/spelling"
	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/spec"
)

// collectedConsent finds a gate that stays open when a slot is corrected. A correction
// reopens only later stages, so a yes that is collected beside or before the slot outlives it.
func (s *scope) collectedConsent() {
	if !s.compiled || s.Conversation == nil {
		return
	}
	stages, collected, led := s.Conversation.Stages, map[string]bool{}, map[string]bool{}
	for i := range stages {
		for _, next := range stages[i].Next {
			led[next.To] = true
		}
	}
	detail := ""       // a slot of an earlier stage
	var since []string // what has been collected after it
	for i := range stages {
		stage := &stages[i]
		if stage.Commit != nil && detail != "" && (led[stage.ID] || len(stage.After) > 0) {
			if yes := lastingYes(&stage.Commit.When, collected); yes != nil {
				s.warn(yes.At("is_true"), ruleCollectedConsent, "a stage collects '%s', so this yes still stands after the caller "+
					"changes a slot such as '%s'; take it out of 'collect', or collect it in a later stage", yes.IsTrue, detail)
			}
		}
		since = append(since, conversation.Slots(stage)...)
		if j := slices.IndexFunc(stage.Collect, func(slot string) bool { return !isConsent(slot) }); j >= 0 {
			for _, slot := range since {
				collected[slot] = true
			}
			detail, since = stage.Collect[j], nil
		}
	}
}

// lastingYes returns a gate's test for consent, unless the gate also needs a key that a correction removes.
func lastingYes(gate *spec.Guard, collected map[string]bool) (yes *spec.Guard) {
	shuts := false
	gate.Atoms(func(atom *spec.Guard, negated bool) {
		if negated {
			return
		}
		atom.Reads(func(key string, _ *spec.Guard, _ spec.Origin) { shuts = shuts || !collected[key] })
		if isConsent(atom.IsTrue) {
			yes = atom
		}
	})
	if shuts {
		return nil
	}
	return yes
}

func isConsent(key string) bool {
	return slices.ContainsFunc(spelling.Words(key), func(word string) bool {
		return slices.Contains([]string{"agreed", "approved", "confirm", "confirmation", "confirmed", "consent", "yes"}, word)
	})
}
