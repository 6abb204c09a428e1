package check_test

import (
	"strings"
	"testing"

	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/jsondoc"
)

func extractor(name, properties, promote string) string {
	return `'extract':[{'name':'` + name + `','instruction':'i','schema':{'properties':{` + properties + `}},'promote':[` + promote + `]}],`
}

func TestUnwrittenKeys(t *testing.T) {
	const flag = "W unwritten_key " + gatePath + "/is_true"
	run(t, []row{
		{"a slip", gated(`{'is_true':'verifed'}`, writing(`{'verified':true}`)), want{flag + " fix"}, repaired{gatePath: `{'is_true':'verified'}`}},
		{"every read is changed", gated(`{'all':[{'eq':['totl',1]},{'captured':['totl']},{'not':{'is_set':'totl'}}]}`, writing(`{'total':1}`)),
			want{"W unwritten_key " + gatePath + "/all/0/eq/0 fix"},
			repaired{gatePath: `{'all':[{'eq':['total',1]},{'captured':['total']},{'not':{'is_set':'total'}}]}`}},
		{"a tie", gated(`{'is_set':'pid'}`, writing(`{'paid':1,'pin':1}`)), want{"W unwritten_key " + gatePath + "/is_set"}, nil},
		{"nothing near", gated(`{'is_set':'zzz'}`, writing(`{}`)), want{"W unwritten_key " + gatePath + "/is_set"}, nil},
		{"drops a negation", gated(`{'is_true':'unverified'}`, writing(`{'verified':true}`)), want{flag + " review"}, nil},
		{"adds a negation", gated(`{'is_true':'card_valid'}`, writing(`{'card_invalid':true}`)), want{flag + " review"}, nil},
		{"on and off", gated(`{'is_true':'alarmOn'}`, writing(`{'alarmOff':true}`)), want{flag + " review"}, nil},
		{"another gate's key", gated(`{'all':[{'is_true':'pin_ok'},{'is_true':'id_ok'}]}`, writing(`{'id_ok':true}`)),
			want{"W unwritten_key " + gatePath + "/all/0/is_true review"}, nil},
		{"the runtime's keys", gated(`{'captured':['flow:done','session:n','verbatim:s','correction:a','repair:escalation','telephony:from','a:result']}`, writing(`{}`)), nil, nil},
		{"other writers", gated(`{'captured':['a','b','c','derived:c','d','e','f','g']}`, writing(`{}`)+extractor("a", `'b':{}`, ``)+
			`'computed':[{'key':'c','from':{'key':'a'}}],'memory':{'slots':[{'predicate':'p','to':'d'}]},`+
			`'watch':[{'key':'a','condition':'changed','set':{'e':1},'effects':[{'set':{'f':1}}]}],`+
			`'patterns':[{'name':'p','when':'always','turns':1,'effects':[{'set':{'g':1}}]}],`), nil, nil},
		{"reactions", beside(`'initial_phase':'p','phases':[{'name':'p','needs':['a1a'],'transitions':[{'to':'p','when':{'is_true':'intent:b'}}]}],` +
			`'watch':[{'key':'c3c','condition':'changed'}],'patterns':[{'name':'p','when':{'is_set':'d4d'},'turns':1}]`), want{
			"W unwritten_key /phases/0/needs/0", "W unwritten_key /watch/0/key", "W unwritten_key /patterns/0/when/is_set",
			"W unwritten_key /phases/0/transitions/0/when/is_true fix",
		}, nil},
		{"a computed value's operand", beside(`'computed':[{'key':'late','from':{'key':'session:turn_count'}}]`),
			want{"W unwritten_operand /computed/0/from/key"}, nil},
	})
}

