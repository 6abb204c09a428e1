package check_test

import "testing"

func TestFixesThatCouldOpenAGateNeedReview(t *testing.T) {
	const flag = "W unwritten_key " + gatePath + "/is_true"
	signal := func(key string) string { return gated(`{'is_true':'`+key+`'}`, writing(`{}`)) }
	near := func(key, written string) string {
		return gated(`{'is_true':'`+key+`'}`, writing(`{'`+written+`':true}`))
	}
	run(t, []row{
		{"another number", near("level2_ok", "level1_ok"), want{flag + " review"}, nil},
		{"the same number", near("levle2_ok", "level2_ok"), want{flag + " fix"}, nil},
		{"another short word", near("pin_ok", "zip_ok"), want{flag + " review"}, nil},
		{"a short word shuffled", near("pni_ok", "pin_ok"), want{flag + " fix"}, nil},
		{"an identity", signal("caller_identity_confirmed"), want{flag + " review"}, nil},
		{"a PIN", signal("pin_confirmed"), want{flag + " review"}, nil},
		{"agreeing to a new PIN", signal("reset_pin_confirmed"), want{flag + " fix"}, nil},
		{"a default that a gate reads", gated(`{'is_true':'ok'}`, writing(`{}`)+`'state':{'ok':{'type':'boolean','default':'true'}},`),
			want{"W default_type /state/ok/default review"}, nil},
		{"a slot behind a computed gate", talk(`'tools':[{'name':'lend'}],'computed':[{'key':'eligible','from':{'gt':[{'key':'score'},{'const':700}]}}],`,
			`{'id':'a','say':'','collect':['score'],'commit':{'tool':'lend','when':{'is_true':'eligible'}}}`, ""),
			want{"W unfilled_slot /conversation/stages/0/collect/0 review"}, nil},
	})
}

func TestFieldsThatGoByAnotherWord(t *testing.T) {
	const stage = "W unknown_field /conversation/stages/0/"
	run(t, []row{
		{"digressions", talk("", `{'id':'a','terminal':true}`, `,'digressions':[]`),
			want{"W unknown_field /conversation/digressions review"}, repaired{"/conversation/overlays": `[]`}},
		{"tools", talk("", `{'id':'a','terminal':true,'tools':[]}`, ""), want{stage + "tools review"}, repaired{"/conversation/stages/0/allow": `[]`}},
		{"a stage that has its words already", talk("", `{'id':'a','terminal':true,'instruction':'','prompt':''}`, ""), want{stage + "prompt"}, nil},
	})
}

func TestCollectedConsent(t *testing.T) {
	paying := func(after, collect, gate string) string {
		return talk(`'tools':[{'name':'pay'}],`+extractor("e", `'sum':{},'confirmed':{},'adult':{}`, ``),
			`{'id':'a','say':'','collect':['sum'`+collect+`]},{'id':'b','say':'','after':[`+after+`],'collect':['confirmed'],`+
				`'done':{'called_ok':'pay'},'commit':{'tool':'pay','when':`+gate+`}}`, "")
	}
	const yes = `{'is_true':'confirmed'}`
	run(t, []row{
		{"collected", paying(`'a'`, `,'confirmed'`, yes), want{"W collected_consent /conversation/stages/1/commit/when/is_true"}, nil},
		{"collected by a stage that reopens", paying(`'a'`, ``, yes), nil, nil},
		{"no stage comes before it", paying(``, `,'confirmed'`, yes), nil, nil},
		{"another key shuts the gate", paying(`'a'`, `,'confirmed'`, `{'all':[`+yes+`,{'is_true':'adult'}]}`), nil, nil},
		{"a fact, not a yes", paying(`'a'`, `,'adult'`, `{'is_true':'adult'}`), nil, nil},
	})
}

func TestComputedConsent(t *testing.T) {
	paying := func(input, gate string) string {
		return talk(`'tools':[{'name':'pay'}],'computed':[{'key':'ok','from':{'key':'inner'}},{'key':'inner','from':{'key':'`+input+`'}}],`+
			extractor("e", `'sum':{},'confirmed':{},'adult':{}`, ``),
			`{'id':'a','say':'','collect':['sum']},{'id':'b','say':'','after':['a'],'done':{'called_ok':'pay'},'commit':{'tool':'pay','when':`+gate+`}}`, "")
	}
	run(t, []row{
		{"through two values", paying("confirmed", `{'is_true':'derived:ok'}`), want{"W computed_consent /conversation/stages/1/commit/when/is_true"}, nil},
		{"beside a slot", paying("confirmed", `{'all':[{'is_true':'ok'},{'is_set':'sum'}]}`), want{"W computed_consent /conversation/stages/1/commit/when/all/0/is_true"}, nil},
		{"the gate names the yes too", paying("confirmed", `{'all':[{'is_true':'ok'},{'is_true':'confirmed'}]}`), nil, nil},
		{"a fact, not a yes", paying("adult", `{'is_true':'ok'}`), nil, nil},
	})
}

func TestStaleResult(t *testing.T) {
	freezing := func(first, second, after string) string {
		return talk(`'tools':[{'name':'verify'},{'name':'freeze'}],`+extractor("e", `'card':{},'confirmed':{}`, ``),
			`{'id':'a','say':'','allow':['verify'],'collect':['card']`+first+`},{'id':'b','say':'','after':['a'],'done':`+second+`},`+
				`{'id':'c','say':'','after':[`+after+`],'done':{'called_ok':'freeze'},'commit':{'tool':'freeze','when':{'is_true':'confirmed'}}}`, "")
	}
	const verified, known = `{'called_ok':'verify'}`, `{'is_set':'card'}`
	run(t, []row{
		{"in done", freezing(`,'done':`+verified, known, `'b'`), want{"W stale_result /conversation/stages/0/done/called_ok"}, nil},
		{"in next", freezing(`,'next':[{'to':'c','when':`+verified+`}]`, known, ``), want{"W stale_result /conversation/stages/0/next/0/when/called_ok"}, nil},
		{"in a later stage", freezing(``, verified, `'b'`), nil, nil},
		{"in a later stage too", freezing(`,'done':`+verified, verified, `'b'`), nil, nil},
		{"no commit follows", freezing(`,'done':`+verified, known, ``), nil, nil},
	})
}

func TestStaleResultInAGate(t *testing.T) {
	paying := func(collect, second string) string {
		return talk(`'tools':[{'name':'verify'},{'name':'pay'}],`+extractor("e", `'card':{},'confirmed':{}`, ``),
			`{'id':'a','say':'','collect':[`+collect+`],'done':{'is_set':'card'}},{'id':'b','say':'','after':['a'],'allow':['verify'],'done':`+second+`},`+
				`{'id':'c','say':'','after':['b'],'done':{'called_ok':'pay'},`+
				`'commit':{'tool':'pay','when':{'all':[{'called_ok':'verify'},{'is_true':'confirmed'}]}}}`, "")
	}
	run(t, []row{
		{"only the gate waits", paying(`'card'`, `{'is_set':'card'}`), want{"W stale_result /conversation/stages/2/commit/when/all/0/called_ok"}, nil},
		{"a stage that reopens waits too", paying(`'card'`, `{'called_ok':'verify'}`), nil, nil},
		{"nothing can be corrected", paying(``, `{'is_set':'card'}`), nil, nil},
	})
}
