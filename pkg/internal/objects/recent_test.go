package objects

import (
	"slices"
	"testing"
)

func TestRecentKeepsToItsLimits(t *testing.T) {
	r, revisions := NewRecent(3, 10), map[string]Revision{}
	for _, step := range []struct {
		key  string
		size int
		want []string
	}{
		{"a", 4, []string{"a"}},
		{"a", 4, []string{"a"}},
		{"b", 6, []string{"a", "b"}},
		{"c", 1, []string{"b", "c"}},
		{"d", 1, []string{"b", "c", "d"}},
		{"e", 1, []string{"c", "d", "e"}},
		{"f", 11, []string{"f"}},
	} {
		info, err := r.Put(t.Context(), step.key, make([]byte, step.size), revisions[step.key])
		if revisions[step.key] = info.Revision; err != nil || !slices.Equal(r.objects.Keys(), step.want) {
			t.Fatalf("after %s it keeps %v, not %v: %v", step.key, r.objects.Keys(), step.want, err)
		}
	}
}
