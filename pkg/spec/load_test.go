package spec_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

func load(t *testing.T, text string) (*spec.Agent, string) {
	t.Helper()
	doc, err := jsondoc.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	agent, faults := spec.Load(doc)
	var found []string
	for _, fault := range faults {
		found = append(found, fault.Rule+map[bool]string{true: "?"}[fault.Warning]+" "+fault.Pointer())
	}
	return agent, strings.Join(found, ", ")
}

func TestLoadReportsEveryFaultAtItsCause(t *testing.T) {
	const stage = `{"name":"c","stages":[{"id":"a",%s}]}`
	for text, want := range map[string]string{
		`{}`:                                   "",
		`[]`:                                   "not_an_object ",
		`{"name":1,"voise":"x","tools":null}`:  "invalid_spec /name, unknown_field? /voise, invalid_spec /tools",
		`{"Name":"x"}`:                         "unknown_field? /Name",
		`{"$schema":"x","voice":null}`:         "",
		`{"$akd":{"never":[]}}`:                "unknown_field /$akd",
		`{"$adk":{"nevr":[]}}`:                 "unknown_field /$adk/nevr",
		`{"state":{"n":{"type":"integer"}}}`:   "invalid_spec /state/n/type",
		`{"runtime":{"thinking_budget":3.0}}`:  "invalid_spec /runtime/thinking_budget",
		`{"runtime":{"thinking_budget":-1}}`:   "invalid_spec /runtime/thinking_budget",
		`{"runtime":{"temperature":1e999999}}`: "invalid_spec /runtime/temperature",
		`{"tools":[{}]}`:                       "invalid_spec /tools/0",
		`{"decisions":{"q":{}},"code":{}}`:     "unsupported /decisions, unsupported /code",
		`{"decisions":{}}`:                     "",

		`{"phases":[{"name":"p","on_enter":[{"context":"a","prompt":"b"}]}]}`:          "invalid_spec /phases/0/on_enter/0",
		`{"watch":[{"key":"k","condition":{"changed":null}}]}`:                         "",
		`{"computed":[{"key":"k","from":{"sub":[{"const":1}]}},{"key":"j","from":1}]}`: "invalid_spec /computed/0/from/sub, invalid_spec /computed/1/from",
		`{"tests":[{"name":"t","script":[{"expect":{"blokced":["a"],"zzzzzz":1}}]}]}`:  "unknown_field /tests/0/script/0/expect/blokced, unknown_field /tests/0/script/0/expect/zzzzzz",
		`{"name":"c","stages":[],"policies":[{"kind":"redact","tool":"t"}]}`:           "invalid_spec /policies/0, unknown_field? /policies/0/tool",

		`{"steps":[{"id":"s","terminal":true}]}`:                    "",
		`{"name":"n","tets":[],"steps":[{"id":"s"}]}`:               "misplaced_flow? /steps, unknown_field /tets",
		`{"flow":null,"steps":[{"id":"s"}]}`:                        "unknown_field /steps",
		`{"steps":[{"id":"s","note":"prose","name":"Step"}]}`:       "unknown_field? /steps/0/note, unknown_field? /steps/0/name",
		`{"name":"n","steps":["turn",{"expect_denied":"a"}]}`:       "not_a_spec ",
		`{"name":"n","script":[]}`:                                  "not_a_spec ",
		`{"name":"text","commit_gate:pay":"confirm"}`:               "not_a_spec ",
		fmt.Sprintf(stage, `"comit":{}`):                            "unknown_field /stages/0/comit",
		fmt.Sprintf(stage, `"COMMIT":{}`):                           "unknown_field /stages/0/COMMIT",
		fmt.Sprintf(stage, `"deny":["t"]`):                          "unknown_field /stages/0/deny",
		fmt.Sprintf(stage, `"say":"a","instruction":"b"`):           "invalid_spec /stages/0/instruction",
		fmt.Sprintf(stage, `"done":{"is_ture":"k"}`):                "invalid_spec /stages/0/done/is_ture",
		fmt.Sprintf(stage, `"done":{"not":null}`):                   "invalid_spec /stages/0/done/not",
		fmt.Sprintf(stage, `"done":"is_true"`):                      "invalid_spec /stages/0/done",
		fmt.Sprintf(stage, `"done":{"always":false}`):               "invalid_spec /stages/0/done",
		fmt.Sprintf(stage, `"done":{"all":[{"decided":"q"}]}`):      "unsupported /stages/0/done/all/0/decided",
		fmt.Sprintf(stage, `"commit":{"tool":"t","when":{"eq":1}}`): "invalid_spec /stages/0/commit/when/eq",
	} {
		agent, got := load(t, text)
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
		stops := strings.Contains(want, "invalid_spec") || strings.Contains(want, "not_") || strings.Contains(want, "unsupported")
		if stops != (agent == nil) {
			t.Errorf("%s: loaded = %v", text, agent != nil)
		}
	}
}

