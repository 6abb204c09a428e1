package sim_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/adk/adk/internal/corpus"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/sim"
)

func parse(t testing.TB, text string) *jsondoc.Document {
	t.Helper()
	doc, err := jsondoc.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return doc
}

func parseFile(t testing.TB, path string) *jsondoc.Document {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, string(text))
}

func load(t testing.TB, text string) *sim.Suite {
	t.Helper()
	suite := sim.Load(parse(t, text))
	if err := suite.Report().Err(); err != nil {
		t.Fatal(err)
	}
	return suite
}

func asTest(events string) string    { return `{"name":"t","script":[` + events + `]}` }
func asScenario(steps string) string { return `{"name":"s","steps":[` + steps + `]}` }

func expectAllPass(t *testing.T, results []sim.Result, count int) {
	t.Helper()
	for _, result := range results {
		if !result.Passed {
			t.Errorf("%s %q: %v", result.Kind, result.Name, result.Failures)
		}
	}
	if len(results) != count {
		t.Errorf("%d scripts ran, want %d", len(results), count)
	}
}

func TestCorpus(t *testing.T) {
	var results []sim.Result
	for _, path := range slices.Concat(corpus.Glob(t, "conversation/*.json"), corpus.Glob(t, "flow/*.json")) {
		results = append(results, sim.Load(parseFile(t, path)).Replay()...)
	}
	booking := sim.Load(parseFile(t, corpus.Path(t, "standalone", "booking.spec.json")))
	for _, path := range corpus.Glob(t, "standalone/*.scenario.json") {
		results = append(results, booking.Run(sim.Read(parseFile(t, path))))
	}
	expectAllPass(t, results, 40)
}

func TestDepartures(t *testing.T) {
	for name, count := range map[string]int{"conversation.json": 13, "consent.json": 3} {
		expectAllPass(t, sim.Load(parseFile(t, filepath.Join("testdata", name))).Replay(), count)
	}
}

const payment = `{"tools":[{"name":"charge"},{"name":"spare"}],"conversation":{"name":"c","require":["bye"],"stages":[
	{"id":"ask","collect":["n"],"next":[{"to":"pay","when":{"captured":["n"]}}]},
	{"id":"pay","commit":{"tool":"charge","when":{"is_true":"ok"}},"next":[{"to":"bye","when":{"called_ok":"charge"}}]},
	{"id":"bye","terminal":true}]}}`

