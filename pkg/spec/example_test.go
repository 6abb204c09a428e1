package spec_test

import (
	"fmt"

	"github.com/adk/adk/pkg/spec"
)

func ExampleParse() {
	_, err := spec.Parse([]byte(`{"steps": [{"id": "pay", "alow": ["charge"]}]}`))
	fmt.Println(err)
	// Output: /steps/0/alow: unknown field 'alow', so whatever it was meant to enforce is not enforced
}
