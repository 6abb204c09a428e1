package studio

import (
	"errors"

	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/gen"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/plan"
	"github.com/adk/adk/pkg/spec"
)

// analysis is all that the editor shows as one types.
type analysis struct {
	Check *check.Report `json:"check"`
	Plan  *plan.Plan    `json:"plan,omitempty"`
	// Definition names the schema's definition for the root of a bare flow or conversation.
	Definition string `json:"definition,omitempty"`
	// The rest are set if the spec loads.
	Graph *gen.Graph `json:"graph,omitempty"`
	// Names lists what exists, by the pointer of the spec or skill, and then by the schema's x-ref.
	Names map[string]map[string][]string `json:"names,omitempty"`
	// Renamable holds the pointers of the names that the edit "rename" takes.
	Renamable  []string    `json:"renamable,omitempty"`
	Extractors []extractor `json:"extractors,omitempty"`
}

// extractor is what a user needs to stand in for one.
type extractor struct {
	Skill  string `json:"skill,omitempty"`
	Name   string `json:"name"`
	Schema any    `json:"schema"`
}

var definitions = map[spec.Form]string{spec.BareFlow: "Flow", spec.BareConversation: "Conversation"}

func analyze(r *request) (any, error) {
	doc, err := r.document()
	if syntax, ok := errors.AsType[*jsondoc.SyntaxError](err); ok {
		return analysis{Check: check.Syntax(syntax)}, nil
	}
	made := plan.Make(doc, r.Decisions)
	found := analysis{Check: made.Check, Plan: &made, Definition: definitions[spec.FormOf(doc.Root)]}
	if agent := made.Check.Agent; agent != nil {
		found.Graph, found.Names = gen.Draw(agent), map[string]map[string][]string{}
		for _, scope := range scopes(agent) {
			found.add(scope)
		}
	}
	return found, nil
}

func (a *analysis) add(s scope) {
	a.Names[s.Pointer()] = s.names()
	for _, declared := range s.declarations() {
		a.Renamable = append(a.Renamable, declared.Pointer())
	}
	for _, source := range s.Extract {
		described := extractor{Name: source.Name, Schema: source.Schema}
		if s.skill != nil {
			described.Skill = s.skill.Name
		}
		a.Extractors = append(a.Extractors, described)
	}
}
