package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/adk/adk/pkg/engine"
)

func TestExpressions(t *testing.T) {
	shorthand := strings.NewReplacer("<", `{"const":`, ">", "}", "$z", `{"key":"z"}`, "$unset", `{"key":"unset"}`)
	var stories []story
	for expr, want := range map[string]string{
		`{"div":[<9>,<2>]}`: "4.5", `{"div":[<9>,<3>]}`: "3", `{"div":[<9>,<0>]}`: "absent", `{"sub":[<1>,<1.0>]}`: "0",
		`{"add":[<1>,<"2">]}`: "absent", `{"add":[]}`: "0", `{"mul":[]}`: "1", `{"max":[]}`: "absent", `{"min":[<3>,<-2>]}`: "-2",
		`{"mul":[<1e200>,<1e200>]}`: "null", `{"mul":[<-1>,<0>]}`: "0", `{"mul":[<1e10>,<1e10>]}`: "1e+20",
		`{"eq":[<2>,<2.0>]}`: "true", `{"eq":[$unset,<1>]}`: "absent", `{"not":{"eq":[$unset,<1>]}}`: "true",
		`{"gte":[<2>,<2>]}`: "true", `{"gt":[<2>,<2>]}`: "false", `{"lte":[<2>,<2>]}`: "true", `{"lt":[<1>,$z]}`: "absent",
		`{"all":[]}`: "true", `{"any":[]}`: "false", `{"all":[<true>,<1>]}`: "false", `{"any":[$unset,<true>]}`: "true",
		`{"if":{"when":<1>,"then":<"a">,"else":<"b">}}`: `"b"`, `{"coalesce":[$unset,$z,<7>]}`: "null",
		`{"concat":[<"n">,$unset,$z,<2.0>,{"add":[<2.0>]}]}`: `"n2.02"`, `{"count_true":["y","y","z","unset"]}`: "2",
	} {
		stories = append(stories, story{expr, `{"computed":[{"key":"v","from":` + shorthand.Replace(expr) + `}]}`, "set z=null; set y; state v " + want})
	}
	tell(t, stories)
}

func TestComputedValues(t *testing.T) {
	doubling := []string{`{"key":"c0","from":{"const":"xx"}}`}
	for i := range 60 {
		doubling = append(doubling, fmt.Sprintf(`{"key":"c%d","from":{"concat":[{"key":"c%d"},{"key":"c%[2]d"}]}}`, i+1, i))
	}
	tell(t, []story{
		{"in dependency order, and never stale", `{"computed":[{"key":"b","from":{"add":[{"key":"a"},{"const":1}]}},{"key":"a","from":{"key":"n"}}]}`,
			`set n=1; state b 2; remove n; state derived:b absent`},
		{"doubling stops", `{"computed":[` + strings.Join(doubling, ",") + `]}`, `effects {error computed values built more than the limit of 4 MiB of text}; state c60 absent`},
	})
}

func TestWatchersAndPatterns(t *testing.T) {
	watch := func(condition string) string {
		return `{"watch":[{"key":"k","condition":` + condition + `,"effects":[{"context":"c"}]}]}`
	}
	const fired, quiet = "; effects {context c}; ", "; effects; "
	tell(t, []story{
		{"crossed above", watch(`{"crossed_above":5}`), `set k=9` + quiet + `set k=4` + quiet + `set k=5` + fired + `set k=6; effects`},
		{"crossed below", watch(`{"crossed_below":5}`), `set k=9; set k=5` + quiet + `set k=4.5` + fired + `turn; effects`},
		{"became false", watch(`"became_false"`), `set k=false` + quiet + `set k; remove k` + fired + `turn; effects`},
		{"changed", watch(`"changed"`), `set k=null` + quiet + `set k=4` + fired + `set k=4.0; effects`},
		{"changed to", watch(`{"changed_to":[1]}`), `set k=1` + quiet + `set k=[1.0]; effects {context c}`},
		{"a default fires nothing, but its computed copy does", `{"state":{"k":{"default":true}},"computed":[{"key":"c","from":{"key":"k"}}],
			"watch":[{"key":"k","condition":"became_true","effects":[{"prompt":"k"}]},{"key":"c","condition":"became_true","set":{"n":7},"effects":[{"remember":"{state.n} of {args.n}"}]}]}`,
			`effects {remember 7 of }`},
		{"a tool's write fires before the latch", `{"tools":[{"name":"t","save_response_as":"r"}],"watch":[{"key":"r","condition":"changed","set":{"x":true}}],
			"flow":{"steps":[{"id":"a","done":{"is_true":"x"}}]}}`, `ok t; done a`},
		{"watchers that never rest", `{"watch":[{"key":"k","condition":"became_true","set":{"k":false},"effects":[{"context":"c"}]},{"key":"k","condition":"became_false","set":{"k":true}}]}`,
			`set k; effects {error watcher effects did not converge after 32 passes}; turn; effects`},
		{"turns", `{"patterns":[{"name":"p","when":{"is_true":"k"},"turns":2,"effects":[{"context":"c"}]}]}`,
			`set k; turn; elapse 1h` + quiet + `turn` + fired + `turn` + quiet + `remove k; turn; set k; turn; turn; effects {context c}`},
		{"seconds", `{"patterns":[{"name":"p","when":{"is_true":"k"},"sustained_secs":5,"effects":[{"context":"c"}]}]}`,
			`set k; elapse 9s` + quiet + `elapse 4999ms` + quiet + `elapse 1ms` + fired + `elapse 9s; effects`},
		{"turn keys last for one turn", `{"tools":[{"name":"t","set_state":{"turn:tool":1}}]}`,
			`ok t; set turn:heard; turn; state turn:tool absent; state turn:heard true; turn; state turn:heard absent`},
	})
}

