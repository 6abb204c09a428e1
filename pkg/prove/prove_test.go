package prove

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/adk/adk/internal/corpus"
	"github.com/adk/adk/pkg/check"
)

func properties(r *Report) string {
	var names []string
	for _, f := range r.Findings {
		names = append(names, string(f.Property))
	}
	return strings.Join(slices.Compact(names), " ")
}

// agent has a caller who gives day, guests, yes and ask, and the tools look, which sets ok, and pay.
func agent(sections string) string {
	return `{"name":"t","tools":[{"name":"look","set_state":{"ok":true}},{"name":"pay"}],
		"extract":[{"name":"heard","instruction":"Listen.","schema":{"type":"object","properties":{
			"day":{"type":"string"},"guests":{"type":"integer"},"yes":{"type":"boolean"},"ask":{"type":"boolean"},"once":{"type":"boolean"}}},
		"promote":[{"field":"day","policy":"overwrite"},{"field":"guests","policy":"overwrite"},{"field":"yes","policy":"true_only"},
			{"field":"ask","policy":"overwrite"},{"field":"once","policy":"true_only"}]}],` + sections + `}`
}

// paying is a conversation of one commit, with more members at its root.
func paying(root string) string {
	return `"conversation":{"name":"c","require":["end"],"stages":[{"id":"confirm","allow":["look"],` +
		`"commit":{"tool":"pay","when":{"is_true":"yes"}},"done":{"called_ok":"pay"},"next":[{"to":"end","when":"always"}]},` +
		`{"id":"end","terminal":true}]` + root + `}`
}

func aside(trigger, resume, stage string) string {
	return fmt.Sprintf(`,"overlays":[{"name":"aside","trigger":{"is_true":%q},"resume":%q,"stages":[{"id":"a",%s}]}]`, trigger, resume, stage)
}

// gated is a flow that ends once pay, which has a gate, has run.
func gated(gate string) string {
	return `"flow":{"steps":[{"id":"a","done":{"called_ok":"pay"}},{"id":"end","after":["a"],"terminal":true}],
		"constraints":[{"require":["end"]},{"never_until":{"tool":"pay","until":` + gate + `}}]}`
}

func TestEachPropertyIsCaughtAndSilentOnItsRepair(t *testing.T) {
	neverUnlessYes := `,"$adk":{"never":[{"tool":"pay","unless":{"is_true":"yes"}}]}`
	for name, c := range map[string]struct{ sections, fault, repair, want string }{
		"a weaker gate in a digression": {
			paying(aside("ask", "terminate", `"commit":{"tool":"pay","when":{"is_true":"§"}},"done":{"is_true":"ok"},"allow":["look"]`)),
			"ask", "yes", "gate_bypassed"},
		"a restart":               {paying(aside("ask", "§", `"terminal":true`)), "restart", "previous", "double_commit"},
		"a gate that cannot open": {gated(`{"eq":["ok",§]}`), `"sure"`, "true", "dead_end unreachable"},
		"a stage that leads on late": {
			`"conversation":{"name":"c","require":["end"],"stages":[{"id":"a","collect":["day"],"next":[{"to":"end","when":§}]},{"id":"end","terminal":true}]}`,
			`{"is_true":"yes"}`, `"always"`, "limbo"},
		"a tool that no step allows": {
			`"flow":{"steps":[{"id":"a","allow":[§],"done":{"is_true":"ok"}}],"constraints":[{"never_until":{"tool":"pay","until":{"not":{"done":"a"}}}}]}`,
			`"look"`, `"look","pay"`, "unreachable"},
		"a trigger that stays true":      {paying(aside("§", "previous", `"terminal":true`)), "once", "ask", "endless_digression"},
		"a digression that cannot close": {paying(aside("ask", "previous", `"done":{"eq":["ok",§]}`)), "1", "true", "endless_digression"},
		"an invariant":                   {gated(`{"is_true":"§"}`) + neverUnlessYes, "ok", "yes", "invariant"},
		"a correction": {
			`"conversation":{"name":"c","require":["pays"],"stages":[{"id":"a",§,"next":[{"to":"pays","when":"always"}]},
				{"id":"pays","commit":{"tool":"pay","when":{"is_true":"yes"}},"done":{"called_ok":"pay"}}]}`,
			`"collect":["day"]`, `"done":{"is_set":"day"}`, "commit_after_correction"},
		"an open first step": {
			`"flow":{"steps":[{"id":"a","allow":[§],"done":{"is_true":"ok"}},{"id":"b","after":["a"],"allow":["pay"],"done":{"called_ok":"pay"}}],
				"constraints":[{"once":"pay"}]}`, ``, `"look"`, "commit_outside_stage"},
		"two branches": {
			`"flow":{"steps":[{"id":"a","terminal":true,"gate":{"all":[{"is_true":"yes"}§]}},{"id":"b","terminal":true,"after":["wait"],"gate":{"not":{"is_true":"yes"}}},
				{"id":"wait","gate":{"not":{"is_true":"yes"}},"done":{"is_true":"ok"}}]}`, ``, `,{"not":{"done":"b"}}`, "two_endings"},
		"a computed value": {
			gated(`{"is_true":"small"}`) + `,"computed":[{"key":"small","from":{"§":[{"key":"guests"},{"const":6}]}}],
				"$adk":{"never":[{"tool":"pay","unless":{"not":{"eq":["guests",6]}}}]}`, "lte", "lt", "invariant"},
		"a watcher": {
			gated(`{"is_true":"open"}`) + neverUnlessYes + `,"watch":[{"key":"§","condition":"became_true","set":{"open":true}}]`, "ask", "yes", "invariant"},
		"a pattern": {
			gated(`{"is_true":"open"}`) + neverUnlessYes + `,"patterns":[{"name":"p","when":{"is_true":"§"},"turns":3,"effects":[{"set":{"open":true}}]}]`,
			"ask", "yes", "invariant"},
		"a resolver behind a shut gate": {
			`"conversation":{"name":"c","require":["a"],"stages":[{"id":"a","allow":["look"],"resolve":[{"slot":"price","resolver":"§"}],"commit":{"tool":"pay","when":{"is_true":"yes"}}}]}`,
			"pay", "look", "dead_end"},
		"a frame": {
			`"conversation":{"name":"c","require":["a"],"stages":[{"id":"a","done":{"eq":["size","large"]},
				"frame":{"name":"f","slots":[{"name":"s","state_key":"size","recognizer":{"one_of":["small","§"]}}]}}]}`, "big", "large", "dead_end"},
		"a key that nothing writes": {gated(`{"is_true":"paid"}`) + `,"state":{§}`, ``, `"paid":{"type":"boolean"}`, "dead_end unreachable"},
	} {
		t.Run(name, func(t *testing.T) {

			for filler, want := range map[string]string{c.fault: c.want, c.repair: ""} {
				r := proveText(t, agent(strings.ReplaceAll(c.sections, "§", filler)), Options{})
				if got := properties(r); got != want || !r.Exhaustive {
					t.Errorf("with %s: got %q, want %q: %s %v", filler, got, want, r.Reason, r.Findings)
				}
				for _, f := range r.Findings {
					if (f.Scenario == nil) != (f.Property == Unreachable) {
						t.Errorf("with %s: %s has the scenario %s", filler, f.Property, f.Scenario)
					}
				}
			}
		})
	}
}

