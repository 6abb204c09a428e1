package conversation

import (
	"maps"
	"slices"
	"sort"

	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// Watched is a slot whose change, once it has had a value at a turn, is a correction.
type Watched struct {
	Key, Flag state.Key
	// Stages are the main steps that collect it.
	Stages []int
}

// addCorrectionResets has a correction reopen whatever follows the stage that collects the slot.
func (p *Plan) addCorrectionResets(layer *Compiled) {
	for i := range layer.Stages {
		stage := &layer.Stages[i]
		if len(layer.Graph.Steps[i].Successors) == 0 {
			continue
		}
		var flags []spec.Guard
		for _, slot := range Slots(stage) {
			flags = append(flags, isTrue(CorrectionKey(slot), stage.At("collect")))
		}
		if flags != nil {
			when := p.Symbols.CompileGuard(anyOf(flags), nil)
			layer.Graph.Resets = append(layer.Graph.Resets, flow.Reset{When: when, Steps: []int{i}, Downstream: true})
		}
	}
}

func (p *Plan) addWatched() {
	main, keys := p.Main(), &p.Symbols.Keys
	collected, watched := map[state.Key]bool{}, map[string][]int{}
	for i := range main.Stages {
		for _, slot := range Slots(&main.Stages[i]) {
			collected[keys.Intern(slot)] = true
			if len(main.Graph.Steps[i].Successors) > 0 || len(main.consents[i].yes) > 0 {
				watched[slot] = append(watched[slot], i)
			}
		}
	}
	for _, slot := range slices.Sorted(maps.Keys(watched)) {
		p.Watched = append(p.Watched, Watched{keys.Intern(slot), keys.Intern(CorrectionKey(slot)), watched[slot]})
	}
	isYes := map[state.Key]bool{}
	for _, consent := range main.consents {
		for _, key := range consent.yes {
			isYes[key] = true
		}
	}
	for i := range main.consents {
		consent := &main.consents[i]
		consent.premises = slices.DeleteFunc(consent.premises, func(key state.Key) bool { return collected[key] })
		for _, slot := range Slots(&main.Stages[i]) {
			if key := keys.Intern(slot); isYes[key] { // a stage that reopens asks for its yes again
				consent.premises = append(consent.premises, key)
			}
		}
	}
}

// ClearList returns the keys that correcting these slots removes from state.
// A veto stays: a new day for a booking does not make an urgent case routine.
func (p *Plan) ClearList(slots ...Watched) []state.Key {
	return slices.DeleteFunc(p.touched(slots...), func(key state.Key) bool { return !p.Main().favoured[key] })
}

// touched returns the keys of the gates that rest on these slots.
func (p *Plan) touched(slots ...Watched) []state.Key {
	main := p.Main()
	var cleared []state.Key
	var stages []int
	for _, slot := range slots {
		stages = append(stages, slot.Stages...)
		for _, stage := range slot.Stages {
			for _, yes := range main.consents[stage].yes {
				if yes != slot.Key { // a stage may collect its own yes, and giving it withdraws nothing
					cleared = append(cleared, yes)
				}
			}
		}
	}
	for _, stage := range main.Graph.Downstream(stages) {
		cleared = append(cleared, main.consents[stage].premises...)
	}
	return cleared
}

// hasChanged reports whether watched slot i had a value at the last turn and no longer has that one.
func (k *Stack) hasChanged(i int, s *state.State) bool {
	before := k.Remembered[i]
	if !before.Present() {
		return false
	}
	now := s.Lookup(k.Plan.Watched[i].Key)
	return !now.Present() || !state.Equivalent(before.Value(), now.Value())
}

// IsCorrected reports whether a turn that ended now would find watched slot i corrected.
func (k *Stack) IsCorrected(i int, s *state.State) bool {
	return k.hasChanged(i, s) && s.Lookup(k.Plan.Watched[i].Key).Present()
}

func (k *Stack) detectCorrections(s *state.State) {
	var corrected []Watched
	for i, slot := range k.Plan.Watched {
		if k.IsCorrected(i, s) {
			corrected = append(corrected, slot)
			s.Set(slot.Flag, true)
		}
	}
	for _, key := range k.Plan.ClearList(corrected...) {
		s.Put(key, state.Cell{})
	}
	for i, slot := range k.Plan.Watched {
		k.Remembered[i] = s.Lookup(slot.Key)
	}
}

func (k *Stack) lowerCorrectionFlags(s *state.State) {
	for _, slot := range k.Plan.Watched {
		if s.Get(slot.Flag).IsTrue() {
			s.Set(slot.Flag, false)
		}
	}
}

// staleSlot finds a slot that changed in this turn, and whose correction will touch tool's main gate.
func (k *Stack) staleSlot(tool flow.Tool, s *state.State) (slot state.Key, found bool) {
	main := k.Plan.Main()
	if !main.Commits(tool) {
		return 0, false
	}
	var changed []Watched
	for i, watched := range k.Plan.Watched {
		if k.hasChanged(i, s) {
			changed = append(changed, watched)
		}
	}
	if changed == nil {
		return 0, false
	}
	read := map[state.Key]bool{}
	for _, gate := range main.Graph.Rules[tool].Gates {
		gate.Atoms(func(atom *flow.Guard) {
			for _, key := range atom.Keys {
				read[key] = true
			}
		})
	}
	// The shortest prefix that touches the gate ends at a slot that does; a walk for each would be quadratic.
	first := sort.Search(len(changed), func(i int) bool {
		return slices.ContainsFunc(k.Plan.touched(changed[:i+1]...), func(key state.Key) bool { return read[key] })
	})
	if first == len(changed) {
		return 0, false
	}
	return changed[first].Key, true
}
