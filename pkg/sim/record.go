package sim

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/journal"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/jsondoc"
)

// Recording is a scenario, or a task scenario, that is built from the journal of a call.
// It marshals as one.
type Recording struct {
	Name  string `json:"name"`
	Steps []any  `json:"steps"`
	// Masked means that the steps set redacted values. A guard that reads more of one than
	// whether it is set, or has changed, will judge the mask.
	Masked bool `json:"-"`
	// Cut means that the call was cut off and resumed. The steps end there, since no scenario starts from a snapshot.
	Cut bool `json:"-"`

	sequence any
}

type object = map[string]any

// implied are the prefixes of keys that a replay works out for itself, or never reads.
var implied = []string{
	state.Session, state.Flow, state.Derived, state.Repair, state.Correction, state.Meta, state.Idempotency, state.Background, state.Decision,
}

// Add takes the journal's next entry.
func (r *Recording) Add(node *jsondoc.Node) error {
	entry, _ := node.Value().(object)
	key, isEntry := entry["key"].(string)
	if _, hasValue := entry["new"]; !isEntry || !hasValue {
		return errors.New("this is no journal entry, which has 'key' and 'new': give the file that adk-run --journal wrote")
	}
	if r.Cut = r.Cut || key == journal.Resumed; r.Cut && r.sequence == nil {
		return errors.New("this journal begins with a resumed call, and a scenario replays one from its start")
	} else if r.Cut {
		return nil
	}
	if r.sequence == nil {
		r.sequence = entry["sequence"]
	} else if jsondoc.Equal(r.sequence, entry["sequence"]) {
		return errors.New("a second call begins here, and a scenario replays one")
	}
	origin, _ := entry["origin"].(string)
	if r.mark(key, origin, entry["new"]) {
		return nil
	}
	// A journal with "delta" is another program's, whose origins do not say who wrote.
	chosen := (origin == "set" || origin == "tool") && entry["delta"] == nil
	switch {
	case origin == journal.ByEngine || state.Under(key, implied...) && !chosen:
	case entry["new"] == nil && entry["null"] != true:
		r.add(object{"remove": object{"key": key}})
	default:
		r.Masked = r.Masked || strings.Contains(jsondoc.Compact(entry["new"]), journal.Masked)
		r.add(object{"set": object{"key": key, "value": entry["new"]}})
	}
	return nil
}

func (r *Recording) add(steps ...any) { r.Steps = append(r.Steps, steps...) }

// mark adds the steps for an event, and reports whether the entry is one.
func (r *Recording) mark(key, origin string, value any) bool {
	details, _ := value.(object)
	tool, named := details["tool"].(string)
	switch {
	case key == journal.Turn && origin == journal.Uncounted:
		r.add("uncounted_turn", activeStep(value))
	case key == journal.Turn:
		r.add("turn", activeStep(value))
	case key == journal.Latch:
		r.add("latch", activeStep(value))
	case key == journal.Interrupted:
		r.add("interrupt")
	case key == journal.ToolCall && named:
		r.add(object{"expect_allowed": tool})
	case key == journal.ToolDenied && named && origin != journal.ByRuntime:
		r.add(object{"expect_denied": tool})
	case key == journal.ToolResult && named:
		r.add(object{"tool_result": object{"tool": tool, "ok": details["ok"] == true}})
	case key == journal.ToolLost: // no step leaves an outcome open
	case key == journal.TaskStep && details["event"] == "memory":
		r.Steps = slices.Insert(r.Steps, max(r.lastCause(), 0), value)
	case key == journal.TaskStep && details != nil:
		r.add(value)
	case key == journal.TaskExtraction && r.lastCause() >= 0:
		r.addFixtures("extraction", details)
	case key == journal.TaskExtractionErrors && r.lastCause() >= 0:
		r.addFixtures("extraction_errors", details)
	default:
		return false
	}
	return true
}

func (r *Recording) addFixtures(member string, more object) {
	cause, fixtures := r.Steps[r.lastCause()].(object), object{}
	earlier, _ := cause[member].(object)
	maps.Copy(fixtures, earlier)
	maps.Copy(fixtures, more)
	cause[member] = fixtures
}

func activeStep(stages any) any {
	if list, _ := stages.([]any); len(list) > 0 {
		return object{"expect_active": list}
	}
	return "expect_idle"
}

// lastCause finds the latest task step that can start a service. A replay finishes the service within that step.
func (r *Recording) lastCause() int {
	for i, step := range slices.Backward(r.Steps) {
		if step, _ := step.(object); step["event"] == "command" || step["event"] == "finish" || step["event"] == "observe" {
			return i
		}
	}
	return -1
}
