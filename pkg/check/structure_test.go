package check_test

import (
	"testing"

	"github.com/adk/adk/pkg/check"
)

func TestStructure(t *testing.T) {
	const stage = "/conversation/stages/0"
	const twice = `'use_fragments':[{'fragment':'f','namespace':'x'},{'fragment':'f','namespace':'y'}]`
	run(t, []row{
		{"a lowered edge points at next", talk("", `{'id':'ask','say':'','next':[{'to':'ned','when':'always'}]},{'id':'end','terminal':true}`, ""),
			want{"E unknown_step " + stage + "/next/0/to fix"}, repaired{stage + "/next/0/to": `'end'`}},
		{"a step is not made to wait for itself", `{'steps':[{'id':'step1','terminal':true,'after':['step0']}]}`, want{"E unknown_step /steps/0/after/0"}, nil},
		{"a conversation that does not compile", talk("", ``, ""), want{"E no_stages /conversation/stages"}, nil},
		{"a spliced step points into its fragment", `{'fragments':{'f':{'steps':[{'id':'first','terminal':true},{'id':'b','terminal':true,'after':['frist']}]}},` + twice + `}`,
			want{"E unknown_step /fragments/f/steps/1/after/0 fix"}, repaired{"/fragments/f/steps/1/after/0": `'first'`}},
		{"one namespace twice", `{'fragments':{'f':{'steps':[{'id':'a','terminal':true},{'id':'b','terminal':true}]}},` +
			`'use_fragments':[{'fragment':'f','namespace':'x'},{'fragment':'f','namespace':'x'}]}`,
			want{"E duplicate_step /fragments/f/steps/0/id", "E duplicate_step /fragments/f/steps/1/id"}, nil},
		{"uses", `{'fragments':{'pay':{'steps':[{'id':'a','terminal':true}]}},'use_fragments':[{'fragment':'pya','namespace':'x'},{'fragment':'pay','namespace':''}]}`,
			want{"E unknown_fragment /use_fragments/0/fragment fix", "E empty_namespace /use_fragments/1/namespace fix"}, repaired{"/use_fragments/1/namespace": `'pay'`}},
		{"scripts know spliced and generated ids", `{'fragments':{'f':{'steps':[{'id':'a','terminal':true}]}},` + twice +
			`,'scenarios':[{'name':'s','steps':[{'expect_done':['x/a','y/a']}]}]}`, nil, nil},
		{"phases", `{'phases':[{'name':'greet','transitions':[{'to':'gret','when':'always'}]}]}`,
			want{"E no_initial_phase /phases fix", "E unknown_phase /phases/0/transitions/0/to fix"}, repaired{"/initial_phase": `'greet'`}},
		{"a misspelt initial_phase", `{'inital_phase':'b','phases':[{'name':'a'},{'name':'b'}]}`,
			want{"E no_initial_phase /phases", "W unknown_field /inital_phase fix"}, repaired{"/initial_phase": `'b'`}},
		{"a computed value reads itself", beside(`'computed':[{'key':'x','from':{'key':'derived:x'}}]`), want{"E computed_reads_itself /computed/0/from/key"}, nil},
		{"in a skill", skill(`'flow':{'steps':[{'id':'ask','terminal':true}],'constraints':[{'require':['aks']}]}`),
			want{"E unknown_step /skills/0/flow/constraints/0/require/0 fix"}, nil},
		{"no guidance", `{'steps':[{'id':'a','done':'always'},{'id':'b','done':'always','posture':''}]}`, want{"W unguided_step /steps/0/id"}, nil},
		{"an extractor cannot claim a reading", beside(`'extract':[{'name':'e','instruction':'i','schema':{'properties':{'a':{}}},'promote':[{'field':'a','to':'verbatim:s'}]}]`),
			want{"W reserved_key /extract/0/promote/0/to"}, nil},
	})
}

