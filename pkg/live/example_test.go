package live_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"

	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/live"
)

// A Go function books the table, another reads the caller's yes, and a guard adds a rule of
// the house. The inputs play the model here; without Model, Gemini would.
func Example() {
	report := check.Text([]byte(`{
		"tools": [{"name": "book"}],
		"extract": [{"name": "heard", "instruction": "Did they agree?", "schema": {"properties": {"agreed": {"type": "boolean"}}}}],
		"conversation": {"name": "booking", "stages": [
			{"id": "confirm", "commit": {"tool": "book", "when": {"is_true": "agreed"}}, "done": {"called_ok": "book"}}]}}`))
	agent, err := live.Open(context.Background(), report.Program, live.Options{
		Model: live.StreamModel,
		Tools: map[string]live.ToolFunc{"book": func(_ context.Context, call live.Invocation) (any, error) {
			return fmt.Sprint("a table for ", call.Args["size"]), nil
		}},
		Extractor: func(_ context.Context, x live.Extraction) (any, error) {
			return map[string]bool{"agreed": x.Window[len(x.Window)-1].User == "Yes"}, nil
		},
		Guard: func(_ context.Context, call live.Invocation) error {
			if call.Args["size"] == json.Number("13") {
				return errors.New("we never seat thirteen")
			}
			return nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer agent.Close()

	book := func(size json.Number) live.Input {
		return live.Input{Call: &live.ToolCall{Name: "book", Args: map[string]any{"size": size}}}
	}
	inputs := make(chan live.Input, 4)
	inputs <- book("12")
	inputs <- live.Input{User: "Yes"}
	inputs <- book("13")
	inputs <- book("12")
	close(inputs)
	err = agent.Run(context.Background(), inputs, live.CallOptions{OnEvent: func(event live.Event) {
		switch event.Type {
		case live.EventToolRefused:
			fmt.Printf("refused: %.27s\n", event.Reason)
		case live.EventToolResult:
			fmt.Println("booked:", event.Result)
		}
	}})
	fmt.Println(err)
	// Output:
	// refused: 'book' is not permitted yet
	// refused: we never seat thirteen
	// booked: a table for 12
	// <nil>
}
