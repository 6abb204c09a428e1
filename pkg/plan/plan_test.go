package plan_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/plan"
)

func parse(text string) *jsondoc.Document {
	doc, err := jsondoc.Parse([]byte(text))
	if err != nil {
		panic(fmt.Sprint(err, " in ", text))
	}
	return doc
}

func named(members string) string { return `{"name":"n","instruction":"i",` + members + `}` }

// talk is a conversation that already has a way to reach a person.
func talk(stages string, policies ...string) string {
	all := strings.Join(append(policies, `{"kind":"safety_handoff","intents":["help"]}`), ",")
	return `"conversation":{"name":"c","stages":[` + stages + `],"policies":[` + all + `]}`
}

const (
	plainTalk = `"conversation":{"name":"c","stages":[{"id":"transfer","allow":["look"],"done":"always"}]}`
	payStep   = `"steps":[{"id":"s","allow":["pay"],"done":"always"}]`
	skill     = `"skills":[{"name":"bill","version":"1","tools":[{"name":"settle","effect":{"kind":"commit","idempotency_argument":"id"}}]}]`
)

func TestQuestions(t *testing.T) {
	for name, c := range map[string]struct {
		spec    string
		decided plan.Decisions
		want    string // an id with ! blocks
	}{
		"all ten, in order": {spec: `{"name":" ","modality":"audio","tools":[{"name":"pay"}],"conversation":{"name":"c","stages":[{"id":"s","allow":["pay"],"collect":["pin"]}]}}`,
			want: "name! instruction! tool_description:pay! commit_gate:pay! redact:pin! voice greeting escalation disclosure tool_binding:pay"},
		"bare flow":         {spec: `{` + payStep + `}`},
		"does not load":     {spec: `{"name":1}`},
		"bare conversation": {spec: `{"name":"c","stages":[{"id":"s","terminal":true}]}`, want: "instruction! escalation"},
		"first word commits": {spec: named(talk(`{"id":"s","allow":["get_order","payBill","PAY","payment","x.send"]}`)),
			want: "commit_gate:payBill! commit_gate:PAY!"},
		"changes to an account commit": {spec: named(talk(`{"id":"s","allow":["freeze_card","take_payment","reset_pin","check_card"]}`)),
			want: "commit_gate:freeze_card! commit_gate:take_payment! commit_gate:reset_pin!"},
		"method commits": {spec: named(`"tools":[{"name":"a","description":"d","http":{"method":"put","url":"u"}},{"name":"b","description":"d","http":{"method":"get","url":"u"}}],` + talk(`{"id":"s","allow":["a","b"]}`)),
			want: "commit_gate:a!"},
		"committed elsewhere": {spec: named(talk(`{"id":"s","allow":["pay"]},{"id":"t","commit":{"tool":"pay","when":"always"}}`))},
		"any word is sensitive": {spec: named(talk(`{"id":"s","collect":["userPIN","shipping","card2","ssn"],"resolve":[{"slot":"tax-id"}]}`, `{"kind":"redact","keys":["ssn"]}`)),
			want: "redact:tax-id! redact:userPIN!"},
		"empty voice":   {spec: named(`"modality":"audio","voice":"","greeting":null`), want: "greeting"},
		"escalates":     {spec: named(`"conversation":{"name":"c","stages":[{"id":"s","repair":{"escalate_to":"t"}}]}`)},
		"skill's tools": {spec: named(skill), want: "tool_description:bill__settle! tool_binding:bill__settle"},
		"flow":          {spec: named(`"flow":{` + payStep + `}`), want: "commit_gate:pay"},
		"gated flow":    {spec: named(`"flow":{` + payStep + `,"constraints":[{"never_until":{"tool":"pay","until":{"is_true":"ok"}}}]}`), want: "once:pay"},
		"fragment":      {spec: named(`"flow":{"steps":[]},"fragments":{"f":{` + payStep + `}},"use_fragments":[{"fragment":"f","namespace":"n"}]`), want: "commit_gate:pay"},
		"flow's slots": {spec: named(`"flow":{` + payStep + `},"tools":[{"name":"pay","description":"d","response":1,"parameters":{"required":["sum"]}}],` +
			`"extract":[{"name":"e","instruction":"i","schema":{"properties":{"sum":{}}}}]`), want: "commit_gate:pay slot_gate:pay"},
		"only a choice to change nothing settles what blocks": {
			spec:    `{"modality":"audio",` + talk(`{"id":"s","allow":["pay_a","pay_b","pay_c"],"collect":["pin"],"verbatim":"v"}`) + `}`,
			decided: plan.Decisions{"name": "text", "voice": "Kore", "commit_gate:pay_a": "confirm", "commit_gate:pay_b": "no_confirmation", "commit_gate:pay_c": "confrim", "redact:pin": "keep"},
			want:    "name! instruction! commit_gate:pay_a! commit_gate:pay_c! greeting"},
	} {
		var ids []string
		for _, q := range plan.Make(parse(c.spec), c.decided).Questions {
			ids = append(ids, q.ID+map[bool]string{true: "!"}[q.Blocking])
		}
		if got := strings.Join(ids, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func answered(spec, answers string) (plan.Draft, error) {
	batch, err := plan.DecodeAnswers(parse(answers))
	if err != nil {
		return plan.Draft{Spec: parse(spec)}, err
	}
	return plan.Draft{Spec: parse(spec)}.Answer(batch...)
}

func TestAnswers(t *testing.T) {
	lookup := named(`"tools":[{"name":"look","parameters":{"properties":{"q":{},"id":{},"a b":{}}}}]`)
	pay := talk(`{"id":"s","allow":["pay"]}`)
	for _, c := range []struct{ spec, answers, path, want string }{
		{lookup, `{"id":"tool_binding:look","choice":"http","value":"https://h/{args.id}?k=1#top"}`, "/tools/0/http",
			`{"method":"GET","url":"https://h/{args.id}?k=1&q={args.q}&a+b={args.a b}#top"}`},
		{named(skill), `{"id":"tool_binding:bill__settle","choice":"http","value":"https://h"}`, "/skills/0/tools/0/http", `{"method":"POST","url":"https://h"}`},
		{lookup, `[{"id":"tool_binding:look","choice":"mcp","value":"srv"},{"id":"tool_description:look","value":"$answer"}]`, "/tools/0/mcp", `"srv"`},
		{`{"modality":"audio"}`, `[{"id":"name","value":"Ada"},{"id":"greeting"}]`, "/greeting", `"Greet the caller as Ada and ask how you can help."`},
		{`{"modality":"audio"}`, `{"id":"voice","choice":"Kore","value":5}`, "/voice", `"Kore"`},
		{named(talk(`{"id":"s","collect":["pin","dob","ssn"]}`)), `[{"id":"redact:pin"},{"id":"redact:dob"},{"id":"redact:ssn"}]`, "/conversation/policies/1",
			`{"kind":"redact","keys":["pin","dob","ssn"]}`},
		{named(pay), `{"id":"commit_gate:pay"}`, "/conversation/stages/0/commit", `{"tool":"pay","when":{"is_true":"pay_confirmed"}}`},
		{named(pay), `{"id":"commit_gate:pay"}`, "/extract/0/window", `2`},
		{named(`"state":{"pay_confirmed":{"default":false}},` + pay), `{"id":"commit_gate:pay"}`, "/extract/0/promote", `[{"field":"pay_confirmed","policy":"true_only"}]`},
		{named(`"state":{"pay_confirmed":{"default":true}},` + pay), `{"id":"commit_gate:pay"}`, "/conversation/stages/0/commit/when", `{"is_true":"pay_confirmed_2"}`},
		{named(plainTalk), `[{"id":"escalation"},{"id":"tool_binding:handoff_to_staff"}]`, "/conversation/overlays/0/stages/0/id", `"transfer_2"`},
		{named(plainTalk), `{"id":"escalation"}`, "/tools/0", `{"name":"look"}`},
		{`{"name":"c","stages":[{"id":"s","collect":["pin"]}]}`, `[{"id":"redact:pin"},{"id":"instruction","value":"i"}]`, "/conversation/policies/0/keys", `["pin"]`},
	} {
		draft, err := answered(c.spec, c.answers)
		if node := draft.Spec.Root.Find(c.path); err != nil || node == nil || draft.Spec.Source(node) != c.want {
			t.Errorf("%s: %v; want %s at %s in %s", c.answers, err, c.want, c.path, draft.Spec.Text)
		}
	}
}

func TestRefusals(t *testing.T) {
	const spec = `{"modality":"audio"}`
	for answers, want := range map[string]string{
		`{"id":"name","value":" "}`:                             `answer 0, to "name": text needs a "value"`,
		`{"id":"name","value":null}`:                            `needs a "value"`,
		`{"id":"name","value":5}`:                               `must be a string, not a number`,
		`[{"id":"name","value":"a"},{"id":"name","value":"b"}]`: `answer 1, to "name": the question is not open`,
		`{"id":"voise"}`:                                        `did you mean "voice"?`,
		`{"id":"escalation"}`:                                   `these are: greeting, instruction, name, voice`,
		`{"id":"greeting","choice":"Wait"}`:                     `(choices: speak_first, custom, wait)`,
		`{"id":"greeting","value":"Hello"}`:                     `which "choice"`,
		`{"id":"voice","value":"Kore"}`:                         `which "choice"`,
		`{"id":"voice","choice":1}`:                             `must name an option`,
		`{"name":"Ada"}`:                                        `an answer is an object with "id"`,
	} {
		draft, err := answered(spec, answers)
		if _, ok := errors.AsType[*plan.Refusal](err); !ok || !strings.Contains(err.Error(), want) || draft.Spec.Text != spec || len(draft.Decisions) > 0 {
			t.Errorf("%s: got %v, want %s", answers, err, want)
		}
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add(named(plainTalk), `[{"id":"escalation"},{"id":"tool_binding:look","choice":"http","value":"u"}]`)
	f.Add(named(talk(`{"id":"s","allow":["pay","buy"]}`)), `[{"id":"commit_gate:pay"},{"id":"commit_gate:buy"}]`)
	f.Fuzz(func(t *testing.T, spec, answers string) {
		for _, text := range []string{spec, answers} {
			if _, err := jsondoc.Parse([]byte(text)); err != nil {
				return
			}
		}
		if draft, err := answered(spec, answers); err == nil && check.Document(draft.Spec).Agent == nil {
			t.Errorf("the answered spec does not load: %s", draft.Spec.Text)
		}
	})
}

func TestTooManyGatesAreRefusedAtOnce(t *testing.T) {
	const count = 201
	var tools []string
	var confirm, decline []plan.Answer
	for i := range count {
		tool := fmt.Sprint("book_", i)
		tools = append(tools, `"`+tool+`"`)
		confirm = append(confirm, plan.Answer{ID: "commit_gate:" + tool})
		decline = append(decline, plan.Answer{ID: "commit_gate:" + tool, Choice: "no_confirmation"})
	}
	draft := plan.Draft{Spec: parse(named(talk(`{"id":"s","allow":[` + strings.Join(tools, ",") + `],"done":"always"}`)))}
	for name, take := range map[string]func() (plan.Draft, error){
		"answers":  func() (plan.Draft, error) { return draft.Answer(confirm...) },
		"defaults": func() (plan.Draft, error) { return draft.Defaults(true) },
	} {
		if got, err := take(); err == nil || !strings.Contains(err.Error(), "201 gates, more than the limit of 200") || got.Spec != draft.Spec {
			t.Errorf("%s: %v", name, err)
		}
	}
	if got, err := draft.Answer(append(decline[1:], confirm[0])...); err != nil || len(got.Applied) != count {
		t.Errorf("choices that add no gate do not count: %v", err)
	}
}

func TestAnAnswerPastALimitIsNoRefusal(t *testing.T) {
	_, err := plan.Draft{Spec: parse(`{}`)}.Answer(plan.Answer{ID: "name", Value: strings.Repeat("n", jsondoc.MaxBytes)})
	if cause, ok := errors.AsType[*jsondoc.PatchError](err); !ok || !cause.Limit {
		t.Errorf("got %v, want a limit", err)
	}
}
