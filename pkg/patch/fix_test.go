package patch

import (
	"fmt"
	"strings"
	"testing"

	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/jsondoc"
)

func parse(t *testing.T, text string) *jsondoc.Document {
	t.Helper()
	doc, err := jsondoc.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func offering(ops ...jsondoc.Op) *check.Report {
	report := &check.Report{}
	for _, op := range ops {
		report.Diagnostics = append(report.Diagnostics, check.Diagnostic{Fix: &check.Fix{Patch: []jsondoc.Op{op}}})
	}
	return report
}

func TestFixPassesOverFixesThatFailOrGoInCircles(t *testing.T) {
	repair, err := fix(parse(t, `{"a":1}`), false, func(*jsondoc.Document) *check.Report {
		return offering(jsondoc.Remove("/missing"), jsondoc.Move("/a", "/b"), jsondoc.Move("/b", "/a"), jsondoc.Add("/c", 2))
	})
	if err != nil || len(repair.Fixed) > 4 || repair.Spec.Root.Member("c") == nil {
		t.Errorf("got %+v, %v", repair, err)
	}
}

func TestFixEndsWhenFixesNeverDo(t *testing.T) {
	_, err := fix(parse(t, `[]`), false, func(*jsondoc.Document) *check.Report { return offering(jsondoc.Add("/-", "more")) })
	if err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

func repeated(count int, format string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = strings.ReplaceAll(format, "#", fmt.Sprintf("%04d%04[1]d%04[1]d", i))
	}
	return strings.Join(items, ",")
}

func TestManyFaultsTakeFewChecks(t *testing.T) {
	const count = 5000
	stage := `{"id":"s#","say":"Go on.","allow":["get"],"done":{"called_ok":"get"}}`
	spec := func(tools, stages string) string {
		return `{"name":"n","tools":[` + tools + `],"conversation":{"name":"c","stages":[` + stages + `]}}`
	}
	clean := spec(`{"name":"get"}`, repeated(count, stage))
	for name, broken := range map[string]string{
		"misspelt fields": strings.ReplaceAll(clean, `"allow"`, `"alow"`),
		"misspelt tools":  strings.ReplaceAll(clean, `["get"]`, `["gett"]`),
		"repeated tools":  spec(repeated(500, `{"name":"get"}`), repeated(count, stage)),
	} {
		checks := 0
		repair, err := fix(parse(t, broken), false, func(doc *jsondoc.Document) *check.Report {
			checks++
			return inspect(doc)
		})
		if err != nil || repair.Spec.Text != clean || checks > 10 {
			t.Errorf("%s: %d checks made %d fixes: %v", name, checks, len(repair.Fixed), err)
		}
	}
}

func TestManySlotsAndSignalsTakeFewChecks(t *testing.T) {
	const count = 3000
	for _, waits := range []string{`"collect":["slot#"]`, `"done":{"is_true":"intent:#-#-#"}`} {
		stages := repeated(count, `{"id":"s#","say":"Go on.",`+waits+`}`)
		checks := 0
		repair, err := fix(parse(t, `{"name":"n","conversation":{"name":"c","stages":[`+stages+`]}}`), false, func(doc *jsondoc.Document) *check.Report {
			checks++
			return inspect(doc)
		})
		if err != nil || len(repair.Fixed) != count || len(repair.Report.Diagnostics) > 0 || checks > 15 {
			t.Errorf("%s: %d checks made %d fixes: %v", waits, checks, len(repair.Fixed), err)
		}
	}
}

func TestFootprintKeepsConflictingFixesApart(t *testing.T) {
	named := func(name, other string) map[string]any { return map[string]any{"name": name, "other": other} }
	for _, c := range []struct {
		first, second jsondoc.Op
		together      bool
	}{
		{jsondoc.Replace("/a/0", 1), jsondoc.Replace("/a/1", 1), true},
		{jsondoc.Remove("/a/0"), jsondoc.Remove("/a/1"), true},
		{jsondoc.Add("/a/-", named("x", "")), jsondoc.Add("/a/-", named("y", "")), true},
		{jsondoc.Add("/a/-", named("x", "1")), jsondoc.Add("/a/-", named("x", "2")), false},
		{jsondoc.Add("/a/-", map[string]any{"field": "x", "to": "1"}), jsondoc.Add("/a/-", map[string]any{"field": "x", "to": "2"}), false},
		{jsondoc.Add("/a/0", 1), jsondoc.Replace("/a/1/b", 1), false},
		{jsondoc.Move("/a", "/b"), jsondoc.Replace("/a/c", 1), false},
		{jsondoc.Move("/a", "/c"), jsondoc.Move("/b", "/c"), false},
		{jsondoc.Replace("/a/b", 1), jsondoc.Replace("", 1), false},
	} {
		for _, pair := range [][2]jsondoc.Op{{c.first, c.second}, {c.second, c.first}} {
			if taken := (footprint{}); !taken.claim(pair[:1]) || taken.claim(pair[1:]) != c.together {
				t.Errorf("%v: want together = %t", pair, c.together)
			}
		}
	}
}
