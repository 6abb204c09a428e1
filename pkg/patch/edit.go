package patch

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/adk/adk/internal/jq"
	"github.com/adk/adk/pkg/jsondoc"
)

// Edit is a jq program that changes a document. It is safe for concurrent use.
type Edit struct {
	program *jq.Program
	// mention gives the place in the program at which each word first appears.
	mention map[string]int
}

var word = regexp.MustCompile(`"[^"\\]*"|\w+`)

// CompileEdit prepares a jq program, in which each variable is $name.
func CompileEdit(expression string, variables map[string]any) (*Edit, error) {
	program, err := jq.Compile(expression, variables)
	if err != nil {
		return nil, err
	}
	edit := &Edit{program: program, mention: map[string]int{}}
	for i, name := range slices.Backward(word.FindAllString(expression, -1)) {
		edit.mention[strings.Trim(name, `"`)] = i
	}
	return edit, nil
}

// Patch runs the program and returns the difference that it makes. A program
// that yields anything but one object is refused with a *jsondoc.PatchError.
func (e *Edit) Patch(doc *jsondoc.Document) ([]jsondoc.Op, error) {
	outputs, err := e.program.Run(doc.Root.Value())
	switch {
	case err != nil:
		return nil, err
	case len(outputs) != 1:
		return nil, &jsondoc.PatchError{Reason: fmt.Sprintf("an edit must yield one object, and this yields %d values", len(outputs))}
	case jsondoc.KindOf(outputs[0]) != jsondoc.Object:
		return nil, &jsondoc.PatchError{Reason: fmt.Sprintf("an edit must yield one object, and this yields %v", jsondoc.KindOf(outputs[0]))}
	}
	w := orderedWriter{mention: e.mention, orders: map[string][]string{}}
	w.learn(doc.Root)
	w.write(outputs[0])
	edited, err := jsondoc.Parse(w.text)
	if err != nil {
		return nil, err
	}
	return jsondoc.Diff(doc, edited), nil
}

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
