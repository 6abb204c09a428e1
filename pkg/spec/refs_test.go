package spec_test

import (
	"slices"
	"testing"

	"github.com/adk/adk/pkg/spec"
)

func TestRefsPointAtTheNames(t *testing.T) {
	agent, err := spec.Parse([]byte(`{"steps":[{"id":"b","after":["a",{"step":"c","when":{"not":{"eq":["k","v"]}}}],"allow":["t","u"]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	spec.Refs(*agent, func(ref spec.Ref) { got = append(got, ref.Kind+" "+ref.Name+" "+ref.Pointer()) })
	want := []string{
		"stage a /steps/0/after/0", "stage c /steps/0/after/1/step", "key k /steps/0/after/1/when/not/eq/0",
		"tool t /steps/0/allow/0", "tool u /steps/0/allow/1",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
