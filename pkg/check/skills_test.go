package check_test

import (
	"strings"
	"testing"
)

func TestSkills(t *testing.T) {
	const read, commit = `'effect':{'kind':'read'}`, `'effect':{'kind':'commit','idempotency_argument':'key'}`
	const k = "/skills/0"
	run(t, []row{
		{"no governance", skill(`'tools':[{'name':'t',` + read + `}]`), nil, nil},
		{"beside a pipeline", `{'tools':[],'memory':{},'mcp':['m'],'skills':[{'name':'k','version':'1'}]}`, want{"E skills_with_pipeline /memory"}, nil},
		{"task scenarios alone", beside(`'task_scenarios':[{'name':'t','steps':[]}]`), want{"E task_scenarios_without_skills /task_scenarios"}, nil},
		{"repeated", `{'skills':[{'name':'k','version':'1'},{'name':'k','version':' '}]}`,
			want{"E duplicate_skill /skills/1/name", "E blank_version /skills/1/version fix"}, nil},
		{"names", `{'skills':[{'name':'my-skill','version':'1','tools':[{'name':'a__b',` + read + `}]}],'task_scenarios':[{'name':'t','steps':[` +
			`{'event':'command','command':{'action':'start','skill':'my-skill'}},` +
			`{'event':'command','command':{'action':'invoke','task':'task-1','tool':'a__b'}},{'event':'expect','foreground':'task-1'}]}]}`,
			want{"E invalid_skill_name " + k + "/name fix", "E invalid_tool_name " + k + "/tools/0/name fix"},
			repaired{"/task_scenarios/0/steps/0/command/skill": `'my_skill'`, "/task_scenarios/0/steps/1/command/tool": `'a_b'`}},
		{"joined name", skill(`'tools':[{'name':'` + strings.Repeat("a", 61) + `',` + read + `},{'name':'` + strings.Repeat("b", 62) + `',` + read + `}]`),
			want{"E invalid_tool_name " + k + "/tools/1/name"}, nil},
		{"background", skill(`'tools':[{'name':'t','background':true,'scheduling':'silent',` + read + `}]`),
			want{"E not_in_skills " + k + "/tools/0/background fix", "E not_in_skills " + k + "/tools/0/scheduling fix"}, nil},
		{"no effect", skill(`'tools':[{'name':'t'}]`), want{"E invalid_spec " + k + "/tools/0"}, nil},
		{"commits", skill(`'tools':[{'name':'a','effect':{'kind':'commit','idempotency_argument':' '}},` +
			`{'name':'b','parameters':{'type':'array'},` + commit + `},{'name':'c','parameters':{'properties':{'key':{'type':'number'}}},` + commit + `},` +
			`{'name':'d','parameters':{'required':[1]},` + commit + `},{'name':'e','parameters':{'properties':{'key':{}}},` + commit + `}]`), want{
			"E idempotency_argument " + k + "/tools/0/effect/idempotency_argument", "E idempotency_argument " + k + "/tools/1/parameters/type",
			"E idempotency_argument " + k + "/tools/2/parameters/properties/key/type", "E invalid_schema " + k + "/tools/3/parameters/required/0",
		}, nil},
		{"reserved keys", skill(`'state':{'task:a':{},'':{},'flow:b':{}},'tools':[{'name':'t','set_state':{'flow:b':1},` + read + `}],` +
			`'computed':[{'key':'fine','from':{'const':1}},{'key':'task:c','from':{'const':1}}]`), want{
			"E reserved_key " + k + "/state/", "E reserved_key " + k + "/state/flow:b", "E reserved_key " + k + "/state/task:a", "E reserved_key " + k + "/computed/1/key",
		}, nil},
		{"contracts", skill(`'inputs':{'a':{'default':1},'b':{'type':'number','default':1},'c':{'type':'string','default':1}},` +
			`'outputs':{'b':{'type':'number','default':2}},'state':{'c':{}}`), want{
			"E untyped_field " + k + "/inputs/a fix", "E field_conflict " + k + "/outputs/b/default",
			"E field_conflict " + k + "/state/c fix", "E default_type " + k + "/inputs/c/default",
		}, repaired{k + "/inputs/a/type": `'number'`, k + "/state/c/type": `'string'`}},
		{"extractors", skill(`'extract':[{'name':'','instruction':'i','schema':{},'window':0,'trigger':'on_phase_change'}]`), want{
			"E reserved_key " + k + "/extract/0/name", "E not_in_skills " + k + "/extract/0/window fix", "E not_in_skills " + k + "/extract/0/trigger",
		}, nil},
		{"memory's tools", skill(`'memory':{},'tools':[{'name':'recall_context',` + read + `}]`), want{"E duplicate_tool " + k + "/tools/0/name"}, nil},
		{"conversation", skill(`'tools':[{'name':'t',` + read + `}],'conversation':{'name':'c','stages':[{'id':'a','terminal':true,'verbatim':'v','timing':{}}],` +
			`'policies':[{'kind':'redact','keys':[]},{'kind':'commit','tool':'t'}]}`), want{
			"E not_in_skills " + k + "/conversation/stages/0/verbatim review", "E not_in_skills " + k + "/conversation/stages/0/timing fix",
			"E not_in_skills " + k + "/conversation/policies/0/kind", "E policy_without_commit " + k + "/conversation/policies/1/tool",
		}, nil},
		{"tests alone", skill(`'tests':[{'name':'t','script':[{'expect':{'complete':true}}]}]`), want{"E tests_without_flow " + k + "/tests"}, nil},
		{"the root's rules", skill(`'inputs':{'known':{'type':'boolean'}},'tools':[{'name':'look',` + read + `}],'flow':{'steps':[` +
			`{'id':'s','posture':'','allow':['look','lok','charge'],'done':{'all':[{'is_true':'known'},{'is_set':'task:input'},{'is_true':'pay_confirmed'}]}}]}`), want{
			"E unknown_tool " + k + "/flow/steps/0/allow/1 fix", "E unknown_tool " + k + "/flow/steps/0/allow/2 review",
			"W unwritten_key " + k + "/flow/steps/0/done/all/2/is_true fix",
		}, repaired{k + "/extract/0/name": `'caller_signals'`, k + "/tools/1/effect/kind": `'commit'`, k + "/state": `{'caller_signals':{},'pay_confirmed':{}}`}},
	})
}

