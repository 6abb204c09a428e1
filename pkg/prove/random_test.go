package prove

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/adk/adk/pkg/check"
)

var seeds = flag.Uint64("seeds", 30, "how many random specs to compare verdicts on")

// A dice writes a small random conversation that uses most of the vocabulary.
type dice struct{ *rand.Rand }

func (d dice) pick(options ...string) string { return options[d.IntN(len(options))] }

func (d dice) maybe(text string) string { return d.pick(text, "", "") }

func (d dice) guard() string {
	atom := func() string {
		return d.pick(`{"is_true":"yes"}`, `{"is_true":"ok"}`, `{"is_set":"a"}`, `{"captured":["a","b"]}`, `{"is_set":"b"}`,
			`{"called_ok":"look"}`, `{"called_ok":"pay"}`, `{"is_true":"yes"}`, `{"eq":["b","x"]}`, `{"is_true":"both"}`)
	}
	return d.pick(atom(), atom(), atom(), `{"not":`+atom()+`}`, `{"all":[`+atom()+`,`+atom()+`]}`, `{"any":[`+atom()+`,`+atom()+`]}`)
}

func (d dice) stage(id, next string) string {
	return fmt.Sprintf(`{"id":%q,"next":[{"to":%q,"when":%s}]%s%s%s%s}`, id, next, d.pick(`"always"`, d.guard()),
		d.pick(`,"collect":["a"]`, `,"collect":["b"]`, `,"collect":["a","b"]`, `,"done":`+d.guard(), `,"collect":["a"],"done":`+d.guard()),
		d.maybe(`,"allow":["look"]`), d.maybe(`,"commit":{"tool":"pay","when":`+d.guard()+`}`),
		d.maybe(`,"repair":{"reprompt_after":1,"escalate_after":2,"escalate_to":"help"`+d.maybe(`,"escalate_after_tool_failures":1`)+`}`))
}

func (d dice) spec() string {
	policy := func() string { return d.pick("overwrite", "overwrite", "keep_known") }
	digression := fmt.Sprintf(`{"name":"aside","trigger":{"is_true":"ask"},"resume":%q,"stages":[{"id":"t",%s}]}`,
		d.pick("previous", "restart", "terminate", "terminate"),
		d.pick(`"terminal":true`, `"done":`+d.guard(), `"commit":{"tool":"pay","when":{"is_true":"ok"}},"done":{"called_ok":"pay"}`))
	return fmt.Sprintf(`{"name":"random","tools":[{"name":"look","set_state":{"ok":true%s}%s},{"name":"pay"}],
		"extract":[{"name":"heard","instruction":"Listen.","schema":{"type":"object","properties":{
			"a":{"type":"string"},"b":{"type":"string"},"yes":{"type":"boolean"},"ask":{"type":"boolean"}}},
			"promote":[{"field":"a","policy":%q},{"field":"b","policy":%q},{"field":"yes","policy":"true_only"},{"field":"ask","policy":%q}]}],
		"computed":[{"key":"both","from":{"all":[{"key":"yes"},{"key":"ok"}]}}],"watch":[%s],"patterns":[%s],
		"$adk":{"never":[{"tool":"pay","unless":%s}]},
		"conversation":{"name":"c","require":["end"],"overlays":[%s],
			"stages":[%s,%s,{"id":"end","terminal":true},{"id":"help","terminal":true,"join":"any","after":[%s]}]}}`,
		d.maybe(`,"ask":false`), d.maybe(d.maybe(`,"background":true`)), policy(), policy(), d.pick("true_only", "overwrite"),
		d.maybe(d.maybe(`{"key":"a","condition":"changed","set":{"ok":false}}`)),
		d.maybe(d.maybe(`{"name":"slow","when":{"not":{"is_set":"b"}},"turns":2,"effects":[{"set":{"ok":true}}]}`)),
		d.guard(), d.maybe(digression), d.stage("one", "two"), d.stage("two", "end"), d.pick(`"end"`, `"end"`, `"end"`, `"two"`))
}

