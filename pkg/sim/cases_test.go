package sim_test

import (
	"strings"
	"testing"

	"github.com/adk/adk/pkg/sim"
)

const (
	endsAtOnce = `{"name":"c","stages":[{"id":"end","terminal":true}]}`
	oneStep    = `{"state":{"d":{"default":true}},"tools":[{"name":"t","set_state":{"wrote":1},"response":{"r":1},"save_response_as":"saved"},{"name":"free"}],
		"computed":[{"key":"twice","from":{"mul":[{"key":"x"},{"const":2}]}}],
		"flow":{"steps":[{"id":"a","done":{"is_true":"go"}},{"id":"by_default","done":{"is_true":"d"}}],
		"constraints":[{"never_until":{"tool":"t","until":{"all":[{"is_true":"d"},{"is_true":"go"}]}}}]}}`
	digressing = `{"name":"c","require":["last"],"stages":[
		{"id":"first","collect":["x"],"repair":{"escalate_after":9,"escalate_after_interruptions":1}},
		{"id":"call","after":["first"],"done":{"called_ok":"t"}},
		{"id":"last","after":["call"],"done":{"is_true":"never"},"repair":{"reprompt_after":1,"escalate_after":2,"escalate_after_tool_failures":2}}],
		"overlays":[{"name":"aside","trigger":{"is_true":"side"},"stages":[{"id":"faq","done":{"called_ok":"look"}}]}]}`
	listening = `{"name":"c","stages":[{"id":"ask","collect":["sum"],"frame":{"name":"f","slots":[{"name":"sum","state_key":"sum","recognizer":"money"}]}}]}`
	vetoed    = `{"name":"c","stages":[{"id":"ask","collect":["x"]},{"id":"act","after":["ask"],"done":{"called_ok":"t"},
		"commit":{"tool":"t","when":{"not":{"any":[{"is_true":"veto"},{"not":{"is_true":"yes"}}]}}}}]}`
	restless = `{"flow":{"steps":[{"id":"a","terminal":true}]},"watch":[
		{"key":"x","condition":"became_true","set":{"x":false}},{"key":"x","condition":"became_false","set":{"x":true}}]}`

	setX      = `{"set":{"key":"x","value":1}},"turn",`
	reachLast = setX + `{"tool_result":{"tool":"t","ok":true}},`
	openAside = `{"set":{"key":"side","value":true}},"turn",{"set":{"key":"side","value":false}},`
	escalated = `{"expect_slot":{"key":"repair:last:escalate","value":true}}`
)

