// Package examples holds the gallery: specs to read, replay and start from.
package examples

import (
	"embed"
	"strings"

	"github.com/adk/adk/pkg/jsondoc"
)

//go:embed *.json
var files embed.FS

const extension = ".json"

// Example names one spec of the gallery.
type Example struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// List returns the gallery, in the order of its file names.
func List() []Example {
	entries, _ := files.ReadDir(".") // the root of an embedded tree always reads
	list := make([]Example, len(entries))
	for i, entry := range entries {
		list[i].Name = strings.TrimSuffix(entry.Name(), extension)
		text, _ := Get(list[i].Name)
		if doc, err := jsondoc.Parse(text); err == nil && doc.Root.Member("description") != nil {
			list[i].Description = doc.Root.Member("description").Text
		}
	}
	return list
}

// Get returns the text of the spec that List gives this name.
func Get(name string) (text []byte, found bool) {
	text, err := files.ReadFile(name + extension)
	return text, err == nil
}
