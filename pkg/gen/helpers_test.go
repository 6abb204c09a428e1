package gen

import (
	"os"
	"testing"

	"github.com/adk/adk/pkg/jsondoc"
)

type fataler interface {
	Helper()
	Fatal(args ...any)
}

func must(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t fataler, text string) *jsondoc.Document {
	t.Helper()
	doc, err := jsondoc.Parse([]byte(text))
	must(t, err)
	return doc
}

func load(t *testing.T, path string) *jsondoc.Document {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return parse(t, string(text))
}

func patched(t *testing.T, doc *jsondoc.Document, patch ...jsondoc.Op) *jsondoc.Document {
	t.Helper()
	doc, err := doc.Apply(patch)
	must(t, err)
	return doc
}

func languageNamed(t *testing.T, name string) *language {
	t.Helper()
	l, err := findLanguage(name)
	must(t, err)
	return l
}
