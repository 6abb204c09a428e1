package sim_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/adk/adk/internal/corpus"
	"github.com/adk/adk/pkg/sim"
)

func TestTaskCorpus(t *testing.T) {
	var results []sim.Result
	for _, path := range corpus.Glob(t, "skills/*.json") {
		results = append(results, sim.Load(parseFile(t, path)).Replay()...)
	}
	expectAllPass(t, results, 69)
}

func TestTaskDepartures(t *testing.T) {
	expectAllPass(t, sim.Load(parseFile(t, "testdata/skills.json")).Replay(), 3)
}

// skillWith is a spec whose skill s has a read, a commit, and these members.
func skillWith(members string) string {
	return `{"skills":[{"name":"s","version":"1",` + members + `"tools":[
		{"name":"get","effect":{"kind":"read"},"set_state":{"got":true}},
		{"name":"pay","effect":{"kind":"commit","idempotency_argument":"k"},"set_state":{"paid":true}}]}]}`
}

// stepOf writes a step, and ends it with a comma.
func stepOf(event string, members ...string) string {
	return `{` + strings.Join(append([]string{`"event":"` + event + `"`}, members...), ",") + `},`
}

func commandOf(action, fields string, members ...string) string {
	return stepOf("command", append([]string{`"command":{"action":"` + action + `",` + fields + `}`}, members...)...)
}

func startOf(fields string, members ...string) string {
	return commandOf("start", `"skill":"s"`+fields, members...)
}

func onTask(action string, n int, members ...string) string {
	return commandOf(action, fmt.Sprintf(`"task":"task-%d"`, n), members...)
}

func getOf(members ...string) string {
	return commandOf("invoke", `"task":"task-1","tool":"get"`, members...)
}

func payOf(n int, args string, members ...string) string {
	return commandOf("invoke", fmt.Sprintf(`"task":"task-%d","tool":"pay","args":%s`, n, args), members...)
}

func decideOf(approve bool, members ...string) string {
	return commandOf("decide", fmt.Sprintf(`"operation":"operation-1","approve":%t`, approve), members...)
}

func userSays(text string, members ...string) string {
	return stepOf("observe", append([]string{`"task":"task-1","user":"` + text + `"`}, members...)...)
}

func errorWith(text string) string { return `"expected_error":"` + text + `"` }

func taskHas(n int, members string) string {
	return stepOf("expect", fmt.Sprintf(`"tasks":[{"task":"task-%d",%s}]`, n, members))
}

func operationIs(n int, status string) string {
	return stepOf("expect", fmt.Sprintf(`"operations":{"operation-%d":"%s"}`, n, status))
}

func asTaskScenario(steps string) string { return asScenario(strings.TrimSuffix(steps, ",")) }

const (
	keyA        = `{"k":"a","n":1}`
	deferring   = `"defer":true`
	noFacts     = `"extraction":{"heard":{}}`
	heardForty  = `"extraction":{"heard":{"amount":40}}`
	extracting  = `"extract":[{"name":"heard","instruction":"i","schema":{"type":"object","properties":{"amount":{"type":"number"}}}}],`
	remembering = `"state":{"seat":{"default":"any"}},"memory":{"slots":[{"predicate":"seat","to":"seat"},{"predicate":"room","to":"room"}]},`
	payingOnce  = `"inputs":{"ok":{"type":"boolean","default":true}},"flow":{"steps":[{"id":"settle","posture":"Use get first.","done":{"called_ok":"pay"}}],
		"constraints":[{"once":"pay"},{"never_until":{"tool":"pay","until":{"is_true":"ok"}}},{"require":["settle"]}]},`
)

var (
	paidOnce    = payOf(1, keyA) + decideOf(true)
	noneRunning = stepOf("expect", `"no_foreground":true`)
	finishFirst = stepOf("finish", `"operation":"operation-1"`)
)

