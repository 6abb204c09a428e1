package prove

import (
	"fmt"
	"slices"

	"github.com/adk/adk/internal/spelling"
	"github.com/adk/adk/pkg/check"
)

// Property is something that no call should be able to do.
type Property string

// The properties. Later releases may add more.
const (
	GateBypassed          Property = "gate_bypassed"
	DoubleCommit          Property = "double_commit"
	DeadEnd               Property = "dead_end"
	Limbo                 Property = "limbo"
	Unreachable           Property = "unreachable"
	EndlessDigression     Property = "endless_digression"
	Invariant             Property = "invariant"
	CommitAfterCorrection Property = "commit_after_correction"
	CommitOutsideStage    Property = "commit_outside_stage"
	TwoEndings            Property = "two_endings"
)

// Rule describes a property.
type Rule struct {
	Property Property
	Severity check.Severity
	Meaning  string
}

// Rules lists the properties, errors first.
func Rules() []Rule {
	return []Rule{
		{GateBypassed, check.Error, "A tool is admitted while one of its gates is shut."},
		{DoubleCommit, check.Error, "A tool that should succeed once can succeed again, with no correction in between."},
		{Invariant, check.Error, "A tool is admitted while the guard of an invariant fails."},
		{DeadEnd, check.Error, "A call can get to where it can reach no ending."},
		{Limbo, check.Error, "Nothing is active, the call has not ended, and tools are admitted."},
		{EndlessDigression, check.Error, "A digression never closes, or opens again for ever."},
		{Unreachable, check.Error, "No call reaches a stage, or is admitted to a tool."},
		{CommitAfterCorrection, check.Warning, "A committed tool can succeed again after the caller corrects a slot."},
		{CommitOutsideStage, check.Warning, "A tool that should succeed once is admitted outside its step, or after an ending."},
		{TwoEndings, check.Warning, "One call reaches two endings, or goes on after one."},
	}
}

// Ignorable reports whether a property is a warning, which is all that can be ignored.
// The error says that there is no such property.
func Ignorable(name string) (bool, error) {
	var names []string
	for _, rule := range Rules() {
		if names = append(names, string(rule.Property)); rule.Property == Property(name) {
			return rule.Severity == check.Warning, nil
		}
	}
	return false, fmt.Errorf("there is no property '%s'%s", name, spelling.Hint(name, names))
}

func rank(property Property) int {
	return slices.IndexFunc(Rules(), func(rule Rule) bool { return rule.Property == property })
}
