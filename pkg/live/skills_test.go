package live_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/adk/adk/internal/livetest"
	"github.com/adk/adk/pkg/live"
)

func billing(url string) string {
	return `{"instruction":"Help.","skills":[{"name":"faq","version":"1","tools":[{"name":"search","effect":{"kind":"read"}}]},
	{"name":"bill","version":"2","instruction":"Take the payment.","inputs":{"account":{"type":"string"}},"outputs":{"receipt":{"type":"object"}},
	"memory":{"slots":[{"predicate":"seating","to":"seat"}]},
	"tools":[{"name":"balance","effect":{"kind":"read"},"response":{"due":40}},
		{"name":"pay","effect":{"kind":"commit","idempotency_argument":"key"},"save_response_as":"receipt","http":{"method":"POST","url":"` + url + `"}}],
	"extract":[{"name":"heard","instruction":"Listen.","schema":{"type":"object","properties":{"yes":{"type":"boolean"},"size":{"type":"integer"}}}}],
	"flow":{"steps":[{"id":"settle","posture":"Get a yes.","done":{"called_ok":"pay"}}],
		"constraints":[{"never_until":{"tool":"pay","until":{"is_true":"yes"}}},{"require":["settle"]}]}}]}`
}

func decide(operation string, approve bool) string {
	return fmt.Sprintf(`{"command":{"action":"decide","operation":%q,"approve":%t}}`, operation, approve)
}

const (
	startBill = `{"command":{"action":"start","skill":"bill","input":{"account":"A1"}}}`
	heardYes  = `{"extracted":{"heard":{"yes":true}}}`
	keyed     = `{"key":"k1"}`
)

func TestSkillsOnStdin(t *testing.T) {
	tool := newBackend(t, answering)
	s := start(t, billing(tool.url), live.Options{}, &notebook{seat: "window"})
	s.send(callOf("a", "bill__balance", "{}"), user("I want to pay"), callOf("b", "start_bill", `{"account":"A1"}`), callOf("c", "bill__balance", "{}"), turn)
	s.await(isRefusal, "no task of the skill").await(isResult, `"foreground":"task-1"`).await(isSteer, "bill@2", "Get a yes.", "window").await(isResult, `"due":40`)
	s.send(callOf("d", "bill__pay", keyed), callOf("e", "faq__search", "{}"), user("yes"), heardYes, callOf("f", "bill__pay", keyed))
	s.await(isRefusal, "not permitted yet").await(isRefusal, "faq").await(`"type":"approval"`, "operation-2", "bill__pay")
	s.send(callOf("g", "task_control", `{"action":"decide","operation":"operation-2","approve":true}`), user("hm"), decide("operation-2", true), `{"set":{"yes":true}}`)
	s.await(isRefusal, "only the application").await(isError, "turn has not ended").await(isError, "no state of its own")
	tool.expect(t, 0)
	s.send(turn, decide("operation-2", true), decide("operation-2", true), callOf("h", "bill__pay", keyed))
	s.await(isResult, `"id":"f"`, "R-7").await(isError, "no longer pending").await(isResult, `"id":"h"`, "R-7")
	s.send(callOf("i", "task_control", `{"action":"complete","task":"task-1"}`), turn).end()
	s.await(isResult, "completion_requested").await(`"status":"completed"`, `"output":{"receipt":{"ref":"R-7"}}`)
	tool.expect(t, 1)
}

func TestSkillCommitThatIsDeniedOrLost(t *testing.T) {
	tool := newBackend(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	s := start(t, billing(tool.url), live.Options{}).send(startBill, user("yes"), heardYes, turn)
	s.send(callOf("a", "bill__pay", keyed), decide("operation-1", false), callOf("b", "bill__pay", keyed), decide("operation-2", true), callOf("c", "bill__pay", keyed))
	s.await(isResult, `"id":"a"`, failed, "declined").await(isResult, `"id":"b"`, `"unknown":true`).await(isRefusal, `"id":"c"`)
	s.send(reconcile("operation-2", `{"status":"succeeded","result":{"ref":"R-8"}}`)).end().await(isResult, "R-8").expect(0, "unsettled")
	tool.expect(t, 1)
}

func TestAnInvalidExtractionRevokesAProposal(t *testing.T) {
	const invalid = `{"extracted":{"heard":{"size":"five"}}}`
	s := start(t, billing(nowhere), live.Options{}).send(startBill, user("yes"), invalid, heardYes, turn, callOf("a", "bill__pay", keyed), user("Thanks"), turn)
	s.send(user("Make it five"), invalid, turn, decide("operation-1", true)).end()
	s.await(`"type":"approval"`).await("Make it five").await(isResult, "failed extraction").await(isError, "no longer pending")
}

func TestSkillsWithGemini(t *testing.T) {
	tool := newBackend(t, answering)
	s, server := startWith(t, billing(tool.url), livetest.Script{Extract: listening, Reply: func(s *livetest.Session, heard string) {
		if heard == "Four of us" {
			before := s.Declares("bill__pay")
			s.Call("start_bill", `{"account":"A1"}`)
			s.Say(fmt.Sprint("Declared ", before, s.Declares("bill__pay"), s.Declares("faq__search")))
		} else {
			s.Say(fmt.Sprint(s.Call("bill__pay", keyed)["status"]))
		}
	}})
	s.send(user("Four of us"), user("yes")).await(isAgent, "Declared false true false").await(`"type":"approval"`).await(isAgent, "awaiting_approval")
	tool.expect(t, 0)
	s.send(decide("operation-1", true)).await(isResult, "R-7")
	session := server.Sessions()[0]
	if late := session.Response(); late.ID != "call-2" || late.Scheduling != "WHEN_IDLE" || late.Response["result"] == nil {
		t.Errorf("the late answer is %+v", late)
	}
	session.EndTurn()
	expectIn(t, sent(s, server), 1, "contextUpdate", `Task task-1 / skill bill@2 / revision 1\nTake the payment.`)
	tool.expect(t, 1)
}
