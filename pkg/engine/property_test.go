package engine_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/adk/adk/internal/seeded"
	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/spec"
)

var (
	slots   = []string{"n", "m"}
	signals = []string{"a", "b", "side0", "side1"}
	commits = []string{"pay", "book"}
	tools   = []string{"pay", "book", "look"}
)

func guard(kind string, g spec.Guard) spec.Guard {
	g.Kind = kind
	return g
}

func someGuard(t *rapid.T) spec.Guard {
	switch rapid.IntRange(0, 4).Draw(t, "guard") {
	case 0:
		return guard("is_set", spec.Guard{IsSet: rapid.SampledFrom(slots).Draw(t, "slot")})
	case 1:
		return guard("called_ok", spec.Guard{CalledOK: rapid.SampledFrom(tools).Draw(t, "tool")})
	case 2:
		return guard("not", spec.Guard{Not: new(someGuard(t))})
	}
	return guard("is_true", spec.Guard{IsTrue: rapid.SampledFrom(signals).Draw(t, "signal")})
}

func someStages(t *rapid.T, prefix string) []spec.Stage {
	list := make([]spec.Stage, rapid.IntRange(1, 4).Draw(t, "stages"))
	for i := range list {
		stage := &list[i]
		stage.ID, stage.Done = fmt.Sprint(prefix, i), new(someGuard(t))
		stage.Join = rapid.SampledFrom([]string{"all", "any"}).Draw(t, "join")
		stage.Collect = rapid.SliceOfN(rapid.SampledFrom(slots), 0, 1).Draw(t, "collect")
		stage.Allow = rapid.SliceOfN(rapid.SampledFrom(tools), 0, 2).Draw(t, "allow")
		if rapid.Bool().Draw(t, "commits") {
			tool := rapid.SampledFrom(commits).Draw(t, "commit")
			stage.Commit = &spec.Commit{Tool: tool, When: guard("is_true", spec.Guard{IsTrue: tool + "_confirmed"})}
		}
		if i+1 < len(list) {
			stage.Next = []spec.Next{{To: fmt.Sprint(prefix, i+1), When: someGuard(t)}}
			if rapid.Bool().Draw(t, "repairs") {
				stage.Repair = &spec.Repair{RepromptAfter: 1, EscalateAfter: 2, EscalateTo: fmt.Sprint(prefix, len(list)-1)}
			}
		}
	}
	return list
}

func someProgram(t *rapid.T) *engine.Program {
	conversation := &spec.Conversation{Stages: someStages(t, "main")}
	for i := range rapid.IntRange(0, 2).Draw(t, "digressions") {
		name := fmt.Sprint("side", i)
		conversation.Overlays = append(conversation.Overlays, spec.Digression{
			Name: name, Trigger: guard("is_true", spec.Guard{IsTrue: name}), Stages: someStages(t, name),
			Resume: rapid.SampledFrom([]string{"previous", "restart", "terminate"}).Draw(t, "resume"),
		})
	}
	program, faults := engine.Compile(&spec.Agent{Conversation: conversation})
	if faults != nil {
		t.Fatal(faults)
	}
	return program
}

func TestOneYesBuysAtMostOneCommit(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		program := someProgram(t)
		m := program.New(map[string]any{"n": "fixed"})
		m.Start()
		unspent := map[string]bool{}
		for range 200 {
			switch tool := rapid.SampledFrom(tools).Draw(t, "tool"); rapid.IntRange(0, 9).Draw(t, "event") {
			case 0:
				m.Set(map[string]any{tool + "_confirmed": true})
				unspent[tool] = true
			case 1, 2:
				m.Set(map[string]any{rapid.SampledFrom(signals).Draw(t, "signal"): rapid.Bool().Draw(t, "value")})
			case 3, 4, 5:
				m.Turn(true)
			default:
				if !m.Admits(tool) {
					continue
				}
				if program.Commits(tool) && !unspent[tool] {
					t.Fatalf("%s was admitted without a fresh yes in %s", tool, spec.Encode(program.Agent()))
				}
				unspent[tool] = false
				m.ToolSucceeded(tool, nil)
			}
		}
	})
}

func someEvent(t *rapid.T) func(*engine.Machine) []engine.Effect {
	tool := rapid.SampledFrom(tools).Draw(t, "tool")
	key := rapid.SampledFrom(slices.Concat(slots, signals, []string{"pay_confirmed", "book_confirmed", "turn:x"})).Draw(t, "key")
	value := rapid.SampledFrom([]any{true, true, false, nil, json.Number("12345678901234567890.0")}).Draw(t, "value")
	return []func(*engine.Machine) []engine.Effect{
		func(m *engine.Machine) []engine.Effect { return m.Set(map[string]any{key: value}) },
		func(m *engine.Machine) []engine.Effect { return m.Turn(value != nil) },
		func(m *engine.Machine) []engine.Effect { return m.ToolSucceeded(tool, nil) },
		func(m *engine.Machine) []engine.Effect { return m.ToolFailed(tool) },
		func(m *engine.Machine) []engine.Effect { return m.Remove(key) },
		(*engine.Machine).Latch,
	}[rapid.IntRange(0, 5).Draw(t, "event")]
}

func TestCopiesBehaveAlikeAndShareNothing(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		program := someProgram(t)
		m, restored := program.New(nil), program.New(nil)
		for range 40 {
			saved, _ := restored.Snapshot(nil)
			var err error
			if restored, err = program.Restore(saved); err != nil {
				t.Fatal(err)
			}
			someEvent(t)(m.Clone())
			event := someEvent(t)
			event(m)
			event(restored)
			if !reflect.DeepEqual(m.Status(), restored.Status()) || !reflect.DeepEqual(m.State(), restored.State()) {
				t.Fatalf("%+v %v\nrestored as\n%+v %v", m.Status(), m.State(), restored.Status(), restored.State())
			}
			for _, stage := range program.Agent().Conversation.Stages {
				if m.IsActive(stage.ID) != slices.Contains(m.Active(), stage.ID) || m.IsActive(stage.ID) && m.IsDone(stage.ID) || m.Explain(stage.ID) == "" {
					t.Fatalf("the queries disagree on %s: %+v", stage.ID, m.Status())
				}
			}
		}
	})
}

func FuzzRecognizersAndTemplates(f *testing.F) {
	f.Add("Yes, 1,250.5 at 12:30pm on 2026-01-02 {a?b:c} -0")
	f.Add("{\xff’ 99:99 000")
	f.Fuzz(func(t *testing.T, text string) {
		frame := &spec.Frame{}
		for _, kind := range []string{"integer", "money", "yes_no", "date_time", "fuzzy"} {
			recognizer := &spec.Recognizer{Variant: spec.Variant{Kind: kind}, Fuzzy: []string{"", "rossi"}}
			frame.Slots = append(frame.Slots, spec.FrameSlot{StateKey: kind, Recognizer: recognizer})
		}
		stage := spec.Stage{ID: "a", Collect: []string{"z"}, Frame: frame, Ground: text, Verbatim: text[:min(len(text), 200)]}
		program, _ := engine.Compile(&spec.Agent{Conversation: &spec.Conversation{Stages: []spec.Stage{stage}}})
		m := program.New(nil)
		m.Heard(text)
		m.Said(text)
		m.Steering()
		if _, err := json.Marshal(m.State()); err != nil {
			t.Fatalf("state is not JSON: %v", err)
		}
	})
}
