package check_test

import (
	"strings"
	"testing"
)

func allowing(members, allow string) string {
	return `{` + members + `'flow':{'steps':[{'id':'s','terminal':true,'allow':[` + allow + `]}]}}`
}

func TestUnknownTools(t *testing.T) {
	const entry = "/flow/steps/0/allow/"
	run(t, []row{
		{"a slip", allowing(`'tools':[{'name':'book'}],`, `'book','bok'`), want{"E unknown_tool " + entry + "1 fix"}, repaired{entry + "1": `'book'`}},
		{"a tie declares it", allowing(`'tools':[{'name':'get_a'},{'name':'get_b'}],`, `'get_a','get_b','get_c'`),
			want{"E unknown_tool " + entry + "2 fix"}, repaired{"/tools/2": `{'name':'get_c'}`}},
		{"a negation", allowing(`'tools':[{'name':'unlock_card'}],`, `'unlock_card','lock_card'`), want{"E unknown_tool " + entry + "1 review"}, nil},
		{"no tools: all are declared at once", allowing("", `'ghost','spirit'`),
			want{"W unknown_tool " + entry + "0 fix", "W unknown_tool " + entry + "1 fix"}, repaired{"/tools": `[{'name':'ghost'},{'name':'spirit'}]`}},
		{"a bare form is wrapped", `{'name':'c','stages':[{'id':'a','terminal':true,'allow':['book']}]}`, want{"W unknown_tool /stages/0/allow/0 fix"},
			repaired{"": `{'name':'c','conversation':{'name':'c','stages':[{'id':'a','terminal':true,'allow':['book']}]},'tools':[{'name':'book'}]}`}},
		{"a name that could not be declared", allowing("", `'book a table'`), want{"W unknown_tool " + entry + "0"}, nil},
		{"declaring would cement a slip", talk("", `{'id':'a','terminal':true,'allow':['book'],'commit':{'tool':'bok','when':{'done':'a'}}}`, ""),
			want{"W unknown_tool /conversation/stages/0/allow/0 review", "W unknown_tool /conversation/stages/0/commit/tool review"}, nil},
		{"declaring would gate the wrong tool", gated(`{'done':'s'}`, `'tools':[{'name':'look'}],`),
			want{"E unknown_tool /flow/constraints/0/never_until/tool review"}, nil},
		{"a stub would always succeed", gated(`{'called_ok':'verify'}`, writing(`{}`)), want{"E unknown_tool " + gatePath + "/called_ok review"}, nil},
		{"memory's tools", allowing(`'tools':[{'name':'book'}],`, `'book','recall_context'`),
			want{"E unknown_tool " + entry + "1 fix"}, repaired{"/memory": `{}`, "/tools": `[{'name':'book'}]`}},
		{"a misspelt mcp is not papered over", allowing(`'tools':[{'name':'book'}],'mpc':['server'],`, `'book','remote'`),
			want{"E unknown_tool " + entry + "1", "W unknown_field /mpc fix"}, repaired{"/tools": `[{'name':'book'}]`}},
		{"mcp", allowing(`'tools':[{'name':'book'}],'mcp':['server'],`, `'book','remote'`), want{"W unchecked_tools /mcp"}, nil},
		{"in phases", `{'tools':[{'name':'book'}],'initial_phase':'p','phases':[{'name':'p','tools':['bok']}]}`,
			want{"E unknown_tool /phases/0/tools/0 fix"}, nil},
		{"in digressions and policies", talk(`'tools':[{'name':'book'}],`, `{'id':'a','terminal':true,'allow':['book']}`,
			`,'overlays':[{'name':'o','trigger':{'called_ok':'bok'},'stages':[{'id':'b','terminal':true,'allow':['boo']}]}],`+
				`'policies':[{'kind':'commit','tool':'ook','compensate_with':'cancel'}]`), want{
			"E unknown_tool /conversation/overlays/0/trigger/called_ok fix", "E unknown_tool /conversation/overlays/0/stages/0/allow/0 fix",
			"E unknown_tool /conversation/policies/0/tool fix", "E unknown_tool /conversation/policies/0/compensate_with fix",
		}, nil},
		{"once in a fragment used twice, and not in an unused one", `{'tools':[{'name':'book'}],'fragments':{` +
			`'a/b':{'steps':[{'id':'s','terminal':true,'allow':['book','bok']}]},'idle':{'steps':[],'ambient':['ghost']}},` +
			`'use_fragments':[{'fragment':'a/b','namespace':'x'},{'fragment':'a/b','namespace':'y'}]}`,
			want{"E unknown_tool /fragments/a~1b/steps/0/allow/1 fix"}, nil},
		{"resolvers", talk(`'tools':[{'name':'price'}],`, `{'id':'a','say':'','resolve':[{'slot':'price'},{'slot':'prices'},{'slot':'n','resolver':'other'}]}`, ""),
			want{"E unknown_resolver /conversation/stages/0/resolve/1/slot fix", "E unknown_resolver /conversation/stages/0/resolve/2/resolver"},
			repaired{"/conversation/stages/0/resolve/1": `{'slot':'prices','resolver':'price'}`}},
		{"unused", beside(`'tools':[{'name':'book'}]`), want{"W unused_tool /tools/0/name"}, nil},
	})
}

