package gen

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/adk/adk/internal/corpus"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/sim"
)

func TestLossesAreNamed(t *testing.T) {
	const gate, once = `{"never_until":{"tool":"t","until":{"is_true":"yes"}}}`, `{"once":"t"}`
	for name, test := range map[string]struct{ step, constraints, path, kept string }{
		"none":          {`"allow":["t"]`, gate + "," + once, "", `"commit":{"tool":"t","when":{"is_true":"yes"}}`},
		"no allow list": {`"$comment":"mine"`, gate + "," + once, "", `"$comment":"mine","allow":["t","u"]`},
		"first gate":    {`"gate":{"is_true":"open"}`, "", "/flow/steps/0/gate", `{"is_true":"open"}`},
		"deny":          {`"allow":["t","u"],"deny":["u"]`, "", "/flow/steps/0/deny", `"allow":["t"]`},
		"reset":         {`"allow":[]`, `{"reset":{"steps":["a"],"when":{"is_true":"again"}}}`, "/flow/constraints/0", `"id":"a"`},
		"gate alone":    {`"allow":["t"]`, gate, "/flow/constraints/0", `"when":{"is_true":"yes"}`},
		"once alone":    {`"allow":["t"]`, once, "/flow/constraints/0", `"commit":{"tool":"t"`},
		"never listed":  {`"allow":["u"]`, gate + "," + once, "/flow/constraints/0", `"when":{"is_true":"yes"}`},
		"unknown field": {`"remark":"mine"`, "", "/flow/steps/0/remark", `"id":"a"`},
	} {
		t.Run(name, func(t *testing.T) {
			converted, err := Conversation(parse(t, fmt.Sprintf(
				`{"tools":[{"name":"t"},{"name":"u"}],"flow":{"steps":[{"id":"a","done":{"called_ok":"t"},%s}],"constraints":[%s]}}`,
				test.step, test.constraints)))
			must(t, err)
			var paths []string
			for _, loss := range converted.Losses {
				paths = append(paths, loss.Path)
			}
			if !slices.Equal(paths, strings.Fields(test.path)) {
				t.Errorf("losses are %v, want one at %q", converted.Losses, test.path)
			}
			if text := jsondoc.Compact(converted.Spec.Root.Value()); !strings.Contains(text, test.kept) {
				t.Errorf("no %s in %s", test.kept, text)
			}
		})
	}
}

func TestConversionThatWouldMultiplyIsRefused(t *testing.T) {
	var steps, edges []string
	for i := range 2000 {
		steps = append(steps, fmt.Sprintf(`{"id":"s%d","terminal":true}`, i))
		edges = append(edges, fmt.Sprintf(`{"step":"s%d","when":{"done":"s%d"}}`, i, i))
	}
	doc := parse(t, fmt.Sprintf(`{"steps":[%s,{"id":"z","terminal":true,"after":[%s]}]}`, strings.Join(steps, ","), strings.Join(edges, ",")))
	if _, err := Conversation(doc); !errors.Is(err, ErrLimit) {
		t.Errorf("got %v, want a limit", err)
	}
}

func TestRealFlowsKeepPassingTheirScripts(t *testing.T) {
	for _, path := range corpus.Glob(t, "flow/*.json") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			converted, err := Conversation(load(t, path))
			must(t, err)
			if converted.Losses != nil {
				t.Errorf("losses: %v", converted.Losses)
			}
			for _, result := range sim.Load(converted.Spec).Replay() {
				if !result.Passed {
					t.Errorf("%s: %v", result.Name, result.Failures)
				}
			}
		})
	}
}
