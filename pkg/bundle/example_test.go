package bundle_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/adk/adk/pkg/bundle"
	"github.com/adk/adk/pkg/jsondoc"
)

func Example() {
	ctx := context.Background()
	dir := must(os.MkdirTemp("", "bundles"))
	defer os.RemoveAll(dir)
	store := must(bundle.Open(dir))
	defer store.Close()

	for _, text := range []string{
		`{"steps": [{"id": "greet", "terminal": true}]}`,
		`{"steps": [{"id": "hang_up", "terminal": true}]}`,
	} {
		must(store.Push(ctx, must(jsondoc.Parse([]byte(text))), bundle.PushOptions{Name: "front-desk", Labels: []string{"prod"}}))
	}
	must(store.Rollback(ctx, "front-desk", "prod", ""))

	doc, version, err := store.Get(ctx, "front-desk:prod")
	fmt.Println(version.Name, doc.Text, err)
	// Output: front-desk {"steps": [{"id": "greet", "terminal": true}]} <nil>
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
