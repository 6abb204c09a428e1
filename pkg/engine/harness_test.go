package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// A story is a spec, and events and exact checks separated by semicolons.
type story struct{ name, spec, script string }

func tell(t *testing.T, stories []story) {
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			program := compile(t, s.spec)
			r := &teller{t: t, program: program, m: program.New(nil)}
			r.effects = r.m.Start()
			for line := range strings.SplitSeq(s.script, ";") {
				verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
				if !r.act(verb, rest) {
					r.check(verb, rest)
				}
			}
		})
	}
}

func compile(t *testing.T, text string) *engine.Program {
	t.Helper()
	agent, err := spec.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	program, faults := engine.Compile(agent)
	if faults != nil {
		t.Fatal(faults)
	}
	return program
}

func parse(t *testing.T, text string) any {
	t.Helper()
	doc, err := jsondoc.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return doc.Root.Value()
}

type teller struct {
	t       *testing.T
	program *engine.Program
	m       *engine.Machine
	effects []engine.Effect
}

func (r *teller) act(verb, rest string) bool {
	m := r.m
	switch verb {
	case "set":
		key, value, _ := strings.Cut(rest, "=")
		if value == "" {
			value = "true"
		}
		r.effects = m.Set(map[string]any{key: parse(r.t, value)})
	case "remove":
		r.effects = m.Remove(rest)
	case "turn", "uncounted":
		r.effects = m.Turn(verb == "turn")
	case "latch":
		r.effects = m.Latch()
	case "ok":
		r.effects = m.ToolSucceeded(rest, r.program.Writes(rest, "result"))
	case "fail":
		r.effects = m.ToolFailed(rest)
	case "start":
		m.ToolStarted(rest)
	case "lose":
		m.ToolLost(rest)
	case "interrupt":
		r.effects = m.Interrupted()
	case "hear":
		r.effects = m.Heard(rest)
	case "say":
		r.effects = m.Said(rest)
	case "extract":
		r.effects = m.Extracted(parse(r.t, rest).(map[string]any))
	case "elapse":
		elapsed, _ := time.ParseDuration(rest)
		r.effects = m.Elapse(elapsed)
	case "resume":
		r.resume(rest)
	default:
		return false
	}
	return true
}

func (r *teller) resume(withheld string) {
	saved, err := r.m.Snapshot(func(key string) bool { return key == withheld })
	if err != nil || strings.Contains(string(saved), "hush") && withheld != "" {
		r.t.Fatalf("saved %s: %v", saved, err)
	}
	if r.m, err = r.program.Restore(saved); err != nil {
		r.t.Fatal(err)
	}
}

func (r *teller) check(verb, rest string) {
	m, got := r.m, ""
	switch name, text, _ := strings.Cut(rest, " "); verb {
	case "active":
		got = strings.Join(m.Active(), " ")
	case "done":
		got = strings.Join(m.Done(), " ")
	case "path":
		got = strings.Join(m.Status().OverlayPath, " ")
	case "complete":
		got = fmt.Sprint(m.Complete())
	case "steers":
		got = strings.Join(slices.Concat(m.Steering().Postures, m.Steering().Grounds), "|")
	case "effects":
		got = strings.Trim(fmt.Sprint(r.effects), "[]")
	case "explain":
		got, rest = m.Explain(name), text
	case "admits":
		if got = rest; !m.Admits(rest) {
			got = m.Refusal(rest).Reason
		}
	case "refuses":
		if got = "admitted"; !m.Admits(name) {
			if got = m.Refusal(name).Reason; strings.Contains(got, text) {
				got = rest
			}
		}
	case "state":
		got, rest = "absent", text
		if value, found := m.Lookup(name); found {
			got = jsondoc.Compact(value)
		}
	default:
		r.t.Fatalf("unknown verb %q", verb)
	}
	if got != rest {
		r.t.Fatalf("%s: got %q, want %q", verb, got, rest)
	}
}
