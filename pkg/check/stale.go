package check

import (
	"cmp"
	"maps"
	"slices"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/spec"
)

// staleResults finds a stage that both gathers a detail and waits for a tool, ahead of a commit.
// A correction reopens only later stages, so the tool's verdict on the old detail serves for the new.
func (s *scope) staleResults() {
	if !s.compiled || s.Conversation == nil {
		return
	}
	stages := s.Conversation.Stages
	ahead, waits := leadingToCommit(stages), map[string]int{}
	awaited := make([]map[string]spec.Origin, len(stages))
	for i := range stages {
		awaited[i] = awaitedCalls(&stages[i])
		for tool := range awaited[i] {
			waits[tool]++
		}
	}
	s.staleGates(stages, waits)
	for i := range stages {
		stage := &stages[i]
		detail := firstDetail(stage)
		if detail == "" || !ahead[stage.ID] {
			continue
		}
		calls := awaited[i]
		for _, tool := range slices.Sorted(maps.Keys(calls)) {
			if waits[tool] == 1 { // another stage that waits for it may well have it called again
				s.warn(calls[tool], ruleStaleResult, "this stage collects '%s' too, so '%s' is not called again when the caller "+
					"corrects it, and a commit follows; collect it in an earlier stage", detail, tool)
			}
		}
	}
}

// staleGates finds a call that a commit's gate needs and no stage waits for, so that nothing forgets it.
func (s *scope) staleGates(stages []spec.Stage, waits map[string]int) {
	detail, committed := "", map[string]bool{}
	for i := range stages {
		if commit := stages[i].Commit; commit != nil {
			committed[commit.Tool] = true // an act, and no verdict
		}
	}
	for i := range stages {
		commit := stages[i].Commit
		if detail = cmp.Or(firstDetail(&stages[i]), detail); detail == "" || commit == nil {
			continue
		}
		commit.When.Atoms(func(atom *spec.Guard, negated bool) {
			if atom.Kind == "called_ok" && !negated && waits[atom.CalledOK] == 0 && !committed[atom.CalledOK] {
				s.warn(atom.At("called_ok"), ruleStaleResult, "no stage waits for '%s', so it is not called again when the caller corrects "+
					"a slot such as '%s'; finish a stage before this one on that call", atom.CalledOK, detail)
			}
		})
	}
}

// awaitedCalls gives the place of each tool that a stage's way onward needs, other than its own commit.
func awaitedCalls(stage *spec.Stage) map[string]spec.Origin {
	calls := map[string]spec.Origin{}
	add := func(atom *spec.Guard, negated bool) {
		if atom.Kind == "called_ok" && !negated && (stage.Commit == nil || stage.Commit.Tool != atom.CalledOK) {
			calls[atom.CalledOK] = atom.At("called_ok")
		}
	}
	for i := range stage.Next {
		stage.Next[i].When.Atoms(add)
	}
	if stage.Done != nil {
		stage.Done.Atoms(add)
	}
	return calls
}

// leadingToCommit returns the ids of the stages that some committing stage follows.
func leadingToCommit(stages []spec.Stage) map[string]bool {
	before, leads := map[string][]string{}, map[string]bool{}
	var pending []string
	for i := range stages {
		stage := &stages[i]
		before[stage.ID] = append(before[stage.ID], stage.After...)
		for _, next := range stage.Next {
			before[next.To] = append(before[next.To], stage.ID)
		}
		if stage.Commit != nil {
			pending = append(pending, stage.ID)
		}
	}
	for i := 0; i < len(pending); i++ {
		for _, id := range before[pending[i]] {
			if !leads[id] {
				leads[id], pending = true, append(pending, id)
			}
		}
	}
	return leads
}

// firstDetail returns a slot of the stage that is not a yes, or "".
func firstDetail(stage *spec.Stage) string {
	slots := conversation.Slots(stage)
	if i := slices.IndexFunc(slots, func(slot string) bool { return !isConsent(slot) }); i >= 0 {
		return slots[i]
	}
	return ""
}