// Each row gives a spec, a script and its failures in full, one a line.
var cases = []struct{ name, spec, script, want string }{
	{"a test latches at the start", endsAtOnce, asTest(`{"expect":{"done":["end"]}}`), ""},
	{"a scenario does not", endsAtOnce, asScenario(`{"expect_active":["end"]},"turn",{"expect_done":["end"]},"expect_idle"`), ""},
	{"only a turn opens a digression", digressing, asTest(`{"set":{"side":true}},{"expect":{"active":["faq"]}},{"user":""},{"expect":{"active":["faq"]}}`),
		"event 1 (expect): expected step 'faq' active; active: 'first'; 'faq' is in the digression 'aside', which can open only at a turn"},
	{"the very next event may expect a refusal", oneStep, asTest(`{"tool":"t"},{"expect":{"blocked":["t"]}}`), ""},
	{"a later one may not", oneStep, asTest(`{"tool":"t"},{"user":""},{"expect":{"blocked":["t"]}}`),
		"event 0 (tool: t): tool 't' was blocked: 't' is not permitted yet — first, 'd' must be true and 'go' must be true; unmet: 'go' must be true (found <absent>)"},
	{"a tool that nothing names is allowed", oneStep, asTest(`{"tool":"free"},{"expect":{"allowed":["free"],"blocked":["free"]}}`),
		"event 1 (expect): expected tool 'free' blocked; it was admitted; active: 'a'"},
	{"a main step is not done during a digression", digressing, asTest(`{"set":{"x":1,"side":true}},{"user":""},{"expect":{"done":["first"]}}`),
		"event 2 (expect): expected step 'first' done; active: 'faq'; 'first' is set aside while the digression 'aside' drives"},
	{"two writes between turns are no correction", digressing,
		asTest(`{"set":{"x":1}},{"tool":"t"},{"set":{"x":2}},{"user":""},{"expect":{"done":["call"]}}`), ""},
	{"with a turn between, they are", digressing,
		asTest(`{"set":{"x":1}},{"tool":"t"},{"user":""},{"set":{"x":2}},{"user":""},{"expect":{"active":["call"]}}`), ""},
	{"a correction withdraws a yes and keeps a veto", vetoed,
		asTest(`{"set":{"x":1,"yes":true,"veto":true}},{"user":""},{"set":{"x":2}},{"user":""},{"expect":{"state":{"veto":true,"yes":true}}}`),
		"event 4 (expect): expected state 'yes' = true; got <absent>"},
	{"absent is not null", oneStep, asTest(`{"expect":{"state":{"y":null}}},{"set":{"y":null}},{"expect":{"state":{"y":null}}}`),
		"event 0 (expect): expected state 'y' = null; got <absent>"},
	{"a flow that requires nothing is complete", oneStep, asTest(`{"expect":{"complete":false}}`),
		"event 0 (expect): expected complete = false; got true; no required step is left"},
	{"a scenario has defaults and computed values", oneStep,
		asScenario(setX + `{"expect_done":["by_default"]},{"expect_slot":{"key":"twice","value":2}}`), ""},
	{"tool_ok counts a turn for the next stage", digressing,
		asScenario(setX + `{"tool_ok":"t"},{"expect_slot":{"key":"repair:last:reprompt","value":true}}`), ""},
	{"tool_ok pops the digression that it finishes", digressing, asScenario(openAside + `{"tool_ok":"look"},{"expect_active":["first"]}`), ""},
	{"tool_result leaves it closing", digressing,
		asScenario(openAside + `{"tool_result":{"tool":"look","ok":true}},"expect_idle",{"expect_done":["faq"]},"expect_complete"`),
		"event 6 (expect_complete): expected complete = true; got false; the digression 'aside' closes at the next turn"},
	{"a tool scheduled after 0 fires in the next turn", digressing,
		asScenario(setX + `{"schedule_tool":{"tool":"t","after":0}},{"expect_active":["call"]},"turn",{"expect_done":["call"]}`), ""},
	{"one scheduled after 2 waits", digressing,
		asScenario(setX + `{"schedule_tool":{"tool":"t","after":2}},"turn",{"expect_active":["call"]},"turn",{"expect_done":["call"]}`), ""},
	{"a correction's flag is down after its turn", digressing,
		asScenario(setX + `{"set":{"key":"x","value":2}},"turn",{"expect_slot":{"key":"correction:x","value":false}}`), ""},
	{"40 equals 40.0", listening, asScenario(`{"user":"$40"},{"expect_slot":{"key":"sum","value":40}},{"expect_done":["ask"]}`), ""},
	{"money needs no comma", listening,
		asScenario(`{"user":"1250"},{"expect_slot":{"key":"sum","value":1250}},{"user":"1,251"},{"expect_slot":{"key":"sum","value":1251}}`), ""},
	{"a test's user text is not read", listening, asTest(`{"user":"$40"},{"expect":{"active":["ask"]}}`), ""},

	{"a test's tool writes set_state, and not its response", oneStep,
		asTest(`{"set":{"go":true}},{"tool":"t"},{"expect":{"state":{"wrote":1,"saved":{"r":1}}}}`),
		"event 2 (expect): expected state 'saved' = {\"r\":1}; got <absent>"},
	{"a scenario's writes nothing", oneStep, asScenario(`{"tool_ok":"t"},{"expect_slot":{"key":"wrote","value":1}}`),
		"event 1 (expect_slot: wrote): expected state 'wrote' = 1; got <absent>"},
	{"a scenario's set shows in gates and completes nothing", oneStep,
		asScenario(`{"set":{"key":"go","value":true}},{"expect_allowed":"t"},{"expect_done":["a"]}`),
		"event 2 (expect_done: a): expected step 'a' done; active: 'a', 'by_default'; 'a' is active, and will finish at the next turn"},
	{"remove", oneStep, asScenario(`{"set":{"key":"go","value":true}},{"remove":{"key":"d"}},{"expect_allowed":"t"}`),
		"event 2 (expect_allowed: t): expected tool 't' allowed; it was refused: 't' is not permitted yet — first, 'd' must be true and 'go' must be true; unmet: 'd' must be true (found <absent>)"},
	{"turns count toward repair", digressing, asScenario(reachLast + `"turn",{"turn":null},` + escalated), ""},
	{"uncounted turns do not", digressing, asScenario(reachLast + `"uncounted_turn","uncounted_turn",` + escalated),
		"event 5 (expect_slot: repair:last:escalate): expected state 'repair:last:escalate' = true; got <absent>"},
	{"both kinds of failure count", digressing, asScenario(reachLast + `{"tool_failed":"u"},{"tool_result":{"tool":"u","ok":false}},` + escalated), ""},
	{"an interruption counts", digressing, asScenario(`"interrupt",{"expect_slot":{"key":"repair:first:escalate","value":true}}`), ""},
	{"a test goes on, and checks fields in order", payment,
		asTest(`{"expect":{"complete":true,"state":{"b":1,"a":2},"allowed":["charge"],"active":["pay"],"done":["ask"]}},{"tool":"charge"}`),
		"event 0 (expect): expected step 'ask' done; active: 'ask'; 'ask' is active and waiting: 'n' must be known\n" +
			"event 0 (expect): expected step 'pay' active; active: 'ask'; 'pay' comes after 'ask', which is active and waiting: 'n' must be known\n" +
			"event 0 (expect): expected tool 'charge' allowed; it was refused: 'charge' is not permitted yet — first, 'ok' must be true; unmet: 'ok' must be true (found <absent>)\n" +
			"event 0 (expect): expected state 'a' = 2; got <absent>\n" +
			"event 0 (expect): expected state 'b' = 1; got <absent>\n" +
			"event 0 (expect): expected complete = true; got false; 'bye' comes after 'ask', which is active and waiting: 'n' must be known\n" +
			"event 1 (tool: charge): tool 'charge' was blocked: 'charge' is not permitted yet — first, 'ok' must be true; unmet: 'ok' must be true (found <absent>)"},
	{"a scenario stops", payment, asScenario(`"expect_idle","expect_complete"`),
		"event 0 (expect_idle): expected no step active; 'ask' is active and waiting: 'n' must be known"},

	{"an engine's error fails the event", restless, asTest(`{"set":{"x":true}}`),
		"event 0 (set: x): the spec misbehaved: watcher effects did not converge after 32 passes"},
	{"an unknown field", payment, asTest(`{"expect":{"blokced":["charge"]}}`),
		"line 1, column 34: unknown field 'blokced', so whatever it was meant to check is not checked; did you mean 'blocked'? [unknown_field]"},
	{"an unknown step", payment, asScenario(`"expect_compete"`),
		"line 1, column 22: an entry of 'steps' cannot be 'expect_compete'; it is one of turn, uncounted_turn, latch, interrupt, user, set, remove, tool_ok, tool_failed, tool_result, schedule_tool, expect_active, expect_done, expect_allowed, expect_denied, expect_slot, expect_idle, expect_complete; did you mean 'expect_complete'? [invalid_spec]"},
	{"an unsupported step", payment, asScenario(`{"decide":{"q":true}}`),
		"line 1, column 23: 'decide' is not supported: adk does not run decision models; use an extractor and a guard on the key that it writes [unsupported]"},
	{"no script at all", payment, `7`,
		"line 1, column 1: the value must be an object, not a number [invalid_spec]"},
	{"an unknown skill", payment, `{"name":"t","skill":"x","script":[]}`, "the spec has no skill 'x'"},
	{"no skill, where all flows are in skills", twoSkills, asTest(`{"tool":"charge"}`),
		"this spec's flows are in its skills, so the script must name one with \"skill\""},
}

func TestCases(t *testing.T) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			result := load(t, c.spec).Run(sim.Read(parse(t, c.script)))
			var lines []string
			for _, failure := range result.Failures {
				lines = append(lines, failure.String())
			}
			if got := strings.Join(lines, "\n"); got != c.want || result.Passed != (got == "") {
				t.Errorf("passed: %t; failures: %q", result.Passed, got)
			}
		})
	}
}
