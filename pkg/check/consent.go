package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/adk/adk/internal/spelling"
	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/state"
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

// computedConsent finds a gate that reads its yes through a computed value.
// A correction removes only the keys that the gate names, and that one is computed again.
func (s *scope) computedConsent() {
	if !s.compiled || s.Conversation == nil || len(s.Computed) == 0 {
		return
	}
	stages, collected, detail := s.Conversation.Stages, map[string]bool{}, ""
	yesOf := s.consentInComputed()
	for i := range stages {
		stage := &stages[i]
		for _, slot := range conversation.Slots(stage) {
			collected[slot] = !isConsent(slot)
		}
		if detail == "" {
			detail = firstDetail(stage)
		}
		if stage.Commit == nil || detail == "" {
			continue
		}
		var at spec.Origin
		yes, shuts := "", false
		stage.Commit.When.Atoms(func(atom *spec.Guard, negated bool) {
			atom.Reads(func(key string, _ *spec.Guard, origin spec.Origin) {
				input, isComputed := yesOf[strings.TrimPrefix(key, state.Derived)]
				if shuts = shuts || !negated && !isComputed && !collected[key]; !negated && input != "" {
					yes, at = input, origin
				}
			})
		})
		if yes != "" && !shuts {
			s.warn(at, ruleComputedConsent, "this value is computed from '%s', so that yes still stands after the caller "+
				"changes a slot such as '%s'; add {\"is_true\": \"%s\"} to the gate itself", yes, detail, yes)
		}
	}
}

// consentInComputed gives, for each computed key, a lasting yes that it rests on, or "".
func (s *scope) consentInComputed() map[string]string {
	sources, yesOf := map[string]*spec.Expr{}, map[string]string{}
	for i := range s.Computed {
		sources[s.Computed[i].Key] = &s.Computed[i].From
	}
	var find func(key string) string
	find = func(key string) string {
		key = strings.TrimPrefix(key, state.Derived)
		if sources[key] == nil {
			if isConsent(key) && !strings.HasPrefix(key, state.Turn) {
				return key
			}
			return ""
		}
		if _, seen := yesOf[key]; !seen {
			yesOf[key] = ""
			sources[key].Reads(func(input string, _ spec.Origin) { yesOf[key] = cmp.Or(yesOf[key], find(input)) })
		}
		return yesOf[key]
	}
	for i := range s.Computed {
		find(s.Computed[i].Key)
	}
	return yesOf
}

func isConsent(key string) bool {
	return slices.ContainsFunc(spelling.Words(key), func(word string) bool {
		return slices.Contains([]string{"agreed", "approved", "confirm", "confirmation", "confirmed", "consent", "yes"}, word)
	})
}
