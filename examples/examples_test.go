package examples_test

import (
	"os"
	"testing"

	"github.com/adk/adk/examples"
	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/prove"
	"github.com/adk/adk/pkg/sim"
)

func each(t *testing.T, test func(*testing.T, examples.Example, *jsondoc.Document)) {
	for _, example := range examples.List() {
		t.Run(example.Name, func(t *testing.T) {
			text, _ := examples.Get(example.Name)
			doc, err := jsondoc.Parse(text)
			if err != nil {
				t.Fatal(err)
			}
			test(t, example, doc)
		})
	}
}

func TestEachIsCleanAndPasses(t *testing.T) {
	each(t, func(t *testing.T, example examples.Example, doc *jsondoc.Document) {
		suite := sim.Load(doc)
		if diagnostics := suite.Report().Diagnostics; len(diagnostics) > 0 {
			t.Fatal(diagnostics)
		}
		if agent := suite.Report().Agent; agent.Name != example.Name || example.Description == "" || agent.Settings != nil && agent.Settings.Ignore != nil {
			t.Error("an example has its file's name and a description, and ignores no rule")
		}
		results := suite.Replay()
		if len(results) < 2 {
			t.Errorf("it has %d scripts", len(results))
		}
		for _, result := range results {
			if !result.Passed {
				t.Errorf("%s: %v", result.Name, result.Failures)
			}
		}
	})
}

func TestEachProvesFreeOfErrors(t *testing.T) {
	each(t, func(t *testing.T, _ examples.Example, doc *jsondoc.Document) {
		report, err := prove.Spec(t.Context(), doc, prove.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if !report.Exhaustive {
			t.Errorf("not exhaustive: %s", report.Reason)
		}
		for _, finding := range report.Findings {
			if finding.Severity == check.Error {
				t.Errorf("line %d: %s", finding.Line, finding.Message)
			}
		}
	})
}

func TestGet(t *testing.T) {
	want, err := os.ReadFile("bike-shop.json")
	if got, found := examples.Get("bike-shop"); err != nil || !found || string(got) != string(want) {
		t.Errorf("bike-shop: found %t, error %v", found, err)
	}
	for _, name := range []string{"", "absent", "drafts/bike-shop", "../go"} {
		if _, found := examples.Get(name); found {
			t.Errorf("found %q", name)
		}
	}
}