func TestDefaults(t *testing.T) {
	agent, _ := load(t, `{"extract":[{"name":"e","instruction":"","schema":{},"promote":[{"field":"f"}]}],
		"tools":[{"name":"t","response":null,"http":{"url":"u"}}],
		"runtime":{"transcription":{},"audio":{"noise_gate":{}}},
		"conversation":{"name":"c","stages":[{"id":"a","instruction":"hi","repair":{}}],"overlays":[{"name":"o","trigger":"always"}]}}`)
	extractor, stage, gate := agent.Extract[0], agent.Conversation.Stages[0], agent.Runtime.Audio.NoiseGate
	got := fmt.Sprintln(agent.Modality, extractor.Window, extractor.Trigger, extractor.Promote[0].Policy, extractor.Promote[0].Key(),
		agent.Tools[0].HTTP.Method, agent.Tools[0].MockResult(), agent.Runtime.Transcription.Input, gate.ThresholdRMS, gate.HoldFrames,
		stage.Say, stage.Join, stage.Repair.RepromptAfter, stage.Repair.EscalateAfter, agent.Conversation.Overlays[0].Resume)
	if want := "text 3 every_turn keep_known f GET map[ok:true] true 700 3 hi all 2 4 previous\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestEncodeWritesWhatWasRead(t *testing.T) {
	const text = `{"name":"<a&b>","extract":[{"name":"e","instruction":"","schema":{},"window":0}],` +
		`"runtime":{"transcription":{"input":false}},` +
		`"flow":{"steps":[{"id":"a","after":["b",{"step":"c","when":{"eq":["k",4.0]}}],"done":{"all":[]}}]},` +
		`"scenarios":[{"name":"s","steps":["turn",{"set":{"key":"k","value":null}}]}],` +
		`"task_scenarios":[{"name":"t","steps":[{"event":"command","command":{"action":"decide","operation":"o","approve":false}}]}]}`
	agent, faults := load(t, text)
	if got := string(spec.Encode(agent)); got != text || faults != "" {
		t.Errorf("got %s (%s)", got, faults)
	}
}

func TestCommitArgumentsGainTheirKey(t *testing.T) {
	agent, _ := load(t, `{"skills":[{"name":"s","version":"1","tools":[{"name":"pay",
		"parameters":{"required":["n"]},"effect":{"kind":"commit","idempotency_argument":"k"}}]}]}`)
	got := jsondoc.Compact(agent.Skills[0].Agent().Tools[0].Parameters)
	if want := `{"properties":{"k":{"type":"string"}},"required":["n","k"],"type":"object"}`; got != want {
		t.Errorf("got %s", got)
	}
	if got := jsondoc.Compact(agent.Skills[0].Tools[0].Parameters); got != `{"required":["n"]}` {
		t.Errorf("the loaded spec changed to %s", got)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(`{"name":"c","stages":[{"id":"a","done":{"not":{"eq":["k",1]}}}],"policies":[{"kind":"redact","keys":[]}]}`)
	f.Add(`{"tools":[],"steps":[{"id":"a","after":["b"]}],"tests":[{"name":"t","script":[{"set":{"k":1}}]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		agent, err := spec.Parse([]byte(text))
		if err != nil {
			return
		}
		if _, err := jsondoc.Parse(spec.Encode(agent)); err != nil && !strings.Contains(err.Error(), "limit") {
			t.Fatalf("encoding is not JSON: %v", err)
		}
	})
}
