package patch_test

import (
	"fmt"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/patch"
)

func ExampleFix() {
	doc, _ := jsondoc.Parse([]byte(`{"steps": [{"id": "end", "termnal": true}]}`))
	repair, _ := patch.Fix(doc, false)
	fmt.Println(repair.Spec.Text, len(repair.Fixed), repair.Report.Valid)
	// Output: {"steps": [{"id": "end", "terminal": true}]} 1 true
}

func ExampleEdit_Patch() {
	doc, _ := jsondoc.Parse([]byte(`{"name": "desk", "tools": []}`))
	edit, _ := patch.CompileEdit(`.tools += [{name: $name, description: "Looks it up."}]`, map[string]any{"name": "find"})
	ops, _ := edit.Patch(doc)
	doc, _ = doc.Apply(ops)
	fmt.Println(doc.Text)
	// Output: {"name": "desk", "tools": [{"name": "find", "description": "Looks it up."}]}
}