// lean writes a spec with few other faults to mask one: a commit whose gate may hold a veto, and may collect its own yes.
func (d dice) lean() string {
	policy := func() string { return d.pick("overwrite", "overwrite", "keep_known") }
	atom := func() string {
		return d.pick(`{"is_true":"yes"}`, `{"not":{"is_true":"veto"}}`, `{"not":{"is_set":"b"}}`, `{"eq":["b","x"]}`, `{"is_set":"a"}`,
			`{"is_true":"seen"}`, `{"is_true":"calm"}`, `{"is_set":"user:m"}`)
	}
	gate := d.pick(`{"is_true":"yes"}`, `{"all":[{"is_true":"yes"},`+atom()+`]}`, `{"all":[`+atom()+`,`+atom()+`]}`, `{"any":[`+atom()+`,`+atom()+`]}`)
	collect := func() string {
		return d.pick(`["a"]`, `["b"]`, `["a","yes"]`, `["yes"]`, `["a","b"]`, `["user:m"]`, `["veto"]`)
	}
	digression := fmt.Sprintf(`{"name":"aside","trigger":{"is_true":"ask"},"resume":%q,"stages":[{"id":"t",%s}]}`,
		d.pick("previous", "restart", "terminate"), d.pick(`"terminal":true`, `"allow":["pay"],"done":`+atom()))
	return fmt.Sprintf(`{"name":"lean","tools":[{"name":"pay"}],"memory":{"slots":[{"predicate":"m","to":"user:m"}]},
		"extract":[{"name":"heard","instruction":"Listen.","schema":{"properties":{
			"a":{"type":"string"},"b":{"type":"string"},"yes":{"type":"boolean"},"veto":{"type":"boolean"},"ask":{"type":"boolean"}}},
			"promote":[{"field":"a","policy":%q},{"field":"b","policy":%q},{"field":"yes","policy":%q},{"field":"veto","policy":%q},{"field":"ask","policy":"overwrite"}]}],
		"computed":[{"key":"calm","from":{"not":{"key":"veto"}}}],
		"patterns":[{"name":"p","when":{"is_true":"yes"},"turns":%s,"effects":[{"set":{"seen":true}}]}],
		"$adk":{"never":[{"tool":"pay","unless":{"any":[%s,%s]}}]},
		"conversation":{"name":"c","require":["two"],"overlays":[%s],"stages":[{"id":"one","collect":%s,"next":[{"to":"two","when":"always"}]},
			{"id":"two","commit":{"tool":"pay","when":%s},"done":%s%s}]}}`,
		policy(), policy(), d.pick("true_only", "true_only", policy()), d.pick("true_only", policy()), d.pick("1", "2"), atom(), atom(),
		d.maybe(digression), collect(), gate, d.pick(`{"called_ok":"pay"}`, `{"called_ok":"pay"}`, atom()), d.maybe(`,"collect":`+collect()))
}

// verdict leaves out where a dead end is, since one fault can be shown at more than one stage.
func verdict(r *Report) string {
	var found []string
	for _, f := range r.Findings {
		if f.Property == DeadEnd {
			f.Path = ""
		}
		found = append(found, string(f.Property)+f.Path)
	}
	slices.Sort(found)
	return strings.Join(slices.Compact(found), " ")
}

// The unreduced search makes every write an event of its own, and tells all values and counters apart.
func TestReductionsChangeNoVerdict(t *testing.T) {
	t.Run("broad", func(t *testing.T) { compareVerdicts(t, dice.spec) })
	t.Run("lean", func(t *testing.T) { compareVerdicts(t, dice.lean) })
}

func compareVerdicts(t *testing.T, write func(dice) string) {
	compared := uint64(0)
	for seed := range *seeds {
		text := write(dice{rand.New(rand.NewPCG(seed, 5))})
		if !check.Text([]byte(text)).Valid {
			continue
		}
		plain := proveText(t, text, Options{unreduced: true, MaxStates: 20_000})
		if !plain.Exhaustive {
			continue
		}
		compared++
		reduced := proveText(t, text, Options{})
		if !reduced.Exhaustive || verdict(reduced) != verdict(plain) {
			t.Errorf("seed %d: %s\nreduced:   %s\nunreduced: %s", seed, text, verdict(reduced), verdict(plain))
		}
		for _, f := range reduced.Findings {
			if f.Scenario == nil && f.Property != Unreachable {
				t.Errorf("seed %d: %s has no scenario: %v\n%s", seed, f.Property, f.Story, text)
			}
		}
	}
	if compared < *seeds*3/4 {
		t.Errorf("only %d of %d specs were compared", compared, *seeds)
	}
}
