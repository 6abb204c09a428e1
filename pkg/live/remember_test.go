package live_test

import (
	"bytes"
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/adk/adk/internal/livetest"
	"github.com/adk/adk/pkg/live"
)

const seatingSlot = `"memory":{"slots":[{"predicate":"seating_preference","to":"seating"}]}`

func seatingSpec(root, conversation string) string {
	return `{"name":"tables","instruction":"Take bookings.","greeting":"Greet the caller.",` + root + seatingSlot + `,
		"conversation":{"name":"tables",` + conversation + `"stages":[
			{"id":"seat","say":"Ask where to sit.","collect":["seating"]},
			{"id":"pay","after":["seat"],"say":"Ask for a card.","collect":["card"]}]}}`
}

func managing(operation, statement string) string {
	return `{"call":{"name":"manage_memory","args":{"operation":"` + operation + `","statement":"` + statement + `"}}}`
}

// ring starts a user's call with the memory in a file, which it opens afresh as another process would.
func ring(t *testing.T, spec string, options live.Options, path, user string) *session {
	t.Helper()
	file := must(live.OpenMemory(t.Context(), path))
	t.Cleanup(func() { file.Close() })
	return start(t, spec, options, must(open(t, spec, options).Memory(file, user)))
}

func TestAReturningCallerIsNotAskedAgain(t *testing.T) {
	t.Parallel()
	path, spec := filepath.Join(t.TempDir(), "callers.db"), seatingSpec("", "")
	server := livetest.Start(t, livetest.Script{Extract: func(x livetest.Extraction) (int, string) {
		if !strings.Contains(x.Instruction, "seating_preference") || x.LastSaid() != "I always sit outside" {
			t.Errorf("asked %+v", x)
		}
		return http.StatusOK, `{"facts":[{"statement":"Always sits outside","kind":"preference","predicate":"seating_preference","value":"outside"}]}`
	}})
	options := live.Options{Getenv: server.Getenv}
	ring(t, spec, options, path, "ann").send(user("Hello"), user("I always sit outside")).end().expect(1, isSteer, "Ask where to sit.")

	ring(t, spec, options, path, "ann").end().expect(0, isWarning)
	told := strings.Join(server.Sessions()[1].Context(), "\n")
	if before, _, _ := strings.Cut(told, "Greet the caller."); strings.Contains(told, "Ask where to sit.") || !strings.Contains(before, "Ask for a card.") {
		t.Errorf("the model was told:\n%s", told)
	}
	ring(t, spec, options, path, "bob").end().expect(1, isSteer, "Ask where to sit.")
}

func TestWithNoFileACallHasItsOwnMemory(t *testing.T) {
	t.Parallel()
	recall := callOf("r", "recall_context", `{"query":"dogs"}`)
	start(t, seatingSpec("", ""), live.Options{}).send(managing("remember", "Has a dog"), recall).end().
		expect(1, `"durable_commit":"none"`).expect(1, `"status":"found"`, "Has a dog").expect(0, isWarning)
	start(t, seatingSpec("", ""), live.Options{}).send(recall).end().expect(1, `"status":"not_found"`)
}

func TestASlotFollowsMemoryUntilTheCallSetsIt(t *testing.T) {
	t.Parallel()
	s := start(t, seatingSpec(`"watch":[{"key":"seating","condition":"changed","effects":[{"context":"It changed."}]}],`, ""), live.Options{})
	s.send(managing("remember", "seating_preference: patio"), managing("correct", "seating_preference: bar"), managing("forget", "bar"),
		`{"set":{"seating":"booth"}}`, managing("remember", "seating_preference: window"), managing("forget", "window")).end()
	for part, count := range map[string]int{`"new":"patio"`: 1, `"old":"patio","new":"bar"`: 1, `"old":"bar","new":null`: 1, `"old":"booth"`: 0} {
		expectIn(t, strings.Split(s.journal.String(), "\n"), count, `"key":"seating"`, part)
	}
}

func TestASlotStillFollowsMemoryAfterAResume(t *testing.T) {
	t.Parallel()
	agent := open(t, seatingSpec("", ""), live.Options{})
	file := must(live.OpenMemory(t.Context(), filepath.Join(t.TempDir(), "callers.db")))
	defer file.Close()
	sessions := must(live.OpenSessions(""))
	resume := func(id string, events ...string) []string {
		var journal strings.Builder
		options := live.CallOptions{Session: must(sessions.Open(t.Context(), id)), Memory: must(agent.Memory(file, id)), Journal: &journal}
		must(0, agent.Run(t.Context(), inputsOf(events...), options))
		return strings.Split(journal.String(), "\n")
	}
	resume("ann", managing("remember", "seating_preference: patio"))
	expectIn(t, resume("ann", managing("forget", "patio")), 1, `"key":"seating"`, `"old":"patio","new":null`)
	resume("bob", managing("remember", "seating_preference: patio"), `{"set":{"seating":"booth"}}`)
	expectIn(t, resume("bob", managing("forget", "patio")), 0, `"key":"seating"`, `"old":"booth"`)
}

func TestASkillStartsWithWhatIsRemembered(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "callers.db")
	ring(t, seatingSpec("", ""), live.Options{}, path, "ann").send(managing("remember", "seating_preference: patio")).end()
	spec := `{"name":"desk","instruction":"Help.","skills":[{"name":"tables","version":"1","description":"Books.",` + seatingSlot + `}]}`
	ring(t, spec, live.Options{}, path, "ann").
		send(`{"command":{"action":"start","skill":"tables"}}`).await(isSteer, "seating", "patio").
		send(callOf("r", "tables__recall_context", `{"query":"seating"}`)).await(isResult, `"status":"found"`).end()
}

func TestRedactedValuesAreNotStored(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "callers.db")
	spec := seatingSpec(`"watch":[{"key":"pin","condition":"changed","effects":[{"remember":"The code is {state.pin}"}]}],`,
		`"policies":[{"kind":"redact","keys":["card","pin"]}],`)
	parrot := func(_ context.Context, x live.Extraction) (any, error) {
		return map[string]any{"facts": []any{map[string]any{"statement": x.Window[0].User}}}, nil
	}
	s := ring(t, spec, live.Options{Extractor: parrot}, path, "ann").send(
		user("I have a dog"), turn, user("it is 4111 2222 3333"), turn, // before anyone knows what that is
		`{"set":{"card":"411122223333","pin":"77"}}`,
		user("again, 4111-2222-3333 it is"), turn, managing("remember", "Pays with 411122223333"), managing("list", "")).end()
	s.expect(1, isWarning, "'remember' effect was refused").expect(1, isResult, `"status":"refused"`).expect(1, `"facts":["I have a dog"]`)
	if onDisk := must(os.ReadFile(path)); bytes.Contains(onDisk, []byte("4111")) || bytes.Contains(onDisk, []byte("code is")) {
		t.Error("the file holds a secret")
	}
}