func TestMerges(t *testing.T) {
	merging := func(last string) string {
		const toEnd = `'say':'','next':[{'to':'c','when':'always'}]}`
		return talk("", `{'id':'a',`+toEnd+`,{'id':'b',`+toEnd+`,{'id':'c',`+last+`}`, "")
	}
	const merge = "W merge_without_join /conversation/stages/2/id"
	run(t, []row{
		{"at an ending", merging(`'terminal':true`), want{merge + " fix"}, repaired{"/conversation/stages/2/join": `'any'`}},
		{"before more work", merging(`'say':'','done':'always'`), want{merge + " review"}, nil},
		{"on purpose", merging(`'terminal':true,'join':'all'`), nil, nil},
		{"two ways from one stage", talk("", `{'id':'a','say':'','next':[{'to':'c','when':'always'}],'repair':{'escalate_to':'c'}},{'id':'c','terminal':true}`, ""), nil, nil},
	})
}

func TestPlaceholders(t *testing.T) {
	const http, rule = "/tools/0/http", "W unsupplied_placeholder "
	bound := func(members string) string {
		return declaring(`{'name':'t','set_state':{'token':1},'parameters':{'properties':{'order':{}}},'http':{` + members + `}}`)
	}
	run(t, []row{
		{"supplied", bound(`'url':'https://a.example/{ args.order }/{state.token}/{y','headers':{'A':'{env.A}'},'body':{'{k}':[1,'{args.order}']}`), nil, nil},
		{"unsupplied", bound(`'url':'https://a.example/{order}/{args.other_thing}','body':{'a':['{state.tokn} and {state.tokn}']}`),
			want{rule + http + "/url fix", rule + http + "/url", rule + http + "/body/a/0 fix"},
			repaired{http: `{'url':'https://a.example/{args.order}/{args.other_thing}','body':{'a':['{state.token} and {state.token}']}}`}},
		{"a ground", `{'state':{'size':{'default':2}},'flow':{'steps':[{'id':'s','terminal':true,'ground':'{size} {sise?a:b} {state.size} {session:phase}'}]}}`,
			want{rule + "/flow/steps/0/ground fix", rule + "/flow/steps/0/ground fix"}, repaired{"/flow/steps/0/ground": `'{size} {size?a:b} {size} {session:phase}'`}},
		{"the writer may be the misspelt one", `{'state':{'diet':{}},'memory':{'slots':[{'predicate':'p','to':'deit'}]},'flow':{'steps':[{'id':'s','terminal':true,'ground':'{diet}'}]}}`,
			want{"W undeclared_key /memory/slots/0/to review", rule + "/flow/steps/0/ground review"}, repaired{"/memory/slots/0/to": `'diet'`}},
		{"a note", beside(`'memory':{},'watch':[{'key':'size','condition':'changed','set':{'size':1},'effects':[{'remember':'{size}'}]}]`),
			want{rule + "/watch/0/effects/0/remember fix"}, repaired{"/watch/0/effects/0/remember": `'{state.size}'`}},
		{"an idempotency key", talk(`'tools':[{'name':'t','parameters':{'properties':{'order':{}}}}],`, `{'id':'a','terminal':true,'allow':['t']}`,
			`,'policies':[{'kind':'commit','tool':'t','idempotency_key':'{ordr}'}]`), want{rule + "/conversation/policies/0/idempotency_key fix"}, nil},
	})
}

func TestOnlyAValidSpecHasAProgram(t *testing.T) {
	if report := check.Text([]byte(quotes(beside(`'colour':1`)))); report.Program == nil || report.Err() != nil {
		t.Errorf("a warning stopped it: %v", report.Diagnostics)
	}
	if report := check.Text([]byte(quotes(beside(`'gate':1`)))); report.Program != nil || report.Agent == nil || report.Err() == nil {
		t.Errorf("an error did not stop it: %v", report.Diagnostics)
	}
}
