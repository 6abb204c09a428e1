package prove

import (
	"encoding/json"
	"slices"

	"github.com/adk/adk/pkg/check"
)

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
