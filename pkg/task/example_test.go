package task_test

import (
	"fmt"
	"log"

	"github.com/adk/adk/pkg/spec"
	"github.com/adk/adk/pkg/task"
)

func Example() {
	agent, err := spec.Parse([]byte(`{"name": "till", "skills": [{"name": "pay", "version": "1",
		"tools": [{"name": "charge", "effect": {"kind": "commit", "idempotency_argument": "key"}}]}]}`))
	if err != nil {
		log.Fatal(err)
	}
	program, faults := task.Compile(agent)
	if err := faults.Err(); err != nil {
		log.Fatal(err)
	}
	runtime := program.New()
	charge := spec.Command{Action: "invoke", Task: "task-1", Tool: "charge", Args: map[string]any{"key": "order-7"}}
	for _, command := range []spec.Command{
		{Action: "start", Skill: "pay"},
		charge,
		{Action: "decide", Operation: "operation-1", Approve: true},
		charge, // the same key again: the stored result, and no second charge
	} {
		receipt, err := runtime.Do(&command)
		if err != nil {
			log.Fatal(err)
		}
		for effects := receipt.Effects; len(effects) > 0; effects = effects[1:] {
			effect, id := effects[0], effects[0].Operation.ID
			fmt.Println(effect.Kind, id, effect.Operation.Status)
			if effect.Kind == task.RunTool && runtime.Begin(id) {
				effects = append(effects, runtime.ToolSucceeded(id, effect.Tool.MockResult())...)
			}
		}
	}
	// Output:
	// approval operation-1 awaiting_approval
	// run_tool operation-1 running
	// settled operation-1 succeeded
	// settled operation-2 succeeded
}
