package engine_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/spec"
)

func gated(guard string) string {
	return `{"steps":[],"constraints":[{"never_until":{"tool":"t","until":` + guard + `}}]}`
}

func TestGuards(t *testing.T) {
	tell(t, []story{
		{"no truthiness", gated(`{"is_true":"x"}`), `set x=1; refuses t; set x="true"; refuses t first, 'x' must be true.; set x; admits t`},
		{"null is a value", gated(`{"all":[{"captured":["x"]},{"is_set":"x"},{"eq":["x",null]}]}`), `refuses t; set x=null; admits t`},
		{"absent is not null", gated(`{"eq":["x",null]}`), `refuses t`},
		{"numbers by value", gated(`{"eq":["x",{"n":2}]}`), `set x={"n":2.0}; admits t; set x={"n":"2"}; refuses t`},
		{"derived fallback", gated(`{"is_true":"x"}`), `set derived:x; admits t; set x=null; refuses t`},
		{"no fallback with a prefix", gated(`{"is_true":"a:x"}`), `set derived:a:x; refuses t`},
		{"empty all", gated(`{"all":[{"captured":[]}]}`), `admits t`},
		{"empty any", gated(`{"any":[]}`), `refuses t`},
		{"a gate is not latched", gated(`{"is_true":"x"}`), `set x; turn; set x=false; refuses t`},
	})
}

func TestMonitor(t *testing.T) {
	const reset = `{"steps":[{"id":"a","done":%s},{"id":"b","after":["a"],"terminal":true}],
		"constraints":[{"once":"t"},{"reset":{"steps":["a"],"when":%s}}]}`
	tell(t, []story{
		{"one latch completes a chain", `{"steps":[{"id":"c","after":["b"],"terminal":true},{"id":"b","after":["a"],"done":"always"},{"id":"a","done":"always"}]}`,
			`active a; latch; done a b c`},
		{"a round is judged at its start", `{"steps":[{"id":"a","done":"always"},{"id":"b","gate":{"not":{"done":"a"}},"done":"always"}]}`, `latch; done a b`},
		{"a done atom wakes its reader", `{"steps":[{"id":"b","done":{"done":"a"}},{"id":"a","terminal":true}]}`, `latch; done a b`},
		{"a gate holds a step back", `{"steps":[{"id":"b","gate":{"is_true":"g"},"done":"always"}]}`, `latch; done; set g; active b; latch; set g=false; done b`},
		{"join any with no edges", `{"steps":[{"id":"a","join":"any","done":{"is_true":"x"}}]}`, `active a`},
		{"conditional edges", `{"steps":[{"id":"a","terminal":true},{"id":"b","done":{"is_true":"b"}},
			{"id":"c","join":"any","after":[{"step":"a","when":{"is_true":"x"}},"b"],"done":{"is_true":"c"}}]}`, `latch; active b; set x; active b c`},
		{"before", `{"steps":[{"id":"a","done":{"is_true":"x"}},{"id":"b","terminal":true}],"constraints":[{"before":["a","b"]},{"require":["b"]}]}`,
			`latch; active a; complete false; set x; latch; done a b; complete true`},
		{"an empty allow lifts nothing", `{"steps":[{"id":"a","allow":["t"],"done":{"called_ok":"t"}},{"id":"b","done":{"is_true":"x"}}]}`,
			`refuses u not part of the current step ('a', 'b'); ok t; admits u`},
		{"deny beats ambient", `{"steps":[{"id":"a","allow":["x"],"deny":["t"],"done":{"is_true":"x"}}],"ambient":["t","u"]}`, `refuses t not allowed during; admits u`},
		{"memory is ambient", `{"memory":{},"flow":{"steps":[{"id":"a","allow":["x"],"done":{"is_true":"x"}}]}}`, `admits recall_context`},
		{"an early success counts", `{"steps":[{"id":"a","done":{"is_true":"x"}},{"id":"b","after":["a"],"done":{"called_ok":"t"}}]}`, `ok t; set x; latch; done a b`},
		{"a failure counts for nothing", fmt.Sprintf(reset, `{"called_ok":"t"}`, `{"is_true":"r"}`), `fail t; latch; done; admits t`},
		{"a reset step latches again", fmt.Sprintf(reset, `{"is_true":"k"}`, `{"is_true":"r"}`), `set k; latch; set r; latch; done a b`},
		{"a reset renews once, and fires once", fmt.Sprintf(reset, `{"called_ok":"t"}`, `{"is_true":"r"}`),
			`ok t; refuses t already run; set r; latch; active a; done b; admits t; ok t; turn; turn; refuses t`},
		{"a reset on done fires an event later", fmt.Sprintf(reset, `{"called_ok":"t"}`, `{"done":"a"}`), `ok t; done a b; latch; done b`},
		{"in flight and unknown", fmt.Sprintf(reset, `{"called_ok":"t"}`, `{"is_true":"r"}`),
			`start u; admits u; start t; refuses t already running; lose t; set r; turn; refuses t not known; fail t; admits t; start t; ok t; refuses t already run`},
		{"grounds", `{"steps":[{"id":"a","done":{"is_true":"x"},"ground":"{n?a:b:c}/{n?a}/{ o }/{o?y:n}/{none}/x {n"},{"id":"b","done":{"is_true":"x"},"ground":" {none} "}]}`,
			`set n=0; set o={"b":[],"a":4.0}; steers b:c//{"a":4.0,"b":[]}/y//x {n`},
		{"progress keys", gated(`{"eq":["session:turn_count",2]}`), `turn; refuses t; turn; admits t; state flow:active []`},
	})
}

