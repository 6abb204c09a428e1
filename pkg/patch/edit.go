package patch

import (
	"fmt"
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
