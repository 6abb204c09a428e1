package studio

import (
	"net/http"

	"github.com/adk/adk/examples"
	"github.com/adk/adk/internal/envelope"
	"github.com/adk/adk/pkg/plan"
)

type workspace struct {
	// File is the path of the spec, and Text what it holds now.
	File     string             `json:"file,omitempty"`
	Text     string             `json:"text"`
	Store    string             `json:"store,omitempty"`
	Examples []examples.Example `json:"examples"`
}

func (s *server) workspace(*request) (_ any, err error) {
	found := workspace{Examples: examples.List()}
	if s.Store != nil {
		found.Store = s.Store.String()
	}
	if s.File != nil {
		found.File = s.File.Path()
		found.Text, _, err = s.File.Open()
	}
	return found, err
}

func example(r *request) (any, error) {
	text, found := examples.Get(r.Name)
	if !found {
		return nil, failure(http.StatusNotFound, "the gallery has no '%s'", r.Name)
	}
	return edited{Text: string(text)}, nil
}

// importText takes the spec and its decisions out of an envelope. Any other text comes back as it is.
func importText(r *request) (any, error) {
	doc, _ := r.document() // broken text is mended in the editor
	inner := envelope.Spec(doc)
	if inner == nil {
		return edited{Text: r.Text}, nil
	}
	decided, err := plan.DecodeDecisions(envelope.Decisions(doc))
	return edited{Text: inner.Text, Decisions: decided}, err
}

// save replaces the file if it still holds Base, the text that the editor last read or wrote,
// or if it holds nothing that could be lost.
func (s *server) save(r *request) (any, error) {
	if s.File == nil {
		return nil, failure(http.StatusNotFound, "the Studio was started without a SPEC")
	}
	if _, err := r.document(); err != nil {
		return nil, err
	}
	onDisk, save, err := s.File.Open()
	if err != nil {
		return nil, err
	}
	if onDisk != r.Base && onDisk != r.Text && onDisk != "" {
		return nil, failure(http.StatusConflict, "%s has changed on disk, so nothing was written", s.File.Path())
	}
	return edited{Text: r.Text}, save(r.Text)
}
