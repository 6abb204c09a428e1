package prove

import (
	"fmt"
	"strings"
	"testing"

	"github.com/adk/adk/pkg/sim"
)

// hearing is a spec with one tool, pay, and an extractor that has these properties and no promotions.
func hearing(properties, sections string) string {
	return `{"name":"t","tools":[{"name":"pay"}],"extract":[{"name":"heard","instruction":"Listen.",
		"schema":{"definitions":{"size":{"enum":["small","big"]}},"properties":{"yes":{"type":"boolean"},` + properties + `}}}],` + sections + `}`
}

func unless(guard string) string { return `,"$adk":{"never":[{"tool":"pay","unless":` + guard + `}]}` }

func oneOf(values ...any) string {
	var atoms []string
	for _, value := range values {
		atoms = append(atoms, fmt.Sprintf(`{"eq":["x",%v]}`, value))
	}
	return `{"any":[` + strings.Join(atoms, ",") + `]}`
}

func framed(slot string) string {
	return `{"name":"c","require":["a"],"stages":[{"id":"a","done":{"eq":["x","large"]},"frame":{"name":"f","slots":[{"name":"s","state_key":"x",` + slot + `}]}}]}`
}

const waitsFiveSeconds = `,"patterns":[{"name":"p","when":{"not":{"is_true":"yes"}},"sustained_secs":5,"effects":[{"set":{"open":true}}]}]`

func TestAbstractionsNeitherHideNorInventAFault(t *testing.T) {
	const given, stuck, remembers = `{"is_set":"x"}`, "dead_end unreachable", `,"memory":{"slots":[{"predicate":"x","to":"user:x"}]}`
	large, sizes := gated(oneOf(`"large"`)), gated(given)+unless(oneOf(`"small"`, `"big"`))
	for name, c := range map[string]struct{ spec, want string }{
		"a value that no branch lists":     {hearing(`"x":{"anyOf":[{"enum":["small"]},{"type":"null"}]}`, large), stuck},
		"a value that one branch lists":    {hearing(`"x":{"oneOf":[{"const":"small"},{"const":"large"}]}`, large), ""},
		"a value that breaks a pattern":    {hearing(`"x":{"type":"string","pattern":"^[0-9]+$"}`, large), stuck},
		"a listed value of the wrong type": {hearing(`"x":{"type":"integer","enum":[1,"large"]}`, large), stuck},
		"text that matches a pattern":      {hearing(`"x":{"type":"string","pattern":"^[0-9]+$"}`, sizes), "invariant"},
		"a list behind a reference":        {hearing(`"x":{"allOf":[{"$ref":"#/definitions/size"}]}`, sizes), ""},
		"an odd number that must be even":  {hearing(`"x":{"type":"integer","multipleOf":2}`, gated(given)+unless(`{"not":`+oneOf(3)+`}`)), ""},
		"a number between those that are named": {
			hearing(`"x":{"type":"integer","minimum":100,"maximum":108}`, gated(given)+unless(oneOf(100, 101, 102, 104, 106, 107, 108))), "invariant"},
		"listed values that differ by a sign": {
			hearing(`"x":{"enum":["A+","A-"]},"y":{"enum":["A+","A-"]}`, gated(`{"eq":["same",false]}`)+unless(`{"is_true":"yes"}`)+
				`,"computed":[{"key":"same","from":{"eq":[{"key":"x"},{"key":"y"}]}}]`), "invariant"},
		"text that a frame's validator refuses":   {framed(`"recognizer":{"regex":"size (.+)"},"validate":{"regex":"^[0-9]+$"}`), "dead_end"},
		"text that a frame's pattern never finds": {framed(`"recognizer":{"regex":"[0-9]+"}`), "dead_end"},
		"text that a frame's group finds":         {framed(`"recognizer":{"regex":"size (.+)"}`), ""},
		"a slot that memory forgets": {
			hearing(`"x":{}`, `"flow":{"steps":[{"id":"a","done":{"is_set":"user:x"}}],"constraints":[{"never_until":{"tool":"pay","until":{"done":"a"}}}]}`+
				remembers+unless(`{"is_set":"user:x"}`)), "invariant"},
		"a default that memory leaves alone": {
			hearing(`"x":{}`, gated(`"always"`)+remembers+`,"state":{"user:x":{"type":"string","default":"a"}}`+unless(`{"eq":["user:x","a"]}`)), ""},
		"a key press that the spec also clears": {
			hearing(`"x":{}`, gated(`{"any":[{"eq":["telephony:dtmf","1"]},{"is_true":"yes"}]}`)+unless(`{"is_true":"yes"}`)+
				`,"watch":[{"key":"x","condition":"changed","set":{"telephony:dtmf":""}}]`), "invariant"},
		"a yes that a pattern sees before a correction removes it": {
			agent(`"patterns":[{"name":"p","when":{"is_true":"yes"},"turns":1,"effects":[{"set":{"seen":true}}]}],
				"$adk":{"never":[{"tool":"look","unless":{"any":[{"not":{"is_true":"seen"}},{"done":"a"}]}}]},
				"conversation":{"name":"c","require":["a"],"stages":[{"id":"a","collect":["day"],"allow":["look"],
					"commit":{"tool":"pay","when":{"is_true":"yes"}},"done":{"is_true":"yes"}}]}`), "invariant"},
		"a veto that outlasts a correction": {
			agent(`"conversation":{"name":"c","require":["b"],"stages":[{"id":"a","collect":["day"],"next":[{"to":"b","when":"always"}]},
				{"id":"b","commit":{"tool":"pay","when":{"not":{"is_true":"once"}}},"done":{"called_ok":"pay"}}]}`), "dead_end commit_after_correction"},
		"a lasting value that only a gate reads": {
			strings.Replace(hearing(`"x":{}`, large), `"instruction"`, `"promote":[{"field":"x","policy":"keep_known"}],"instruction"`, 1), "dead_end"},
		"a slot that nothing can give a task": {
			`{"name":"t","skills":[{"name":"s","version":"1","description":"d","instruction":"i",
				"conversation":{"name":"c","require":["a"],"stages":[{"id":"a","collect":["day"]}]}}]}`, "dead_end"},
		"a way that needs no waiting": {
			hearing(`"x":{}`, gated(`{"any":[{"is_true":"open"},{"captured":["x","y","z","w"]}]}`)+waitsFiveSeconds+unless(`{"is_true":"yes"}`)+
				`,"state":{"y":{},"z":{},"w":{}}`), "invariant"},
	} {
		t.Run(name, func(t *testing.T) {
			r := proveText(t, c.spec, Options{})
			if got := properties(r); got != c.want || !r.Exhaustive {
				t.Errorf("got %q, want %q: %s %v", got, c.want, r.Reason, r.Findings)
			}
			for _, f := range r.Findings {
				if f.Scenario == nil && f.Property != Unreachable {
					t.Errorf("%s has no scenario: %v", f.Property, f.Story)
				}
			}
		})
	}
}

