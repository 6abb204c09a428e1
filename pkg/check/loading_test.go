package check_test

import "testing"

func TestLoading(t *testing.T) {
	run(t, []row{
		{"empty", `{}`, want{"E nothing_to_run"}, nil},
		{"array", `[]`, want{"E not_an_object"}, nil},
		{"scenario", `{'name':'n','steps':['turn']}`, want{"E not_a_spec"}, nil},
		{"decisions", `{'greeting':'wait'}`, want{"E not_a_spec"}, nil},
		{"bare flow", `{'steps':[{'id':'s','terminal':true}]}`, nil, nil},
		{"steps beside a name", `{'name':'n','steps':[{'id':'s','terminal':true}],'ambient':[]}`,
			want{"W misplaced_flow /steps fix"}, repaired{"": `{'name':'n','flow':{'steps':[{'id':'s','terminal':true}],'ambient':[]}}`}},
		{"a misspelt member moves with its flow", `{'name':'n','steps':[{'id':'s','terminal':true}],'constrains':[],'voise':'Kore'}`,
			want{"E unknown_field /constrains fix", "W misplaced_flow /steps fix", "W unknown_field /voise fix"},
			repaired{"/flow/constraints": `[]`, "/voice": `'Kore'`}},
		{"null flow", `{'flow':null,'steps':[{'id':'s','terminal':true}]}`, want{"E unknown_field /steps", "E nothing_to_run /flow"}, nil},
		{"errors come first", `{'voise':'x','name':1}`, want{"E invalid_spec /name", "W unknown_field /voise fix"}, repaired{"/voice": `'x'`}},
		{"the meant field is there", beside(`'voice':'a','voise':'b'`), want{"W unknown_field /voise"}, nil},
		{"the meant field has another type", beside(`'voise':5`), want{"W unknown_field /voise"}, nil},
		{"the meant field's alias is there", talk("", `{'id':'a','terminal':true,'say':'x','instructon':'y'}`, ""),
			want{"W unknown_field /conversation/stages/0/instructon"}, nil},
		{"a misspelt gate", talk(`'tools':[{'name':'pay'}],`, `{'id':'a','terminal':true,'allow':['pay'],'comit':{'tool':'pay','when':{'done':'a'}}}`, ""),
			want{"E unknown_field /conversation/stages/0/comit fix"}, repaired{"/conversation/stages/0/commit/tool": `'pay'`}},
		{"integer", beside(`'state':{'n':{'type':'integer'}}`), want{"E invalid_spec /state/n/type fix"}, repaired{"/state/n/type": `'number'`}},
		{"a misspelt choice", beside(`'modality':'Audio'`), want{"E invalid_spec /modality fix"}, repaired{"/modality": `'audio'`}},
		{"two effects in one", beside(`'watch':[{'key':'k','condition':'changed','effects':[{'context':'a','prompt':'b'}]}]`),
			want{"E invalid_spec /watch/0/effects/0"}, nil},
		{"and is not any", gated(`{'and':[{'done':'s'}]}`, writing(`{}`)),
			want{"E invalid_spec " + gatePath + "/and fix"}, repaired{gatePath: `{'all':[{'done':'s'}]}`}},
		{"a guess at any", gated(`{'anyy':[{'done':'s'}]}`, writing(`{}`)), want{"E invalid_spec " + gatePath + "/anyy review"}, nil},
		{"neq is not eq", gated(`{'neq':['k',1]}`, writing(`{'k':1}`)), want{"E invalid_spec " + gatePath + "/neq review"}, nil},
		{"is_not is not is_set", gated(`{'is_not':'k'}`, writing(`{'k':1}`)), want{"E invalid_spec " + gatePath + "/is_not review"}, nil},
		{"decided", gated(`{'decided':'q'}`, ""), want{"E unsupported " + gatePath + "/decided"}, nil},
	})
}

func TestIgnore(t *testing.T) {
	run(t, []row{
		{"a warning", beside(`'colour':1,'$adk':{'ignore':['unknown_field','limbo']}`), nil, nil},
		{"never an error", beside(`'gate':1,'$adk':{'ignore':['unknown_field']}`), want{"E unknown_field /gate"}, nil},
		{"in a spec that does not load", `{'name':1,'colour':1,'$adk':{'ignore':['unknown_field']}}`, want{"E invalid_spec /name"}, nil},
		{"unknown", beside(`'$adk':{'ignore':['unused_tol','duplicate_tool']}`),
			want{"W unknown_rule /$adk/ignore/0 fix", "W unknown_rule /$adk/ignore/1"}, repaired{"/$adk/ignore/0": `'unused_tool'`}},
		{"an invariant's names", gated(`{'done':'s'}`, writing(`{'paid':true}`)+`'$adk':{'never':[{'tool':'pya','unless':{'is_true':'payd'}}]},`),
			want{"E unknown_tool /$adk/never/0/tool fix", "W unwritten_key /$adk/never/0/unless/is_true fix"}, nil},
	})
}

func TestRuntime(t *testing.T) {
	run(t, []row{
		{"all", beside(`'runtime':{'include_thoughts':true,'session_id':'a','vad':{},` +
			`'audio':{'authority':'client','noise_gate':{},'eot_hold_ms':1601,'min_interruption_ms':2001}}`), want{
			"W thoughts_without_budget /runtime/include_thoughts", "W client_without_denoise /runtime/audio/authority",
			"W gate_without_denoise /runtime/audio/noise_gate", "W unused_vad /runtime/vad", "W long_turn_hold /runtime/audio/eot_hold_ms",
			"W slow_interruption /runtime/audio/min_interruption_ms", "W session_without_persistence /runtime/session_id",
		}, nil},
		{"none", beside(`'runtime':{'include_thoughts':true,'thinking_budget':0,'session_id':'a','persistence':'memory',` +
			`'audio':{'authority':'client','denoise':true,'noise_gate':{},'eot_hold_ms':1600,'min_interruption_ms':2000}}`), nil, nil},
	})
}