func TestFragments(t *testing.T) {
	const text = `{"flow":{"steps":[{"id":"hello","done":{"is_true":"h"}},{"id":"outer","done":{"is_true":"o"}}]},
		"fragments":{"f":{"steps":[{"id":"a","terminal":true},{"id":"b","after":["outer"],"done":{"not":{"not":{"done":"a"}}}}],
			"constraints":[{"require":["b"]},{"never_until":{"tool":"t","until":{"done":"a"}}}]}},
		"use_fragments":[{"fragment":"f","namespace":"x","after":["hello"]},{"fragment":"f","namespace":"y"}]}`
	tell(t, []story{{"renamed", text, `set o; latch; done outer y/a y/b; active hello x/b; refuses t step 'x/a'; set h; latch; admits t; complete true`}})
}

func TestStatus(t *testing.T) {
	m := compile(t, `{"steps":[{"id":"hello","terminal":true},{"id":"pay","after":["hello"],"posture":"Take it.","allow":["quote","charge"],"done":{"not":{"is_true":"owed"}}}],
		"constraints":[{"never_until":{"tool":"charge","until":{"all":[{"is_true":"owed"},{"eq":["card","ok"]}]}}},{"require":["pay"]}]}`).New(map[string]any{"owed": true, "card": "4242"})
	m.Start()
	m.Latch()
	got, _ := json.Marshal(m.Status())
	const reason = `'charge' is not permitted yet — first, 'owed' must be true and 'card' must be "ok".`
	want := `{"active":["pay"],"allowed_tools":["quote"],"blocked_tools":{"charge":"` + strings.ReplaceAll(reason, `"`, `\"`) + `"},"missing_requirements":["pay"],` +
		`"active_progress":{"pay":{"desc":"not","holds":false,"children":[{"desc":"'owed' must be true","holds":true}]}},` +
		`"done":["hello"],"complete":false,"overlay_path":[],"terminated":false}`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	refusal := m.Refusal("charge")
	if refusal.Error() != reason+" It did not run, so do not say that it did. Available now: quote. Take it." ||
		refusal.Unmet != `'card' must be "ok" (found "4242")` || fmt.Sprint(refusal.GateKeys) != "[card owed]" {
		t.Errorf("got %#v", refusal)
	}
}