func TestExtractionsThatAreNotModelledAreNotExhaustive(t *testing.T) {
	both := gated(`{"captured":["x","y"]}`)
	with := func(member string) string {
		return strings.Replace(hearing(`"x":{},"y":{}`, both), `"instruction"`, member+`,"instruction"`, 1)
	}
	for reason, text := range map[string]string{
		"only as a phase changes":  with(`"trigger":"on_phase_change"`),
		"'x' and 'y' are written":  with(`"promote":[{"field":"x"},{"field":"x","to":"y"}]`),
		"its schema may not allow": hearing(`"x":{"not":{"type":"string"}},"y":{}`, both),
	} {
		if r := proveText(t, text, Options{}); r.Exhaustive || !strings.Contains(r.Reason, reason) {
			t.Errorf("want the reason %q, got %+v", reason, r)
		}
	}
}

func TestFillSaysWhenAGapIsReachableOnlyByWaiting(t *testing.T) {
	doc := parse(t, hearing(`"x":{}`, gated(`{"is_true":"open"}`)+waitsFiveSeconds))
	coverage, err := sim.Load(doc).Cover(nil)
	if err != nil {
		t.Fatal(err)
	}
	filling, err := Fill(t.Context(), doc, coverage.Missed, Options{})
	if err != nil || len(filling.Left) == 0 || !strings.Contains(filling.Reason, "time to pass") {
		t.Errorf("got %+v, %v", filling, err)
	}
}