func TestPhases(t *testing.T) {
	const text = `{"initial_phase":"a","runtime":{"repair":{"nudge_after":1,"escalate_after":3}},"phases":[
		{"name":"a","tools":["t"],"needs":["x"],"on_enter":[{"set":{"began":true}}],"transitions":[{"to":"b","when":{"is_set":"x"}}]},
		{"name":"b","prompt_on_enter":true,"transitions":[{"to":"c","when":"always"}]},
		{"name":"c","terminal":true,"transitions":[{"to":"a","when":"always"}]}]}`
	const nudge = "{nudge I have not yet collected x, so I will ask now.}"
	tell(t, []story{
		{"one move a turn", text, `effects {phase a}; state began true; refuses u current phase; set x=1; turn; effects {phase b} {speak }; admits u; turn; turn; state session:phase "c"`},
		{"repair", text, `turn; effects ` + nudge + ` {speak }; turn; effects ` + nudge + `; turn; state repair:unfulfilled ["x"]`},
	})
}

func TestExtraction(t *testing.T) {
	const text = `{"extract":[{"name":"e","instruction":"","schema":{},"promote":[{"field":"keep"},{"field":"over","policy":"overwrite"},
		{"field":"yes","to":"intent:yes","policy":"true_only"},{"field":"text","policy":"non_empty"},{"field":"sly","to":"verbatim:a"}]},
		{"name":"free","instruction":"","schema":{"properties":{"listed":{}}}}]}`
	tell(t, []story{
		{"a turn key that is said again", `{"extract":[{"name":"e","instruction":"","schema":{},"promote":[{"field":"x","to":"turn:x","policy":"true_only"}]}]}`,
			`extract {"e":{"x":true}}; turn; extract {"e":{"x":true}}; turn; state turn:x true; turn; state turn:x absent`},
		{"keep_known", text, `extract {"e":{"keep":1}}; extract {"e":{"keep":2}}; state keep 1; state e {"keep":2}; state state_meta:keep {"extractor":"e","field":"keep","source":"extraction"}`},
		{"overwrite", text, `extract {"e":{"over":"7 pm"}}; extract {"e":{"over":"7PM"}}; extract {"e":{"over":null}}; state over "7 pm"; extract {"e":{"over":8}}; state over 8`},
		{"true_only", text, `extract {"e":{"yes":"true"}}; state intent:yes absent; extract {"e":{"yes":true}}; extract {"e":{"yes":false}}; state intent:yes true`},
		{"non_empty", text, `extract {"e":{"text":4}}; extract {"e":{"text":" "}}; state text absent; extract {"e":{"text":"a"}}; state text "a"`},
		{"only the schema's names", text, `extract {"free":{"listed":1,"verified":true}}; state listed 1; state verified absent`},
		{"never the runtime's keys", text, `extract {"e":{"sly":true}}; state verbatim:a absent; extract {"free":{"listed":1,"repair:a:escalate":true}}; state listed absent;
			effects {error extraction 'free': the key 'repair:a:escalate' is reserved for the runtime}`},
	})
}

func TestAnyWordMakesAnExtractorDue(t *testing.T) {
	program := compile(t, `{"extract":[{"name":"a","instruction":"","schema":{},"window":2},{"name":"b","instruction":"","schema":{},"window":2,"trigger":"after_tool_call"}]}`)
	spoke, silent := engine.Exchange{User: "yes"}, engine.Exchange{User: " ", Agent: "Hello?"}
	for _, c := range []struct {
		trigger    string
		transcript []engine.Exchange
		want       int
	}{
		{"every_turn", nil, 0}, {"every_turn", []engine.Exchange{spoke}, 1}, {"every_turn", []engine.Exchange{spoke, silent}, 0},
		{"after_tool_call", []engine.Exchange{spoke, silent}, 1}, {"after_tool_call", []engine.Exchange{spoke, silent, silent}, 0},
	} {
		if got := program.Due(c.trigger, c.transcript); len(got) != c.want {
			t.Errorf("%s over %v: %d due", c.trigger, c.transcript, len(got))
		}
	}
}