func declaring(tools string) string {
	return `{'tools':[` + tools + `],'initial_phase':'p','phases':[{'name':'p'}]}`
}

func TestToolDeclarations(t *testing.T) {
	headers := func(members string) string {
		return declaring(`{'name':'t','http':{'url':'https://a.example','headers':{` + members + `}}}`)
	}
	run(t, []row{
		{"repeats", declaring(`{'name':'a'},{'name':'a','description':'other'},{'name':'a'}`),
			want{"E duplicate_tool /tools/1/name", "E duplicate_tool /tools/2/name fix"}, repaired{"/tools/1/description": `'other'`}},
		{"two bindings", declaring(`{'name':'a','http':{'url':'u'},'mcp':'m'}`), want{"E two_bindings /tools/0/mcp"}, nil},
		{"names that Gemini takes", declaring(`{'name':'_a.b:c-9'},{'name':'` + strings.Repeat("a", 64) + `'}`), nil, nil},
		{"long names", declaring(`{'name':'` + strings.Repeat("a", 128) + `'},{'name':'` + strings.Repeat("b", 129) + `'}`),
			want{"E invalid_tool_name /tools/1/name fix", "W long_tool_name /tools/0/name"}, nil},
		{"no name is left", declaring(`{'name':''},{'name':'予約'}`), want{"E invalid_tool_name /tools/0/name", "E invalid_tool_name /tools/1/name"}, nil},
		{"the new name is taken", declaring(`{'name':'a b'},{'name':'a_b'}`), want{"E invalid_tool_name /tools/0/name"}, nil},
		{"a server knows the old name", declaring(`{'name':'a b','mcp':'m'}`), want{"E invalid_tool_name /tools/0/name review"}, nil},
		{"every use is renamed", talk(`'tools':[{'name':'2 pay'}],'fragments':{'f':{'steps':[],'ambient':['2 pay']}},`+
			`'tests':[{'name':'t','script':[{'tool':'2 pay'}]}],`,
			`{'id':'a','say':'2 pay','commit':{'tool':'2 pay','when':{'is_set':'2 pay'}},'resolve':[{'slot':'2 pay'}],'done':{'called_ok':'2 pay'}}`, ""),
			want{"E invalid_tool_name /tools/0/name fix"}, repaired{
				"/fragments/f/ambient/0": `'tool_2_pay'`, "/tests/0/script/0/tool": `'tool_2_pay'`,
				"/conversation/stages/0": `{'id':'a','say':'2 pay','commit':{'tool':'tool_2_pay','when':{'is_set':'2 pay'}},` +
					`'resolve':[{'slot':'2 pay','resolver':'tool_2_pay'}],'done':{'called_ok':'tool_2_pay'}}`,
			}},
		{"schemas", declaring(`{'name':'a','parameters':{'type':'OBJECT','properties':{'n':{'type':'int'},'r':{'$ref':'other.json'}}}},{'name':'b','parameters':[]}`), want{
			"E invalid_schema /tools/0/parameters/properties/n/type fix", "E invalid_schema /tools/0/parameters/properties/r/$ref",
			"E invalid_schema /tools/0/parameters/type fix", "E invalid_schema /tools/1/parameters",
		}, repaired{"/tools/0/parameters/type": `'object'`, "/tools/0/parameters/properties/n/type": `'integer'`}},
		{"secrets", headers(`'Authorization':'Bearer abc','X-Api-Key':'abc'`),
			want{"W secret_in_header /tools/0/http/headers/Authorization review", "W secret_in_header /tools/0/http/headers/X-Api-Key review"},
			repaired{"/tools/0/http/headers": `{'Authorization':'Bearer {env.T_AUTHORIZATION}','X-Api-Key':'{env.T_X_API_KEY}'}`}},
		{"no secrets", headers(`'Authorization':'Bearer {env.T}','Accept':'text/plain','Idempotency-Key':'a','X-Auth-Type':'oauth','X-Plan':'basic plan'`), nil, nil},
	})
}
