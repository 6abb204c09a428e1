package check_test

import (
	"fmt"

	"github.com/adk/adk/pkg/check"
)

func ExampleText() {
	report := check.Text([]byte(`{
  "tools": [{"name": "book"}],
  "flow": {"steps": [{"id": "ask", "allow": ["book", "bok"], "terminal": true}]}
}`))
	for _, d := range report.Diagnostics {
		fmt.Println(d)
		fmt.Println(d.Fix.Patch[0].Op, d.Fix.Patch[0].Path, d.Fix.Patch[0].Value)
	}
	// Output:
	// line 3, column 54: tool 'bok' is not declared; did you mean 'book'? [unknown_tool]
	// replace /flow/steps/0/allow/1 book
}
