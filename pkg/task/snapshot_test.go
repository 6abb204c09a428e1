package task_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/adk/adk/pkg/spec"
	"github.com/adk/adk/pkg/task"
)

func (c call) saved() []byte {
	c.Helper()
	text, err := c.Snapshot()
	if err != nil {
		c.Fatal(err)
	}
	return text
}

func (c call) restored() (call, []task.Effect) {
	c.Helper()
	runtime, effects, err := shop(c).Restore(c.saved())
	if err != nil {
		c.Fatal(err)
	}
	return call{c.TB, runtime}, effects
}

func TestARunningCommitRestoresAsUnknown(t *testing.T) {
	c, _ := started(t, "plain")
	c.commit()
	c, effects := c.restored()
	c.wantKinds(effects, "settled")
	c.wantStatus("operation-1", task.Unknown)
	if c.Begin("operation-1") {
		t.Error("it may run again")
	}
	c.do(reconcile("operation-1", "succeeded"))
	c.wantState("receipt", `"found"`)
	c, _ = c.restored()
	c.wantKinds(c.do(pay("task-1", "a")), "settled")
}

func TestRestoringAsksAgainForWhatWasAwaited(t *testing.T) {
	c := served(t, map[string]any{"room": "<hall>"})
	c.do(pay("task-1", "a"))
	c.observe(task.Turn, "go ahead")
	resumed, effects := c.restored()
	resumed.wantKinds(effects, "extract approval")
	if !bytes.Equal(resumed.saved(), c.saved()) || effects[0].Extractions[0].Window[0].User != "go ahead" {
		t.Errorf("got %s\nwant %s", resumed.saved(), c.saved())
	}
	resumed.Recalled(resumed.wantKinds(resumed.Extracted(effects[0].Owner, nil, nil), "ingest").Owner, map[string]any{"room": "<hall>"}, nil)
	resumed.wantKinds(resumed.do(approve("operation-1")), "run_tool")
}

func TestASnapshotThatDoesNotFitIsRefused(t *testing.T) {
	c, _ := started(t, "plain")
	c.do(pay("task-1", "a"))
	for _, edit := range [][3]string{
		{`{"format":1`, `{"format":2`, "has format 2"},
		{`"services"`, `services`, "reading a snapshot"},
		{`"version":"1"`, `"version":"0"`, "needs version '0' of the skill 'plain'"},
		{`"tool":"pay"`, `"tool":"get"`, "the tool 'get' of the skill 'plain' has changed"},
		{`"id":"operation-1"`, `"id":"operation-2"`, "operation-1 is out of place"},
		{`"pending":"operation-1"`, `"pending":"operation-2"`, "not one of its operations"},
		{`"pending":"operation-1",`, ``, "no task waits for"},
	} {
		_, _, err := shop(t).Restore(bytes.Replace(c.saved(), []byte(edit[0]), []byte(edit[1]), 1))
		if err == nil || !strings.Contains(err.Error(), edit[2]) {
			t.Errorf("with %s, got %v, want %q", edit[1], err, edit[2])
		}
	}
}

func FuzzRestore(f *testing.F) {
	c, _ := started(f, "plain")
	c.commit()
	f.Add(c.saved())
	c.do(spec.Command{Action: "start", Skill: "served", Parent: "task-1"})
	f.Add(c.saved())
	program := shop(f)
	f.Fuzz(func(t *testing.T, text []byte) {
		runtime, _, err := program.Restore(text)
		if err != nil {
			return
		}
		runtime.End()
		for _, op := range runtime.Overview().Operations {
			if op.Status == task.Running || op.Status == task.AwaitingApproval {
				t.Errorf("%s is still %s", op.ID, op.Status)
			}
		}
	})
}