func TestTheCorpus(t *testing.T) {
	for name, want := range map[string]string{
		"flow/collections.json":        "dead_end",
		"flow/restaurant.json":         "",
		"conversation/trattoria.json":  "commit_after_correction",
		"conversation/pharmacy.json":   "limbo commit_after_correction two_endings",
		"standalone/booking.spec.json": "commit_after_correction",
		"skills/call-screening.json":   "commit_outside_stage",
	} {
		text, err := os.ReadFile(corpus.Path(t, name))
		if err != nil {
			t.Fatal(err)
		}
		r := proveText(t, string(text), Options{})
		if got := properties(r); got != want || !r.Exhaustive || slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Scenario == nil }) {
			t.Errorf("%s: got %q, want %q, each with a scenario. %s", name, got, want, r.Reason)
		}
	}
}

func TestAChainOfTwelveSlotsStaysSmall(t *testing.T) {
	var stages []string
	for i := range 12 {
		stages = append(stages, fmt.Sprintf(`{"id":"s%d","collect":["slot%[1]d"],"repair":{"escalate_to":"help"},"next":[{"to":"s%d","when":"always"}]}`, i, i+1))
	}
	r := proveText(t, `{"name":"chain","require":["s12"],"stages":[`+strings.Join(stages, ",")+
		`,{"id":"s12","terminal":true},{"id":"help","terminal":true,"join":"any"}]}`, Options{MaxStates: 1000})
	if !r.Exhaustive || len(r.Findings) > 0 {
		t.Errorf("%s %v", r.Reason, r.Findings)
	}
}

func TestItSaysWhatItDidNotTry(t *testing.T) {
	stopped, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	sum := `,"computed":[{"key":"big","from":{"gt":[{"mul":[{"key":"guests"},{"key":"guests"}]},{"const":1e6}]}}]`
	for reason, c := range map[string]struct {
		ctx      context.Context
		sections string
		states   int
	}{
		"limit of 1 states":             {t.Context(), paying(""), 1},
		"ran out of time":               {stopped, paying(""), 0},
		"only samples of 'guests'":      {t.Context(), gated(`{"is_true":"big"}`) + sum, 0},
		"live call writes 'flow:tool_c": {t.Context(), gated(`{"is_set":"flow:tool_call"}`), 0},
		"'heard' and 'day' are written": {t.Context(), gated(`{"captured":["heard","day"]}`), 0},
	} {
		r, err := Spec(c.ctx, parse(t, agent(c.sections)), Options{MaxStates: c.states})
		if err != nil || r.Exhaustive || !strings.Contains(r.Reason, reason) || len(r.Findings) > 0 {
			t.Errorf("want only the reason %q, got %+v, %v", reason, r, err)
		}
	}
}

func TestASpecMayNameEveryPropertyToIgnore(t *testing.T) {
	for _, rule := range Rules() {
		for _, d := range check.Text([]byte(agent(paying("") + `,"$adk":{"ignore":["` + string(rule.Property) + `"]}`))).Diagnostics {
			if strings.HasPrefix(d.Path, "/$adk") {
				t.Error(d)
			}
		}
	}
}
