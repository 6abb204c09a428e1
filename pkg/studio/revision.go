package studio

import (
	"slices"

	"github.com/adk/adk/pkg/gen"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// revision is the document that a call began with.
type revision struct {
	doc *jsondoc.Document
	// words holds the pointers of the postures and grounds, which a running call can change.
	words map[string]bool
}

var wordFields = map[string][]string{"stage": {"say", "instruction", "ground"}, "step": {"posture", "ground"}}

// newRevision takes a valid spec and its text.
func newRevision(agent *spec.Agent, text string) *revision {
	r := &revision{words: map[string]bool{}}
	r.doc, _ = jsondoc.Parse([]byte(text))
	for _, node := range gen.Draw(agent).Nodes {
		for _, field := range wordFields[node.Kind] {
			r.words[jsondoc.JoinPointer(node.Path, field)] = true
		}
	}
	return r
}

func (r *revision) differsOnlyInWords(text string) bool {
	edited, err := jsondoc.Parse([]byte(text))
	return err == nil && !slices.ContainsFunc(jsondoc.Diff(r.doc, edited), func(op jsondoc.Op) bool {
		return !r.words[op.Path] || op.From != "" && !r.words[op.From]
	})
}