func TestCallerSignals(t *testing.T) {
	const flag = "W unwritten_key " + gatePath + "/is_true"
	handoff := func(members, intent string) string {
		return talk(members, `{'id':'a','terminal':true}`, `,'policies':[{'kind':'safety_handoff','intents':['`+intent+`']}]`)
	}
	run(t, []row{
		{"a confirmation", gated(`{'is_true':'pay_confirmed'}`, writing(`{}`)), want{flag + " fix"}, repaired{
			"/extract/0/name": `'caller_signals'`, "/extract/0/promote": `[{'field':'pay_confirmed','policy':'true_only'}]`,
			"/extract/0/schema": `{'type':'object','properties':{'pay_confirmed':{'type':'boolean','description':'The caller heard the details and agreed to pay.'}}}`,
		}},
		{"an intent", gated(`{'is_true':'intent:opt-out'}`, writing(`{}`)), want{flag + " fix"},
			repaired{"/extract/0/promote": `[{'field':'intent_opt_out','to':'intent:opt-out','policy':'true_only'}]`}},
		{"nobody verifies themselves", gated(`{'is_true':'verified'}`, writing(`{}`)), want{flag + " review"}, nil},
		{"no extractor writes a computed value", gated(`{'is_true':'derived:a_confirmed'}`, writing(`{}`)), want{flag}, nil},
		{"two keys never share a field", gated(`{'all':[{'is_true':'intent:a-b-c-d'},{'is_true':'intent:a.b.c.d'}]}`, writing(`{}`)),
			want{"W unwritten_key " + gatePath + "/all/0/is_true fix", "W unwritten_key " + gatePath + "/all/1/is_true fix"},
			repaired{"/extract/0/promote/1/field": `'intent_a_b_c_d_2'`}},
		{"an extractor with no rules keeps its keys", gated(`{'is_true':'pay_confirmed'}`, writing(`{}`)+extractor("caller_signals", `'angry':{}`, ``)),
			want{flag + " fix"}, repaired{"/extract/0/promote": `[{'field':'angry','policy':'overwrite'},{'field':'pay_confirmed','policy':'true_only'}]`}},
		{"an extractor with no properties", gated(`{'is_true':'pay_confirmed'}`, writing(`{}`)+`'extract':[{'name':'caller_signals','instruction':'i','schema':{}}],`),
			want{flag + " fix"}, repaired{"/extract/0/schema/properties/pay_confirmed/type": `'boolean'`}},
		{"a bare flow is wrapped", `{'steps':[{'id':'s','posture':'','done':{'is_true':'intent:go'}}]}`,
			want{"W unwritten_key /steps/0/done/is_true fix"}, repaired{"/flow/steps/0/id": `'s'`, "/extract/0/name": `'caller_signals'`}},
		{"a handoff", handoff("", "danger"), want{"W unwritten_key /conversation/policies/0/intents/0 fix"}, repaired{"/extract/0/promote/0/to": `'intent:danger'`}},
		{"a misspelt handoff", handoff(extractor("e", `'d':{},'f':{}`, `{'field':'d','to':'intent:danger'},{'field':'f','to':'intent_dangr'}`), "dangr"),
			want{"W unwritten_key /conversation/policies/0/intents/0 fix"}, repaired{"/conversation/policies/0/intents": `['danger']`}},
	})
}

