package patch

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/jsondoc"
)

// A footprint holds the places that a batch of patches changes (true) and the
// containers above them (false).
type footprint map[string]bool

// claim adds a patch's places, unless one is at, above or below a place that is taken.
func (f footprint) claim(patch []jsondoc.Op) bool {
	var places []string
	for _, op := range patch {
		places = append(places, placeOf(op))
		if op.Op == "move" {
			places = append(places, placeOf(jsondoc.Remove(op.From)))
		}
	}
	if isRemoval(patch) {
		places = []string{patch[0].Path} // joined keeps it from shifting anything
	}
	for _, place := range places {
		if _, taken := f[place]; taken {
			return false
		}
		for above := place; above != ""; {
			if above = parent(above); f[above] {
				return false
			}
		}
	}
	for _, place := range places {
		for f[place] = true; place != ""; {
			place = parent(place)
			if _, known := f[place]; !known {
				f[place] = false
			}
		}
	}
	return true
}

func isRemoval(patch []jsondoc.Op) bool { return len(patch) == 1 && patch[0].Op == "remove" }

// joined makes one patch of independent fixes. Removals come last, and from the back of each array.
func joined(diagnostics []check.Diagnostic) []jsondoc.Op {
	var patch, removals []jsondoc.Op
	for _, d := range diagnostics {
		if isRemoval(d.Fix.Patch) {
			removals = append(removals, d.Fix.Patch...)
		} else {
			patch = append(patch, d.Fix.Patch...)
		}
	}
	slices.SortFunc(removals, func(a, b jsondoc.Op) int {
		return cmp.Or(cmp.Compare(len(b.Path), len(a.Path)), cmp.Compare(b.Path, a.Path))
	})
	return append(patch, removals...)
}

func parent(pointer string) string { return pointer[:max(strings.LastIndexByte(pointer, '/'), 0)] }

func placeOf(op jsondoc.Op) string {
	token := path.Base(op.Path)
	_, isIndex := jsondoc.ArrayIndex(token)
	switch {
	case token == "-":
		return jsondoc.JoinPointer(op.Path, identity(op.Value))
	case isIndex && op.Op != "replace": // it shifts the elements behind it
		return parent(op.Path)
	}
	return op.Path
}

// identity is the same for two appended values that must not both be added:
// equal ones, records of one name, or rules that promote one field.
func identity(value any) string {
	text, _ := json.Marshal(value)
	var record struct{ Name, Field string }
	if json.Unmarshal(text, &record) == nil && record.Name+record.Field != "" {
		return cmp.Or(record.Name, record.Field)
	}
	return string(text)
}
