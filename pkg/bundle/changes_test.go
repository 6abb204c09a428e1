package bundle

import (
	"fmt"
	"strings"
	"testing"
)

func TestChanges(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`{"name":"a","x":4}`, `{"x":4.0, "name":"a"}`, ``},
		{`{"name":"a"}`, `{"name":"b","voice":null}`, `changed field name`},
		{`{"name":"a"}`, `{"name":"a","voice":null}`, `changed field the form of the document`},
		{`{"name":"a"}`, `{"name":"a","tools":[]}`, `changed field tools`},
		{`{"tools":[{"name":"a"},{"name":"b"}]}`, `{"tools":[{"name":"b","http":{}},{"name":"c"}]}`, `removed tool a; changed tool b http; added tool c`},
		{`{"tools":[{"name":"a"},{"name":"a"}]}`, `{"tools":[{"name":"a"},7]}`, `removed tool a#1; added tool #1`},
		{`{"steps":[{"id":"s","gate":{"is_true":"x"}}]}`, `{"flow":{"steps":[{"id":"s"}]}}`, `removed gate s gate {"is_true":"x"}`},
		{`{"steps":[{"id":"s","deny":["pay"]}]}`, `{"steps":[]}`, `removed stage s; removed gate s deny ["pay"]`},
		{`{"steps":[],"constraints":[{"once":"a"},{"once":"b"}]}`, `{"steps":[],"constraints":[{"once":"b"}]}`, `removed gate constraints {"once":"a"}`},
		{
			`{"conversation":{"name":"a","overlays":[{"name":"x"},{"name":"y","stages":[{"id":"s"}]}]}}`,
			`{"conversation":{"name":"b","overlays":[{"name":"y","stages":[{"id":"s","say":"Hi"}]},{"name":"x"}]}}`,
			`changed stage y s say; reordered field overlays; changed field conversation.name`,
		},
		{
			`{"skills":[{"name":"k","tools":[{"name":"pay","effect":{"kind":"commit"}}]}]}`,
			`{"skills":[{"name":"k","tools":[{"name":"pay","effect":{"kind":"read"}}]}]}`,
			`changed gate k pay effect {"kind":"commit"} {"kind":"read"}`,
		},
		{`{"fragments":{"f":{"steps":[]}}}`, `{"fragments":{"f":{"steps":[{"id":"s"}]}}}`, `added stage f s`},
		{`[1]`, `"a"`, `changed field the form of the document`},
	} {
		var lines []string
		for _, change := range Changes(parse(t, c.from), parse(t, c.to)) {
			line := fmt.Sprintln(change.Action, change.Kind, change.Name, strings.Join(change.Fields, ","), change.Before, change.After)
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
		if got := strings.Join(lines, "; "); got != c.want {
			t.Errorf("from %s to %s:\n got %s\nwant %s", c.from, c.to, got, c.want)
		}
	}
}
