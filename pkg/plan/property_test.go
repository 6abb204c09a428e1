package plan_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/adk/adk/internal/seeded"
	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/plan"
)

type (
	object = map[string]any
	list   = []any
)

// These names clash with all that an answer may add.
var (
	toolNames = list{"pay", "book_table", "book-table", "look", "handoff_to_staff"}
	slotNames = list{"pin", "card_number", "size", "pay_confirmed"}
	stageIDs  = []string{"transfer", "confirm_pay", "confirm_book_table", "a", "b", "c"}
)

func some(t *rapid.T, names list) list {
	return rapid.SliceOfDistinct(rapid.SampledFrom(names), rapid.ID).Draw(t, "names")
}

func maybe(t *rapid.T, record object, key string, value any) {
	if rapid.Bool().Draw(t, key) {
		record[key] = value
	}
}

func drawStages(t *rapid.T, ids []string) (stages list) {
	for i, id := range ids {
		stage := object{"id": id, "allow": some(t, toolNames), "collect": some(t, slotNames), "done": object{"is_set": "size"}}
		maybe(t, stage, "commit", object{"tool": rapid.SampledFrom(toolNames).Draw(t, "tool"), "when": object{"is_true": "yes"}})
		maybe(t, stage, "join", "any")
		if i > 0 {
			maybe(t, stage, "after", list{ids[i-1]})
		}
		if later := ids[i+1:]; len(later) > 0 {
			maybe(t, stage, "next", list{object{"to": rapid.SampledFrom(later).Draw(t, "to"), "when": object{"is_set": "size"}}})
			maybe(t, stage, "repair", object{"escalate_to": rapid.SampledFrom(later).Draw(t, "escalation")})
		} else {
			maybe(t, stage, "terminal", true)
		}
		stages = append(stages, stage)
	}
	return stages
}

func drawSpec(t *rapid.T) *jsondoc.Document {
	var tools list
	for _, name := range toolNames {
		tool := object{"name": name, "parameters": object{"type": "object", "properties": object{"size": object{}}, "required": list{"size"}}}
		maybe(t, tool, "description", "Does it.")
		tools = append(tools, tool)
	}
	spec := object{"tools": tools}
	maybe(t, spec, "modality", "audio")
	maybe(t, spec, "state", object{"pay_confirmed": object{"default": rapid.Bool().Draw(t, "default")}})
	maybe(t, spec, "extract", list{object{"name": "caller_signals", "instruction": "i", "schema": object{"properties": object{"size": object{}}}}})
	if count := rapid.IntRange(0, 4).Draw(t, "stages"); count > 0 {
		conversation := object{"name": "c", "stages": drawStages(t, stageIDs[:count])}
		maybe(t, conversation, "overlays", list{object{"name": "handoff", "trigger": object{"is_true": "intent:x"}, "stages": drawStages(t, stageIDs[4:])}})
		maybe(t, conversation, "policies", list{object{"kind": "redact", "keys": some(t, slotNames)}})
		spec["conversation"] = conversation
	} else {
		flow := object{"steps": list{object{"id": "s", "allow": some(t, toolNames), "done": "always"}}}
		maybe(t, flow, "constraints", list{object{"never_until": object{"tool": "pay", "until": object{"is_true": "yes"}}}})
		spec["flow"] = flow
	}
	return parse(jsondoc.Compact(spec))
}

func TestValidAnswersKeepASpecValid(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		start := plan.Draft{Spec: drawSpec(t)}
		if !check.Document(start.Spec).Valid {
			t.Skip("the spec is invalid from the start")
		}
		draft := start
		var answers []plan.Answer
		for questions := draft.Questions(); len(questions) > 0; questions = draft.Questions() {
			q := rapid.SampledFrom(questions).Draw(t, "question")
			if slices.Contains(draft.Applied, q.ID) {
				t.Fatalf("%s is open again", q.ID)
			}
			option := rapid.SampledFrom(q.Options).Draw(t, "option")
			answer := plan.Answer{ID: q.ID, Choice: option.Value, Value: fmt.Sprint("https://example.com/", len(answers))}
			var err error
			if draft, err = draft.Answer(answer); err == nil {
				err = check.Document(draft.Spec).Err()
			}
			if answers = append(answers, answer); err != nil {
				t.Fatalf("%v: %v in %s", answer, err, draft.Spec.Text)
			}
		}
		if !plan.Make(draft.Spec, draft.Decisions).Ready {
			t.Fatal("no question is open, yet the spec is not ready")
		}
		if batch, err := start.Answer(answers...); err != nil || batch.Spec.Text != draft.Spec.Text {
			t.Fatalf("one batch gave another spec than answers one at a time: %v", err)
		}
	})
}
