package plan

import (
	"fmt"

	"github.com/adk/adk/pkg/jsondoc"
)

// Decisions maps the id of each answered question to the option that was chosen.
type Decisions map[string]string

// DecodeDecisions reads a decisions file. A nil document holds none.
func DecodeDecisions(doc *jsondoc.Document) (Decisions, error) {
	decided := Decisions{}
	if doc == nil {
		return decided, nil
	}
	if doc.Root.Kind != jsondoc.Object {
		return nil, fmt.Errorf("decisions are an object from question ids to choices, and this is %v", doc.Root.Kind)
	}
	for _, member := range doc.Root.Children {
		if member.Kind != jsondoc.String {
			at := doc.PositionAt(member.KeyStart())
			return nil, fmt.Errorf("line %d, column %d: the decision %q is %v, not the name of a choice",
				at.Line, at.Column, member.Key, member.Kind)
		}
		decided[member.Key] = member.Text
	}
	return decided, nil
}

// settle reports whether a question needs no asking. One that blocks is settled only by
// a choice to leave the spec alone: if a choice changed it, that change has been undone.
func (d Decisions) settle(q *Question) bool {
	choice, decided := d[q.ID]
	if !decided || !q.Blocking {
		return decided
	}
	option := q.option(choice)
	return option != nil && option.build == nil
}
