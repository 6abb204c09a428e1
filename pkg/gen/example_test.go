package gen_test

import (
	"fmt"
	"log"

	"github.com/adk/adk/pkg/gen"
	"github.com/adk/adk/pkg/spec"
)

func ExampleDraw() {
	agent, err := spec.Parse([]byte(`{"steps": [
		{"id": "ask", "done": {"is_set": "day"}},
		{"id": "bye", "after": [{"step": "ask", "when": {"is_true": "sure"}}], "terminal": true}]}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(gen.Draw(agent).Mermaid)
	// Output:
	// flowchart TD
	//     n0["ask"]
	//     n1(["bye"])
	//     n0 -->|"'sure' must be true"| n1
}
