package prove

import (
	"encoding/json"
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

// Report is the result of proving one spec.
type Report struct {
	// Source names the input. It is left for the caller to set.
	Source string `json:"source,omitempty"`
	// Exhaustive means that every call was tried. If not, Reason says why, and there may be more to find.
	Exhaustive bool   `json:"exhaustive"`
	Reason     string `json:"reason,omitempty"`
	// States counts the distinct states that were explored.
	States int `json:"states"`
	// Assumed lists the keys that nothing in the spec writes, and that the application was taken to set.
	Assumed []string `json:"assumed,omitempty"`
	// Findings has the errors first. It is never nil.
	Findings []Finding `json:"findings"`
}

// Finding is one way in which a spec breaks a property.
type Finding struct {
	Severity check.Severity `json:"severity"`
	Property Property       `json:"property"`
	// Path is a JSON pointer. Line and Column start at 1, and a column counts code points.
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	// Scenario is a shortest script that leads there. It passes, and ends by asserting the bad state.
	// There is none if no path does, or the path needs what a scenario cannot say.
	Scenario json.RawMessage `json:"scenario,omitempty"`
	// Story tells the path in sentences.
	Story []string `json:"-"`
}

// Errors counts the findings that are not warnings.
func (r *Report) Errors() int {
	if i := slices.IndexFunc(r.Findings, func(f Finding) bool { return f.Severity != check.Error }); i >= 0 {
		return i
	}
	return len(r.Findings)
}