// Each script begins with task-1 running. want is its failures in full, one a line.
var taskCases = []struct{ name, skill, steps, want string }{
	{"a refused start takes no number", "", startOf(`,"input":{"x":1}`, errorWith("unknown contract field 'x'")) + startOf("") +
		stepOf("expect", `"foreground":"task-2"`), ""},
	{"null fits no type", `"inputs":{"n":{"type":"number","default":1}},`, startOf(`,"input":{"n":null}`, errorWith("field 'n' has the wrong type")), ""},
	{"a task with no parent returns to nothing", "", startOf("") + onTask("complete", 2) + noneRunning + taskHas(1, `"status":"suspended"`), ""},
	{"a child outlives its parent", "", startOf(`,"parent":"task-1"`) + onTask("cancel", 1) + onTask("complete", 2) + noneRunning, ""},
	{"cancelling twice counts once", "", onTask("cancel", 1) + onTask("cancel", 1) + taskHas(1, `"revision":2,"status":"cancelled"`), ""},
	{"complete ignores its output", "", commandOf("complete", `"task":"task-1","output":{"x":1}`) + taskHas(1, `"output":{}`), ""},
	{"a key is a string", "", payOf(1, `{"k":7}`, errorWith("commit requires a nonempty idempotency key")), ""},
	{"a given key replaces one that is not", "", payOf(1, `{"k":7},"idempotency_key":"a"`) + decideOf(true) +
		payOf(1, `{"k":"a"}`) + operationIs(2, "succeeded"), ""},
	{"a proposal blocks a read", "", payOf(1, keyA) + getOf(errorWith("task already has a pending operation")), ""},
	{"a side task revokes a proposal", "", payOf(1, keyA) + startOf(`,"parent":"task-1"`) + onTask("complete", 2) +
		stepOf("expect", `"foreground":"task-1"`) + decideOf(true, errorWith("approval is no longer pending")), ""},
	{"resuming the foreground revokes nothing", "", payOf(1, keyA) + onTask("resume", 1) + decideOf(true) + operationIs(1, "succeeded"), ""},
	{"a denied commit may be proposed again", "", payOf(1, keyA) + decideOf(false) + payOf(1, keyA) + operationIs(2, "awaiting_approval"), ""},
	{"but not with other arguments", "", payOf(1, keyA) + decideOf(false) + payOf(1, `{"k":"a","n":2}`, errorWith("used with different arguments")), ""},
	{"a repeat needs neither approval nor admission", payingOnce, paidOnce + payOf(1, keyA) + operationIs(2, "succeeded"), ""},
	{"another task's flow must admit it", payingOnce, paidOnce + startOf(`,"input":{"ok":false}`) + payOf(2, keyA, errorWith("not permitted yet")) +
		startOf("") + payOf(3, keyA) + taskHas(3, `"done":["settle"],"state":{"paid":true}`), ""},
	{"revising cancels a commit that has not begun", "", payOf(1, keyA) + decideOf(true, deferring) +
		commandOf("revise", `"task":"task-1","expected_revision":1,"input":{}`) + finishFirst + operationIs(1, "cancelled"), ""},
	{"a suspended task takes results", "", getOf(deferring) + onTask("suspend", 1) + finishFirst + operationIs(1, "succeeded") +
		taskHas(1, `"state":{"got":true}`), ""},
	{"a job blocks operations", extracting, userSays("it is forty", heardForty, deferring) + getOf(errorWith("task has pending services")) +
		stepOf("finish_service", `"operation":"service-2"`) + taskHas(1, `"state":{"amount":40}`) + getOf(), ""},
	{"short speech is extracted", extracting, userSays("um") + userSays("forty please", heardForty) + taskHas(1, `"state":{"amount":40}`), ""},
	{"an empty turn reads the last entry again", extracting, userSays("it is forty", heardForty) + stepOf("turn"),
		`event 2 (turn): missing controlled extraction 'heard': it would read "it is forty", so give its result in "extraction"`},
	{"an extraction with no facts revokes nothing", extracting, payOf(1, keyA) + userSays("take your time", noFacts) + operationIs(1, "awaiting_approval"), ""},
	{"speech waits for a tool", extracting, getOf(deferring) + userSays("it is forty") +
		stepOf("finish", `"operation":"operation-1"`, heardForty) + taskHas(1, `"state":{"amount":40}`), ""},
	{"memory leaves a default alone", remembering, stepOf("memory", `"skill":"s","values":{"seat":"bar","room":"hall"}`) + startOf("") +
		taskHas(2, `"state":{"seat":"any","room":"hall"}`), ""},
	{"a pattern's time starts at its first check",
		`"state":{"fired":{"default":false}},"patterns":[{"name":"p","when":{"not":{"is_set":"got"}},"sustained_secs":5,"effects":[{"set":{"fired":true}}]}],`,
		stepOf("advance_time", `"millis":9000`) + taskHas(1, `"state":{"fired":false}`) + stepOf("advance_time", `"millis":5000`) + taskHas(1, `"state":{"fired":true}`), ""},
	{"an input fires no watcher, and its computed copy does",
		`"inputs":{"x":{"type":"boolean","default":false}},"state":{"a":{"default":false}},"computed":[{"key":"copy","from":{"key":"x"}}],
		"watch":[{"key":"x","condition":"became_true","set":{"a":true}},{"key":"copy","condition":"became_true","set":{"b":true}}],`,
		startOf(`,"input":{"x":true}`) + taskHas(2, `"state":{"a":false,"b":true}`), ""},
	{"an output's default may stay out", `"outputs":{"x":{"type":"number","default":1}},"state":{"x":{"type":"number"}},`,
		onTask("complete", 1) + taskHas(1, `"output":{}`), ""},

	{"a read fails", "", getOf(`"tool_error":"503"`) + operationIs(1, "failed") + getOf() + operationIs(2, "succeeded"), ""},
	{"a commit is unknown until reconciled", payingOnce, payOf(1, keyA) + decideOf(true, `"tool_error":"timed out"`) + operationIs(1, "unknown") +
		onTask("complete", 1, errorWith("pending operation")) + commandOf("reconcile", `"operation":"operation-1","outcome":{"status":"succeeded","result":1}`) +
		taskHas(1, `"done":["settle"],"state":{"paid":true}`) + onTask("complete", 1), ""},
	{"a commit reconciled as failed may be tried again", payingOnce, payOf(1, keyA) + decideOf(true, deferring) +
		stepOf("finish", `"operation":"operation-1","tool_error":"timed out"`) +
		commandOf("reconcile", `"operation":"operation-1","outcome":{"status":"failed","error":"no record"}`) + payOf(1, keyA) + operationIs(2, "awaiting_approval"), ""},
	{"an extractor fails", extracting, userSays("it is forty", `"extraction_errors":{"heard":"quota"}`) + getOf(), ""},
	{"a second job takes its fixture from finish_service", extracting, userSays("let me think", noFacts, deferring) + userSays("it is forty") +
		stepOf("finish_service", `"operation":"service-2"`, heardForty) + taskHas(1, `"state":{"amount":40}`), ""},
	{"a new fact revokes a proposal and shuts its gate", payingOnce + extracting + `"watch":[{"key":"amount","condition":"changed","set":{"ok":false}}],`,
		payOf(1, keyA) + userSays("no, forty", heardForty) + operationIs(1, "declined") + payOf(1, keyA, errorWith("not permitted yet")), ""},
	{"approval asks the flow again",
		`"flow":{"steps":[{"id":"a","terminal":true}],"constraints":[{"never_until":{"tool":"pay","until":{"not":{"is_set":"session:turn_count"}}}}]},`,
		payOf(1, keyA) + stepOf("turn") + decideOf(true, errorWith("not permitted yet")) + operationIs(1, "awaiting_approval"), ""},
	{"a success is published", "", getOf() + taskHas(1, `"state":{"flow:tool_result":{"tool":"get","id":"operation-1","ok":true}}`), ""},
	{"a null foreground is not checked", "", stepOf("expect", `"foreground":null`), ""},

	{"a foreground", "", stepOf("expect", `"foreground":"task-2","no_foreground":true`) + operationIs(1, "failed"),
		"event 1 (expect): expected foreground task-2; got task-1\nevent 1 (expect): expected no foreground; got task-1"},
	{"a task", payingOnce, taskHas(1, `"status":"completed","version":"2","revision":2,"done":["settle"],"state":{"ok":false}`),
		"event 1 (expect): task-1: expected status completed; got running; 'settle' is active and waiting: 'pay' must have run successfully\n" +
			"event 1 (expect): task-1: expected version '2'; got '1'\nevent 1 (expect): task-1: expected revision 2; got 1\n" +
			"event 1 (expect): task-1: expected step 'settle' done; active: 'settle'; 'settle' is active and waiting: 'pay' must have run successfully\n" +
			"event 1 (expect): task-1: expected state 'ok' = false; got true"},
	{"no such task", "", taskHas(2, `"status":"running"`), "event 1 (expect): expected a task 'task-2'; there is none, and the newest is task-1"},
	{"no flow", "", taskHas(1, `"done":["a"]`), "event 1 (expect): task-1: expected steps active or done; the skill 's' has no flow"},
	{"no output yet", "", payOf(1, keyA) + taskHas(1, `"output":{}`),
		"event 2 (expect): task-1: expected output {}; there is none, as the task is running; it is waiting on operation-1, which is awaiting_approval"},
	{"another output", "", onTask("complete", 1) + taskHas(1, `"output":{"x":1}`), `event 2 (expect): task-1: expected output {"x":1}; got {}`},
	{"an undecided operation", "", payOf(1, keyA) + operationIs(1, "succeeded"),
		"event 2 (expect): expected operation-1 succeeded; got awaiting_approval: 'pay' is waiting for a decide command"},
	{"a shut gate", payingOnce, startOf(`,"input":{"ok":false}`) + payOf(2, keyA),
		"event 2 (invoke): the command was refused: task runtime: 'pay' is not permitted yet — first, 'ok' must be true; unmet: 'ok' must be true (found false)"},
	{"an error is not matched against advice", payingOnce, startOf(`,"input":{"ok":false}`) + payOf(2, keyA, errorWith("get")),
		"event 2 (invoke): expected an error containing 'get'; got: task runtime: 'pay' is not permitted yet — first, 'ok' must be true; unmet: 'ok' must be true (found false)"},
	{"an error that does not come", "", getOf(errorWith("")), "event 1 (invoke): expected an error containing ''; the command was accepted"},
	{"a revoked approval", "", payOf(1, keyA) + onTask("suspend", 1) + decideOf(true),
		"event 3 (decide): the command was refused: task runtime: approval is no longer pending (operation-1 is declined): approval invalidated by suspension"},
	{"a busy task", extracting, userSays("um", deferring) + getOf(),
		"event 2 (invoke): the command was refused: task runtime: task has pending services; it is waiting on its services; deferred: service-2"},
	{"a tool error with no tool", "", payOf(1, keyA, `"tool_error":"503"`), "event 1 (invoke): unused tool_error: no tool ran in this step"},
	{"a fixture that came too early", extracting, getOf(deferring) + userSays("it is forty", heardForty),
		"event 2 (observe: task-1): unused controlled extraction 'heard': no extractor of that name ran in this step; deferred: operation-1"},
	{"two fixtures for one extractor", extracting, userSays("it is forty", heardForty, `"extraction_errors":{"heard":"quota"}`),
		"event 1 (observe: task-1): the extractor 'heard' has both a result and an error"},
	{"nothing to finish", "", finishFirst, "event 1 (finish: operation-1): no deferred invocation 'operation-1'"},
	{"no job to finish", "", stepOf("finish_service", `"operation":"service-1"`), "event 1 (finish_service: service-1): no deferred service 'service-1'"},
	{"speech for an old revision", "", userSays("um", `"revision":2`),
		"event 1 (observe: task-1): the observation was refused: task runtime: task observation revision changed; it is 1, not 2"},
	{"a key that memory does not fill", remembering, stepOf("memory", `"skill":"s","values":{"ok":true}`),
		"event 1 (memory fixture: s): no memory slot of the skill 's' fills 'ok'"},
	{"an error that the script did not ask for", extracting, userSays("um", `"extraction":{"heard":{"flow:done":1}}`),
		"event 1 (observe: task-1): a service of task-1 failed: extraction 'heard': the key 'flow:done' is reserved for the runtime"},
}

func TestTaskCases(t *testing.T) {
	for _, c := range taskCases {
		t.Run(c.name, func(t *testing.T) {
			result := load(t, skillWith(c.skill)).Run(sim.Read(parse(t, asTaskScenario(startOf("")+c.steps))))
			var failures []string
			for _, failure := range result.Failures {
				failures = append(failures, failure.String())
			}
			if got := strings.Join(failures, "\n"); got != c.want || result.Passed != (c.want == "") {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

func TestATaskTraceGoesOnAfterAFailure(t *testing.T) {
	var events []string
	script := asTaskScenario(getOf() + startOf("") + getOf())
	result := load(t, skillWith("")).Trace(sim.Read(parse(t, script)), func(s sim.Snapshot) {
		events = append(events, fmt.Sprint(s.Event, len(s.Failures), len(s.Operations)))
	})
	if want := []string{"initial0 0", "invoke1 0", "start0 0", "invoke0 1"}; !slices.Equal(events, want) || result.Passed {
		t.Errorf("got %q, want %q", events, want)
	}
}