func TestScripts(t *testing.T) {
	const flow = `'flow':{'steps':[{'id':'start','terminal':true,'allow':['book']}]}`
	const skills = `'skills':[{'name':'table','version':'1','tools':[{'name':'book','effect':{'kind':'read'}}],` + flow + `}]`
	root := func(members string) string { return `{'tools':[{'name':'book'}],` + flow + `,` + members + `}` }
	run(t, []row{
		{"names", root(`'tests':[{'name':'t','script':[{'expect':{'done':['strt'],'blocked':['other']}}]}],'scenarios':[{'name':'s','steps':[{'expect_denied':'bok'}]}]`), want{
			"W script_unknown_name /tests/0/script/0/expect/done/0 fix", "W script_unknown_name /tests/0/script/0/expect/blocked/0",
			"W script_unknown_name /scenarios/0/steps/0/expect_denied fix",
		}, repaired{"/scenarios/0/steps/0/expect_denied": `'book'`}},
		{"nothing asserted", root(`'tests':[{'name':'a','script':[{'user':'hi'}]},{'name':'b','script':[{'expect':{'done':[]}}]},{'name':'c','script':[{'tool':'book'}]}],` +
			`'scenarios':[{'name':'d','steps':[{'tool_ok':'book'}]},{'name':'e','steps':[{'expect_active':[]}]},{'name':'f','steps':['expect_idle']}]`), want{
			"W asserts_nothing /tests/0/name", "W asserts_nothing /tests/1/script/0/expect",
			"W asserts_nothing /scenarios/0/name", "W asserts_nothing /scenarios/1/steps/0",
		}, nil},
		{"a misspelt expectation", root(`'tests':[{'name':'t','script':[{'expect':{'blockd':['book'],'complete':true}}]}]`),
			want{"E unknown_field /tests/0/script/0/expect/blockd fix"}, nil},
		{"against a skill", `{` + skills + `,'scenarios':[{'name':'a','skill':'table','steps':[{'expect_done':['start','strt']}]},` +
			`{'name':'b','skill':'tabel','steps':[{'expect_done':['start']}]}]}`,
			want{"W script_unknown_name /scenarios/0/steps/0/expect_done/1 fix", "W script_unknown_name /scenarios/1/skill fix"}, nil},
		{"a misspelt fixture", `{'skills':[{'name':'k','version':'1','extract':[{'name':'h','instruction':'i','schema':{'properties':{'amount':{}}}}]}],` +
			`'task_scenarios':[{'name':'a','steps':[{'event':'observe','task':'task-1','extraction':{'h':{'amount':1,'amuont':2}}},{'event':'expect','no_foreground':true}]}]}`,
			want{"W script_unknown_name /task_scenarios/0/steps/0/extraction/h/amuont"}, nil},
		{"task scenarios", `{` + skills + `,'task_scenarios':[{'name':'a','steps':[{'event':'command','command':{'action':'start','skill':'tabel'}}]},` +
			`{'name':'b','steps':[{'event':'command','command':{'action':'start','skill':'none'},'expected_error':'unknown skill'},{'event':'expect','foreground':null}]}]}`,
			want{"W script_unknown_name /task_scenarios/0/steps/0/command/skill fix", "W asserts_nothing /task_scenarios/0/name", "W asserts_nothing /task_scenarios/1/steps/1"}, nil},
	})
}