func TestCompileFaultsPointAtTheAuthorsText(t *testing.T) {
	const done = `"done":{"is_true":"x"}`
	for text, want := range map[string]string{
		`{"steps":[{"id":"a","terminal":true},{"id":"a","after":["z"]}]}`:                                                                                                                              "duplicate_step /steps/1/id, unknown_step /steps/1/after/0, no_completion /steps/1",
		`{"steps":[{"id":"a","after":[{"step":"a"}],` + done + `}]}`:                                                                                                                                   "cycle /steps/0/after/0/step",
		`{"steps":[{"id":"a",` + done + `},{"id":"b","after":["a"],` + done + `}],"constraints":[{"before":["b","a"]}]}`:                                                                               "cycle /constraints/0/before",
		`{"steps":[],"confirm_tools":["t"],"constraints":[{"reset":{"steps":[],"when":{"done":"z"}}}]}`:                                                                                                "never_done /constraints/0/reset/when/done, unguarded_commit /confirm_tools/0",
		`{"steps":[],"confirm_tools":["t"],"constraints":[{"never_until":{"tool":"t","until":{"all":[]}}}]}`:                                                                                           "",
		`{"name":"c","stages":[{"id":"a","next":[{"to":"b","when":{"done":"z"}}]},{"id":"b","terminal":true}],"require":["y"]}`:                                                                        "unknown_step /stages/0/next/0/when/done, unknown_step /require/0",
		`{"name":"c","stages":[{"id":"a","next":[{"to":"b","when":"always"}]},{"id":"b","next":[{"to":"a","when":"always"}]}]}`:                                                                        "cycle /stages/1/next/0/to",
		`{"name":"c","stages":[{"id":"a","commit":{"tool":"t","when":"always"},"repair":{"escalate_to":"z"}}]}`:                                                                                        "unknown_step /stages/0/repair/escalate_to, unguarded_commit /stages/0/commit/when",
		`{"name":"c","stages":[],"policies":[{"kind":"safety_handoff","intents":["a"]},{"kind":"safety_handoff","intents":["b"]}]}`:                                                                    "no_stages /stages, duplicate_digression /policies/1",
		`{"fragments":{"f":{"steps":[{"id":"a","after":["z"],"terminal":true}]}},"use_fragments":[{"fragment":"f","namespace":"n"},{"fragment":"f","namespace":"n"},{"fragment":"g","namespace":""}]}`: "empty_namespace /use_fragments/2/namespace, unknown_fragment /use_fragments/2/fragment, duplicate_step /fragments/f/steps/0/id, unknown_step /fragments/f/steps/0/after/0",
		`{"computed":[{"key":"x","from":{"key":"derived:x"}}]}`:                                                                                                                                        "computed_reads_itself /computed/0/from/key",
		`{"computed":[{"key":"c","from":{"key":"a"}},{"key":"a","from":{"key":"b"}},{"key":"b","from":{"key":"a"}}]}`:                                                                                  "computed_cycle /computed/1/from",
		`{"phases":[{"name":"p","transitions":[{"to":"q","when":{"done":"a"}}]}]}`:                                                                                                                     "no_initial_phase /phases, unknown_phase /phases/0/transitions/0/to, state_only_guard /phases/0/transitions/0/when",
	} {
		agent, err := spec.Parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		program, faults := engine.Compile(agent)
		var got []string
		for _, fault := range faults {
			got = append(got, fault.Rule+" "+fault.Pointer())
		}
		if strings.Join(got, ", ") != want || (program == nil) != (want != "") {
			t.Errorf("%s\n got %s\nwant %s", text, strings.Join(got, ", "), want)
		}
	}
}

func TestSplicingHasALimit(t *testing.T) {
	uses := make([]string, 100)
	for i := range uses {
		uses[i] = fmt.Sprintf(`{"fragment":"f","namespace":"n%d"}`, i)
	}
	agent, err := spec.Parse(fmt.Appendf(nil, `{"fragments":{"f":{"steps":[{"id":"a","terminal":true,"posture":%q}]}},"use_fragments":[%s]}`,
		strings.Repeat("x", 1<<20), strings.Join(uses, ",")))
	if err != nil {
		t.Fatal(err)
	}
	if _, faults := engine.Compile(agent); len(faults) != 1 || faults[0].Rule != "fragment_limit" {
		t.Errorf("got %v", faults)
	}
}