func TestWorkedReplay(t *testing.T) {
	script := asScenario(`{"set":{"key":"n","value":1}}, "turn", {"set":{"key":"ok","value":true}}, {"set":{"key":"n","value":2}},
		"turn", {"set":{"key":"ok","value":true}}, {"tool_ok":"charge"}`)
	var got []string
	load(t, payment).Trace(sim.Read(parse(t, script)), func(s sim.Snapshot) {
		got = append(got, fmt.Sprint(s.Index, " ", s.Event, " ", s.Done, s.Active, s.AllowedTools, " ", s.Complete))
	})
	want := []string{ // done, active, allowed, complete
		"0 start [] [ask] [] false",
		"1 set: n [] [ask] [] false",
		"2 turn [ask] [pay] [] false",
		"3 set: ok [ask] [pay] [charge] false",
		"4 set: n [ask] [pay] [] false",
		"5 turn [ask] [pay] [] false",
		"6 set: ok [ask] [pay] [charge] false",
		"7 tool_ok: charge [ask bye pay] [] [] true",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

const twoSkills = `{"skills":[
	{"name":"pay","version":"1","inputs":{"owed":{"type":"number","default":5}},"tools":[{"name":"charge","effect":{"kind":"read"}}],
	 "flow":{"steps":[{"id":"take","done":{"called_ok":"charge"}}]},
	 "tests":[{"name":"takes","script":[{"tool":"charge"},{"expect":{"done":["take"],"state":{"owed":5}}}]}]},
	{"name":"help","version":"1","flow":{"steps":[{"id":"answer","terminal":true}]}}],
	"scenarios":[{"name":"waits","skill":"pay","steps":[{"expect_active":["take"]}]}],
	"tests":[{"name":"answers","skill":"help","script":[{"expect":{"done":["answer"]}}]}]}`

func TestSkillsScripts(t *testing.T) {
	results := load(t, twoSkills).Replay()
	expectAllPass(t, results, 3)
	for i, name := range []string{"answers", "pay/takes", "waits"} {
		if results[i].Name != name {
			t.Errorf("script %d is %q, want %q", i, results[i].Name, name)
		}
	}
}

func TestASpecWithErrorsPassesNothing(t *testing.T) {
	suite := sim.Load(parse(t, `{"name":"n","tools":[{"name":"a"}],"flow":{"steps":[{"id":"s","allow":["zzz"],"done":"always"}]},
		"tests":[{"name":"t","script":[]}]}`))
	results := append(suite.Replay(), suite.Run(sim.Read(parse(t, asTest("")))))
	if len(results) != 2 || results[0].Kind != sim.KindSpec || results[0].Name != "n" {
		t.Fatalf("got %+v", results)
	}
	for _, result := range results {
		if result.Passed || !strings.Contains(result.Failures[0].Message, "tool 'zzz' is not declared") {
			t.Errorf("got %+v", result)
		}
	}
	if _, _, err := suite.Step(sim.KindTest, ""); err == nil {
		t.Error("a stepper started")
	}
}

func TestWarningsOnAScriptFromOutside(t *testing.T) {
	suite := load(t, payment)
	for script, want := range map[string]string{
		asScenario(`{"set":{"key":"n","value":1}},"turn",{"expect_denied":"chrage"}`): "did you mean 'charge'?",
		asTest(`{"set":{"n":1}},{"expect":{"blocked":["chrage"]}}`):                   "did you mean 'charge'?",
		asScenario(`"turn"`):                     "has no expectation",
		asTest(`{"expect":{}}`):                  "always passes",
		asScenario(`{"expect_denied":"charge"}`): "[]",
	} {
		c := sim.Read(parse(t, script))
		if got := fmt.Sprint(suite.Warnings(c)); !suite.Run(c).Passed || !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want a pass and %s", script, got, want)
		}
	}
}

// FuzzScript shows that no script panics, and that stepping through one gives the verdict of running it.
func FuzzScript(f *testing.F) {
	f.Add(asTest(`{"set":{"n":1}},{"tool":"charge"},{"expect":{"blocked":["charge"]}},{"user":""}`))
	f.Add(asTest(`{"tool":"charge"},{"tool":"charge"},{"expect":{"blocked":["charge"]}}`))
	f.Add(asTest(`{"tool":"charge"},{"expect":{"blocked":["charge"],"complete":true}}`))
	f.Add(asTest(`{"tool":"charge"}`))
	f.Add(asScenario(`"turn",{"schedule_tool":{"tool":"charge","after":4294967295}},{"remove":{"key":"n"}},"expect_idle"`))
	f.Add(`{"name":1,"steps":[{"set":null},{"event":2}]}`)
	f.Add(`[]`)
	suite := load(f, payment)
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := jsondoc.Parse([]byte(text))
		if err != nil {
			return
		}
		c := sim.Read(doc)
		result := suite.Trace(c, func(sim.Snapshot) {})
		suite.Warnings(c)
		if result.Passed != (len(result.Failures) == 0) {
			t.Fatalf("got %+v", result)
		}
		stepper, _, err := suite.Step(c.Kind, c.Skill)
		if c.Broken() || err != nil {
			return
		}
		for _, e := range cmp.Or(doc.Root.Member("script"), doc.Root.Member("steps")).Children {
			if _, err := stepper.Play(doc.Sub(e)); err != nil {
				t.Fatal(err)
			}
		}
		if stepper.Passed() != result.Passed {
			t.Errorf("stepping passes: %t; running gives %+v", stepper.Passed(), result)
		}
	})
}
