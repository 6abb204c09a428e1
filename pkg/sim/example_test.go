package sim_test

import (
	"fmt"
	"log"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/sim"
)

func Example() {
	doc, err := jsondoc.Parse([]byte(`{
		"flow": {"steps": [{"id": "ask", "done": {"captured": ["day"]}}]},
		"tests": [
			{"name": "a day is enough", "script": [{"set": {"day": "Monday"}}, {"expect": {"done": ["ask"]}}]},
			{"name": "so is a greeting", "script": [{"user": "Hello"}, {"expect": {"done": ["ask"]}}]}]}`))
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range sim.Load(doc).Replay() {
		fmt.Println(result.Name, result.Passed, result.Failures)
	}
	// Output:
	// a day is enough true []
	// so is a greeting false [event 1 (expect): expected step 'ask' done; active: 'ask'; 'ask' is active and waiting: 'day' must be known]
}