func TestExtraction(t *testing.T) {
	const slot = "W unfilled_slot /conversation/stages/0/collect/0"
	collecting := func(members, name, more string) string {
		return talk(members, `{'id':'a','say':'','collect':['`+name+`']`+more+`}`, "")
	}
	run(t, []row{
		{"repeats", beside(`'extract':[{'name':'e','instruction':'i','schema':{}},{'name':'e','instruction':'j','schema':7}]`),
			want{"E duplicate_extractor /extract/1/name", "E invalid_schema /extract/1/schema"}, nil},
		{"a misspelt promotion", gated(`{'is_set':'total'}`, writing(`{}`)+extractor("e", `'total':{}`, `{'field':'totl'}`)),
			want{"W unknown_promoted_field /extract/0/promote/0/field fix", "W unwritten_key " + gatePath + "/is_set fix"},
			repaired{"/extract/0/promote": `[{'field':'total'}]`, gatePath: `{'is_set':'total'}`}},
		{"a misspelt property", gated(`{'is_set':'total'}`, writing(`{}`)+extractor("e", `'totl':{}`, `{'field':'total'}`)),
			want{"W unknown_promoted_field /extract/0/promote/0/field fix"}, repaired{"/extract/0/promote": `[{'field':'totl','to':'total'}]`}},
		{"an open schema", beside(`'extract':[{'name':'e','instruction':'i','schema':{'additionalProperties':true},'promote':[{'field':'a'}]}]`), nil, nil},
		{"an unfilled slot", collecting(`'state':{'size':{'type':'number','description':'Guests.'}},`, "size", ""), want{slot + " fix"}, repaired{
			"/extract/0/schema/properties": `{'size':{'type':'number','description':'Guests.'}}`, "/extract/0/promote": `[{'field':'size','policy':'overwrite'}]`,
		}},
		{"extracted but not promoted", collecting(extractor("e", `'size':{},'other':{}`, `{'field':'other'}`), "size", ""), want{slot + " fix"},
			repaired{"/extract/0/promote/1": `{'field':'size','policy':'overwrite'}`}},
		{"a misspelt slot", collecting(extractor("e", `'size':{}`, ``), "sise", ""), want{slot + " fix"}, repaired{"/conversation/stages/0/collect": `['size']`}},
		{"a verdict is not the caller's to give", collecting("", "verified", `,'done':{'is_true':'verified'}`), want{slot + " review"}, nil},
		{"a misspelt redaction", talk(extractor("e", `'card_number':{}`, ``), `{'id':'a','terminal':true}`, `,'policies':[{'kind':'redact','keys':['card_numbr','passport']}]`),
			want{"W misspelt_redaction /conversation/policies/0/keys/0 review"}, repaired{"/conversation/policies/0/keys/0": `'card_number'`}},
		{"a frame fills it", collecting("", "size", `,'frame':{'name':'f','slots':[{'name':'n','state_key':'size','recognizer':'integer'}]}`), nil, nil},
	})
}

func TestState(t *testing.T) {
	run(t, []row{
		{"defaults", beside(`'state':{'a':{'type':'number','default':'4'},'b':{'type':'array','default':1},'c':{'type':'number','default':null}}`),
			want{"W default_type /state/a/default fix", "W default_type /state/b/default"}, repaired{"/state/a/default": `4`}},
		{"undeclared", gated(`{'done':'s'}`, writing(`{'extra':1,'totl':1}`)+`'state':{'total':{}},'computed':[{'key':'c','from':{'const':1}}],`),
			want{"W undeclared_key /tools/1/set_state/extra fix", "W undeclared_key /tools/1/set_state/totl review"},
			repaired{"/state": `{'total':{},'extra':{}}`, "/tools/1/set_state": `{'extra':1,'total':1}`}},
		{"remember", beside(`'watch':[{'key':'flow:done','condition':'changed','effects':[{'remember':'x'}]}]`),
			want{"E remember_without_memory /watch/0/effects/0/remember fix"}, repaired{"/memory": `{}`}},
		{"memory into a computed value", beside(`'memory':{'slots':[{'predicate':'p','to':'derived:x'}]}`), want{"E reserved_key /memory/slots/0/to"}, nil},
	})
}

func TestAPathIntoAKeyIsExplained(t *testing.T) {
	doc, err := jsondoc.Parse([]byte(`{"tools":[{"name":"verify","save_response_as":"identity"}],
		"flow":{"steps":[{"id":"s","posture":"p","allow":["verify"],"done":{"eq":["identity.verified",true]}}]}}`))
	if err != nil {
		t.Fatal(err)
	}
	if got := check.Document(doc).Diagnostics; len(got) != 1 || !strings.Contains(got[0].Message, "compare the whole of 'identity'") {
		t.Errorf("got %+v", got)
	}
}
