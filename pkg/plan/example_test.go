package plan_test

import (
	"fmt"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/plan"
)

func Example() {
	doc, _ := jsondoc.Parse([]byte(`{"name": "desk", "flow": {"steps": [{"id": "end", "terminal": true}]}}`))
	fmt.Println(plan.Make(doc, nil).Questions[0].ID)

	draft, _ := plan.Draft{Spec: doc}.Answer(plan.Answer{ID: "instruction", Value: "Be brief."})
	fmt.Println(plan.Make(draft.Spec, draft.Decisions).Ready)
	// Output:
	// instruction
	// true
}
