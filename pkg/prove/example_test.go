package prove_test

import (
	"context"
	"fmt"
	"log"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/prove"
)

func ExampleSpec() {
	doc, err := jsondoc.Parse([]byte(`{"name": "order", "require": ["bye"], "stages": [
		{"id": "ask", "collect": ["dish"], "next": [{"to": "bye", "when": {"is_true": "agreed"}}]},
		{"id": "bye", "terminal": true}]}`))
	if err != nil {
		log.Fatal(err)
	}
	report, err := prove.Spec(context.Background(), doc, prove.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range report.Findings {
		fmt.Println(finding.Property, finding.Path, report.Exhaustive)
	}
	// Output: limbo /stages/0 true
}
