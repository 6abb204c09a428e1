package jsondoc_test

import (
	"fmt"

	"github.com/adk/adk/pkg/jsondoc"
)

func ExampleDocument_Apply() {
	doc, _ := jsondoc.Parse([]byte(`{ "title": "Ada", "tags": ["a"] }`))
	doc, _ = doc.Apply([]jsondoc.Op{jsondoc.Move("/title", "/name"), jsondoc.Append(doc.Root, "/tags", "b")})
	fmt.Println(doc.Text)
	// Output: { "name": "Ada", "tags": ["a", "b"] }
}
