package prove

import (
	"strings"
	"testing"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/sim"
)

func parse(t testing.TB, text string) *jsondoc.Document {
	t.Helper()
	doc, err := jsondoc.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

// proveText also replays each scenario from its JSON, and checks that it ends by asserting something.
func proveText(t testing.TB, text string, options Options) *Report {
	t.Helper()
	doc := parse(t, text)
	report, err := Spec(t.Context(), doc, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range report.Findings {
		if doc.Root.Find(f.Path) == nil {
			t.Errorf("%s points nowhere", f.Path)
		}
		if f.Scenario == nil {
			continue
		}
		scenario := parse(t, string(f.Scenario))
		if result := sim.Load(doc).Run(sim.Read(scenario)); !result.Passed {
			t.Errorf("%s fails: %v", f.Scenario, result.Failures)
		}
		if steps := scenario.Root.Member("steps").Children; !strings.Contains(scenario.Source(steps[len(steps)-1]), `"expect_`) {
			t.Errorf("%s does not end with an assertion", f.Scenario)
		}
	}
	return report
}
