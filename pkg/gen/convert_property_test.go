package gen

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/jsondoc"
)

type object = map[string]any

var (
	someTools = []string{"t", "u", "v"}
	someKeys  = []string{"a", "b", "c"}
)

func pick(t *rapid.T, from ...string) string { return rapid.SampledFrom(from).Draw(t, "pick") }

func oneIn(t *rapid.T, n int) bool { return rapid.IntRange(1, n).Draw(t, "chance") == n }

func subset(t *rapid.T, from []string, n int) (some []any) {
	some = []any{}
	for _, name := range from {
		if oneIn(t, n) {
			some = append(some, name)
		}
	}
	return some
}

func someGuard(t *rapid.T, ids []string) any {
	switch kind := pick(t, "is_true", "is_true", "called_ok", "captured", "done", "not", "any"); kind {
	case "called_ok":
		return object{kind: pick(t, someTools...)}
	case "captured":
		return object{kind: []any{pick(t, someKeys...)}}
	case "done":
		return object{kind: pick(t, ids...)}
	case "not":
		return object{kind: someGuard(t, ids)}
	case "any":
		return object{kind: []any{someGuard(t, ids), object{"is_true": pick(t, someKeys...)}}}
	}
	return object{"is_true": pick(t, someKeys...)}
}

func someFlow(t *rapid.T) *jsondoc.Document {
	ids := []string{"s0", "s1", "s2", "s3"}[:rapid.IntRange(1, 4).Draw(t, "steps")]
	steps, constraints, tools := []any{}, []any{object{"require": subset(t, ids, 2)}}, []any{}
	for i, id := range ids {
		after := subset(t, ids[:i], 2)
		for j := range after {
			if oneIn(t, 2) {
				after[j] = object{"step": after[j], "when": someGuard(t, ids)}
			}
		}
		step := object{
			"id": id, "after": after, "join": pick(t, "all", "any"), "allow": subset(t, someTools, 2),
			"done": someGuard(t, ids), "terminal": oneIn(t, 6),
		}
		if oneIn(t, 5) {
			step["gate"] = someGuard(t, ids)
		}
		for _, earlier := range subset(t, ids[:i], 4) {
			constraints = append(constraints, object{"before": []any{earlier, id}})
		}
		steps = append(steps, step)
	}
	for _, tool := range someTools {
		tools = append(tools, object{"name": tool})
		for range rapid.IntRange(0, 2).Draw(t, "gates") {
			constraints = append(constraints, object{"never_until": object{"tool": tool, "until": someGuard(t, ids)}})
			if !oneIn(t, 10) {
				constraints = append(constraints, object{"once": tool})
			}
		}
	}
	return parse(t, jsondoc.Compact(object{
		"tools": tools, "flow": object{"steps": steps, "constraints": constraints, "ambient": subset(t, someTools, 5)},
	}))
}

// A conversation with no losses moves as its flow does. One with losses still keeps every gate.
func TestConversationBehavesAsItsFlow(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		must(t, flag.Set("rapid.seed", "1"))
		must(t, flag.Set("rapid.checks", "1500"))
	}
	exact := 0
	rapid.Check(t, func(t *rapid.T) {
		doc := someFlow(t)
		converted, err := Conversation(doc)
		must(t, err)
		source, result := check.Document(doc), check.Document(converted.Spec)
		for _, constraint := range source.Agent.Flow.Constraints {
			if gate := constraint.NeverUntil; gate != nil && !result.Program.Commits(gate.Tool) {
				t.Fatalf("the gate of %s is gone: %s", gate.Tool, converted.Spec.Text)
			}
		}
		if converted.Losses != nil {
			return
		}
		exact++
		flow, talk := source.Program.New(nil), result.Program.New(nil)
		for range 20 {
			if difference := compare(source, flow, talk); difference != "" {
				t.Fatalf("%s\n%s\n%s", difference, doc.Text, converted.Spec.Text)
			}
			event, key, tool, value := pick(t, "set", "turn", "tool", "remove"), pick(t, someKeys...), pick(t, someTools...), !oneIn(t, 3)
			for _, m := range []*engine.Machine{flow, talk} {
				switch event {
				case "set":
					m.Set(object{key: value})
				case "turn":
					m.Turn(true)
				case "tool":
					m.ToolSucceeded(tool, nil)
				default:
					m.Remove(key)
				}
			}
		}
	})
	if exact < 100 {
		t.Errorf("only %d flows converted without loss", exact)
	}
}

func compare(source *check.Report, flow, talk *engine.Machine) string {
	listed := map[string]bool{}
	for _, step := range source.Agent.Flow.Steps {
		if flow.IsActive(step.ID) != talk.IsActive(step.ID) || flow.IsDone(step.ID) != talk.IsDone(step.ID) {
			return step.ID + " differs"
		}
		for _, tool := range step.Allow {
			listed[tool] = listed[tool] || flow.IsActive(step.ID)
		}
	}
	for _, tool := range someTools {
		committed := false
		for _, constraint := range source.Agent.Flow.Constraints {
			committed = committed || constraint.Once == tool
		}
		if mayBeStricter := committed && !listed[tool]; flow.Admits(tool) != talk.Admits(tool) && (talk.Admits(tool) || !mayBeStricter) {
			return fmt.Sprintf("the flow admits %s: %t", tool, flow.Admits(tool))
		}
	}
	if flow.Complete() != talk.Complete() || !slices.Equal(flow.Status().MissingRequirements, talk.Status().MissingRequirements) {
		return "completion differs"
	}
	return ""
}
