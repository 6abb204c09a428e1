package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/jsondoc"
)

// A row is a spec, with ' for ", and every diagnostic that it gives:
// "E rule /path" or "W rule /path", then "fix" or "review" if it has a fix.
type row struct {
	name, spec string
	want       []string
	// repaired holds, by pointer, values that the spec has once every fix is applied.
	repaired map[string]string
}

type (
	want     = []string
	repaired = map[string]string
)

const oneStep = `'flow':{'steps':[{'id':'s','terminal':true}]}`

// beside puts members beside a valid flow.
func beside(members string) string { return "{" + members + "," + oneStep + "}" }

// gated is a flow spec whose tool pay is gated by guard.
func gated(guard, members string) string {
	return `{` + members + `'flow':{'steps':[{'id':'s','terminal':true}],'ambient':['look'],` +
		`'constraints':[{'never_until':{'tool':'pay','until':` + guard + `}}]}}`
}

const gatePath = "/flow/constraints/0/never_until/until"

// writing declares the tools of gated, one of which sets state.
func writing(state string) string {
	return `'tools':[{'name':'pay'},{'name':'look','set_state':` + state + `}],`
}

// talk is a conversation of stages.
func talk(members, stages, rest string) string {
	return `{` + members + `'conversation':{'name':'c','stages':[` + stages + `]` + rest + `}}`
}

func skill(members string) string { return `{'skills':[{'name':'k','version':'1',` + members + `}]}` }

func parse(t testing.TB, text string) *jsondoc.Document {
	t.Helper()
	doc, err := jsondoc.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return doc
}

func quotes(text string) string { return strings.ReplaceAll(text, "'", `"`) }

func summary(d check.Diagnostic) string {
	line := fmt.Sprintf("%s %s %s", strings.ToUpper(string(d.Severity[:1])), d.Rule, d.Path)
	switch {
	case d.Fix == nil:
		return strings.TrimSpace(line)
	case d.Fix.Review:
		return line + " review"
	}
	return line + " fix"
}

func summaries(report *check.Report) (lines []string) {
	for _, d := range report.Diagnostics {
		lines = append(lines, summary(d))
	}
	return lines
}

func run(t *testing.T, rows []row) {
	for _, r := range rows {
		t.Run(r.name, func(t *testing.T) {
			doc := parse(t, quotes(r.spec))
			report := check.Document(doc)
			if got := summaries(report); !slices.Equal(got, r.want) {
				t.Fatalf("got %q\nwant %q\n%v", got, r.want, report.Diagnostics)
			}
			for _, d := range report.Diagnostics {
				checkAlone(t, doc, report, d)
			}
			fixed := repair(t, doc, true)
			for pointer, value := range r.repaired {
				node := fixed.Root.Find(pointer)
				if node == nil || !jsondoc.Equal(node.Value(), parse(t, quotes(value)).Root.Value()) {
					t.Errorf("%s is not %s in %s", pointer, value, fixed.Text)
				}
			}
		})
	}
}

// checkAlone applies one fix, which must remove its own fault and add no error.
func checkAlone(t *testing.T, doc *jsondoc.Document, before *check.Report, d check.Diagnostic) {
	t.Helper()
	if doc.Root.Find(d.Path) == nil {
		t.Errorf("%v points at nothing", d)
	}
	if d.Fix == nil {
		return
	}
	after := check.Document(apply(t, doc, d))
	if slices.ContainsFunc(after.Diagnostics, func(e check.Diagnostic) bool { return e.Path == d.Path && e.Message == d.Message }) {
		t.Errorf("%v outlives its fix", d)
	}
	if before.Agent != nil && len(after.Errors()) > len(before.Errors()) {
		t.Errorf("the fix of %v adds errors: %v", d, after.Err())
	}
}

func apply(t testing.TB, doc *jsondoc.Document, d check.Diagnostic) *jsondoc.Document {
	t.Helper()
	patched, err := doc.Apply(d.Fix.Patch)
	if err != nil {
		t.Fatalf("the fix of %v does not apply: %v\n%.2000s", d, err, doc.Text)
	}
	return patched
}

// repair applies the first fix until there is none.
func repair(t testing.TB, doc *jsondoc.Document, reviewed bool) *jsondoc.Document {
	t.Helper()
	for range 200 {
		diagnostics := check.Document(doc).Diagnostics
		i := slices.IndexFunc(diagnostics, func(d check.Diagnostic) bool { return d.Fix != nil && (reviewed || !d.Fix.Review) })
		if i < 0 {
			return doc
		}
		doc = apply(t, doc, diagnostics[i])
	}
	t.Fatalf("the fixes do not end: %v", check.Document(doc).Diagnostics)
	return nil
}
