package engine_test

import (
	"fmt"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/spec"
)

func Example() {
	agent, _ := spec.Parse([]byte(`{"name": "till", "stages": [{
		"id": "pay", "done": {"called_ok": "charge"},
		"commit": {"tool": "charge", "when": {"is_true": "agreed"}}}]}`))
	program, _ := engine.Compile(agent)

	call := program.New(nil)
	call.Start()
	fmt.Println(call.Refusal("charge").Reason)
	call.Set(map[string]any{"agreed": true})
	fmt.Println(call.Admits("charge"))
	call.ToolSucceeded("charge", nil)
	fmt.Println(call.Refusal("charge").Reason)
	// Output:
	// 'charge' is not permitted yet — first, 'agreed' must be true.
	// true
	// 'charge' has already run.
}
