package jsondoc_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/adk/adk/pkg/jsondoc"
)

func checkDiff(t failer, from, to *jsondoc.Document) []jsondoc.Op {
	t.Helper()
	patch := jsondoc.Diff(from, to)
	got, err := from.Apply(patch)
	if err != nil || !jsondoc.Equal(got.Root.Value(), to.Root.Value()) {
		t.Fatalf("the diff of %s and %s does not lead there: %v", from.Text, to.Text, err)
	}
	return patch
}

func TestDiffIsSmall(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`{"a":1.0,"b":"\u0041"}`, `{"b":"A","a":1}`, `[]`},
		{`{"a":1}`, `{"a":1,"b":{"z":1,"y":null}}`, batch(add("/b", `{"z":1,"y":null}`))},
		{`{"a/b":[1],"c":2}`, `{"d":[1]}`, batch(move("/a~1b", "/d"), remove("/c"))},
		{`[1,2,3]`, `[0,1,2,3]`, batch(add("/0", "0"))},
		{`[1,2,3,4]`, `[2,3,4,1]`, batch(move("/0", "/3"))},
		{`[{"n":"a"},{"n":"b"}]`, `[{"n":"b","x":1}]`, batch(remove("/0"), add("/0/x", "1"))},
		{`[{"n":"b"}]`, `[{"n":"a"},{"n":"b","x":1}]`, batch(add("/0", `{"n":"a"}`), add("/1/x", "1"))},
		{`{"a":[]}`, `{"a":{}}`, `[{"op":"replace","path":"/a","value":{}}]`},
	} {
		if got, _ := json.Marshal(checkDiff(t, document(t, c.from), document(t, c.to))); string(got) != c.want {
			t.Errorf("%s to %s: got %s, want %s", c.from, c.to, got, c.want)
		}
	}
}

func TestDiffOfManyScatteredChanges(t *testing.T) {
	var from, to []string
	for i := range 2000 {
		from = append(from, fmt.Sprintf(`{"id":%d,"on":false}`, i))
		to = append(to, fmt.Sprintf(`{"id":%d,"on":%t}`, i, i%2 == 0))
	}
	if patch := checkDiff(t, document(t, batch(from...)), document(t, batch(to...))); len(patch) != 1000 {
		t.Errorf("1000 changes took %d operations", len(patch))
	}
}
