package live_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/adk/adk/internal/corpus"
	"github.com/adk/adk/pkg/live"
	"github.com/adk/adk/pkg/spec"
)

func TestRedaction(t *testing.T) {
	const agent = `{"tools":[{"name":"charge","save_response_as":"receipt"},{"name":"check"}],"computed":[{"key":"line","from":{"concat":[{"const":"Card "},{"key":"card"}]}}],
		"extract":[{"name":"heard","instruction":"i","schema":{"type":"object"},"promote":[{"field":"digits","to":"card","policy":"overwrite"}]}],
		"conversation":{"name":"c","policies":[{"kind":"redact","keys":["card"]},{"kind":"commit","tool":"charge","idempotency_key":"{card}"}],"stages":[
		{"id":"ask","collect":["card"]},{"id":"pay","after":["ask"],"commit":{"tool":"charge","when":{"is_true":"yes"}},"done":{"called_ok":"charge"}}]}}`
	echo := func(_ context.Context, call live.Invocation) (any, error) {
		return map[string]any{"note": fmt.Sprint("charged ", call.State["card"])}, nil
	}
	refuse := func(context.Context, live.Invocation) (any, error) {
		return nil, errors.New("GET /cards/4111%201111%202222 failed")
	}
	s := start(t, agent, live.Options{Tools: map[string]live.ToolFunc{"charge": echo, "check": refuse}})
	s.send(user("It is 4111 1111 2222"), callOf("a", "check", `{"pan":411111112222}`), `{"extracted":{"heard":{"digits":"4111 1111 2222"}}}`, turn)
	s.send(`{"set":{"yes":true}}`, `{"set":{"card":"5500 0000 3333"}}`, callOf("b", "charge", `{"pan":"5500-0000-3333"}`), turn)
	s.send(`{"set":{"yes":true,"app:card":"77"}}`, callOf("c", "charge", "{}")).end()
	s.await(isRefusal, "'card' has changed").await(isResult, "charged 5500 0000 3333")
	lines := slices.Collect(strings.Lines(s.journal.String()))
	expectIn(t, lines, 1, `"key":"card","old":"[redacted:1]","new":"[redacted:2]"`)
	expectIn(t, lines, 3, "charged [redacted:2]")
	expectIn(t, lines, 1, `"key":"idempotency:charge:[redacted:4]"`)
	for i, line := range lines {
		lines[i], _, _ = strings.Cut(line, `"timestamp_ms"`)
	}
	for _, secret := range []string{"4111", "2222", "5500", "3333", `"77"`} {
		expectIn(t, lines, 0, secret)
	}
}

// Whatever happens in a call, its journal replays: session.end checks that.
func TestAnyCallReplays(t *testing.T) {
	paths := slices.Concat(must(filepath.Glob("../../examples/*.json")), corpus.Glob(t, "conversation/*.json"), corpus.Glob(t, "flow/*.json"))
	t.Setenv("FLOW_STUDIO_ALLOW_HTTP", "")
	t.Setenv("FLOW_STUDIO_ALLOW_MCP", "")
	for _, path := range paths {
		text := string(must(os.ReadFile(path)))
		agent := must(spec.Parse([]byte(text)))
		if len(agent.Skills) > 0 {
			continue
		}
		events := []string{turn, turn, turn, `"interrupt"`, user("yes, 4 of us")}
		for _, section := range []any{agent.Conversation, agent.Flow} {
			spec.Refs(section, func(ref spec.Ref) {
				if ref.Kind == "key" && !strings.HasPrefix(ref.Name, "intent:") {
					events = append(events, fmt.Sprintf(`{"set":{%q:true}}`, ref.Name), fmt.Sprintf(`{"set":{%q:"%d"}}`, ref.Name, len(events)))
				} else if ref.Kind == "tool" {
					events = append(events, fmt.Sprintf(`{"call":{"name":%q}}`, ref.Name))
				}
			})
		}
		agent.Conversation.EachStage(func(stage *spec.Stage) {
			if stage.Verbatim != "" {
				events = append(events, fmt.Sprintf(`{"agent":%q}`, stage.Verbatim))
			}
		})
		text = strings.ReplaceAll(text, `"required"`, `"x-required"`) // so that calls need no arguments
		calls := rapid.SliceOfN(rapid.SampledFrom(events), 80, 160)
		t.Run(filepath.Base(path), func(t *testing.T) {
			for seed := range 5 {
				start(t, text, live.Options{Sandbox: true}).send(calls.Example(seed)...).end()
			}
		})
	}
}
