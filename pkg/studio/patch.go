package studio

import (
	"github.com/adk/adk/pkg/gen"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/plan"
)

// edited is the answer to every request that changes the document.
type edited struct {
	Text      string         `json:"text"`
	Decisions plan.Decisions `json:"decisions,omitempty"`
	// Select points at what an edit made.
	Select string     `json:"select,omitempty"`
	Losses []gen.Loss `json:"losses,omitempty"`
}

func applyPatch(r *request) (any, error) {
	doc, err := r.document()
	if err != nil {
		return nil, err
	}
	operations, err := jsondoc.Parse(r.Patch)
	if err != nil {
		return nil, err
	}
	patch, err := jsondoc.DecodePatch(operations)
	if err != nil {
		return nil, err
	}
	if doc, err = doc.Apply(patch); err != nil {
		return nil, err
	}
	return edited{Text: doc.Text}, nil
}

func answerQuestion(r *request) (any, error) {
	doc, err := r.document()
	if err != nil {
		return nil, err
	}
	draft, err := plan.Draft{Spec: doc, Decisions: r.Decisions}.Answer(r.Answer)
	if err != nil {
		return nil, err
	}
	return edited{Text: draft.Spec.Text, Decisions: draft.Decisions}, nil
}

func convert(r *request) (any, error) {
	doc, err := r.document()
	if err != nil {
		return nil, err
	}
	converted, err := gen.Conversation(doc)
	if err != nil {
		return nil, err
	}
	return edited{Text: converted.Spec.Text, Losses: converted.Losses}, nil
}
