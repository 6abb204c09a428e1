package patch

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/jsondoc"
)

// An orderedWriter restores the key order that gojq forgets: that of an object
// in the document with the same keys or, failing that, the program's.
type orderedWriter struct {
	mention map[string]int
	orders  map[string][]string
	text    []byte
}

// keySet joins sorted keys with a byte that UTF-8 never holds.
func keySet(sorted []string) string { return strings.Join(sorted, "\xff") }

func (w *orderedWriter) learn(n *jsondoc.Node) {
	for _, child := range n.Children {
		w.learn(child)
	}
	if n.Kind != jsondoc.Object || len(n.Children) < 2 {
		return
	}
	keys := make([]string, len(n.Children))
	for i, child := range n.Children {
		keys[i] = child.Key
	}
	sorted := slices.Clone(keys)
	slices.Sort(sorted)
	w.orders[keySet(sorted)] = keys
}

func (w *orderedWriter) order(object map[string]any) []string {
	keys := slices.AppendSeq(make([]string, 0, len(object)), maps.Keys(object))
	slices.Sort(keys)
	if known, ok := w.orders[keySet(keys)]; ok && len(known) == len(keys) {
		return known
	}
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(w.mention[a], w.mention[b]) })
	return keys
}

func (w *orderedWriter) write(value any) {
	switch value := value.(type) {
	case []any:
		w.list('[', ']', len(value), func(i int) { w.write(value[i]) })
	case map[string]any:
		keys := w.order(value)
		w.list('{', '}', len(keys), func(i int) {
			w.text = append(append(w.text, jsondoc.Compact(keys[i])...), ':')
			w.write(value[keys[i]])
		})
	default:
		w.text = append(w.text, jsondoc.Compact(value)...)
	}
}

func (w *orderedWriter) list(opener, closer byte, length int, write func(i int)) {
	w.text = append(w.text, opener)
	for i := range length {
		if i > 0 {
			w.text = append(w.text, ',')
		}
		write(i)
	}
	w.text = append(w.text, closer)
}
