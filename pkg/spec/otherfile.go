package spec

import (
	"reflect"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/jsondoc"
)

// otherFile names the files that live beside a spec and get passed in its place.
func otherFile(root *jsondoc.Node) string {
	steps := root.Member("steps")
	switch {
	case FormOf(root) == BareFlow && len(steps.Children) > 0 && !slices.ContainsFunc(steps.Children, hasID) &&
		slices.ContainsFunc(steps.Children, isScriptStep):
		return "a scenario"
	case root.Member("script") != nil && len(root.Children) <= len(shapeOf(reflect.TypeFor[Test]()).fields) &&
		FormOf(root) == Whole && root.Member("flow") == nil && root.Member("conversation") == nil:
		return "a test"
	case isDecisions(root):
		return "a decisions file"
	}
	return ""
}

func hasID(step *jsondoc.Node) bool { return step.Member("id") != nil }

func isScriptStep(step *jsondoc.Node) bool {
	kind := step.Text
	if len(step.Children) == 1 {
		kind = step.Children[0].Key
	}
	return step.Member("event") != nil || shapeOf(reflect.TypeFor[ScenarioStep]()).byName[kind] != nil
}

// isDecisions recognizes a flat object from question ids to choices.
func isDecisions(root *jsondoc.Node) bool {
	telling := false
	for _, member := range root.Children {
		if member.Kind != jsondoc.String {
			return false
		}
		switch member.Key {
		case "name", "instruction":
			telling = telling || member.Text == "text"
		case "greeting":
			telling = telling || slices.Contains([]string{"speak_first", "custom", "wait"}, member.Text)
		default:
			telling = telling || member.Key == "escalation" || member.Key == "disclosure" || strings.Contains(member.Key, ":")
		}
	}
	return telling
}
