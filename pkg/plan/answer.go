package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/jsondoc"
)

// Answer settles one question.
type Answer struct {
	ID string `json:"id"`
	// Choice is an option's value. Empty means the default, or text for a text question.
	Choice string `json:"choice,omitempty"`
	// Value is the text for an option that needs one, as a string.
	Value any `json:"value,omitempty"`
}

// Refusal says why an answer was not taken.
type Refusal struct {
	// Index counts answers from 0.
	Index  int    `json:"index"`
	ID     string `json:"id,omitempty"`
	Reason string `json:"reason"`
	// Choices are the question's options, if it is open.
	Choices []string `json:"choices,omitempty"`
}

func (r *Refusal) Error() string {
	message := fmt.Sprintf("answer %d", r.Index)
	if r.ID != "" {
		message += fmt.Sprintf(", to %q", r.ID)
	}
	message += ": " + r.Reason
	if r.Choices != nil {
		message += " (choices: " + strings.Join(r.Choices, ", ") + ")"
	}
	return message
}

// DecodeAnswers reads documents as one batch. Each holds an array of answers or
// a single one. The error is a *Refusal.
func DecodeAnswers(docs ...*jsondoc.Document) ([]Answer, error) {
	var answers []Answer
	for _, doc := range docs {
		nodes := []*jsondoc.Node{doc.Root}
		if doc.Root.Kind == jsondoc.Array {
			nodes = doc.Root.Children
		}
		for _, node := range nodes {
			answer, fault := decodeAnswer(node)
			if fault != "" {
				return nil, &Refusal{Index: len(answers), ID: answer.ID, Reason: fault}
			}
			answers = append(answers, answer)
		}
	}
	return answers, nil
}

func decodeAnswer(n *jsondoc.Node) (answer Answer, fault string) {
	id := n.Member("id")
	if id == nil || id.Kind != jsondoc.String {
		return answer, `an answer is an object with "id", a string, and maybe "choice" and "value"`
	}
	answer.ID = id.Text
	for _, member := range n.Children {
		switch {
		case member == id, member.Key == "choice" && member.Kind == jsondoc.Null:
		case member.Key == "value":
			answer.Value = member.Value()
		case member.Key != "choice": // ignoring a misspelt "choice" would take the default
			return answer, fmt.Sprintf(`an answer has "id", "choice" and "value", but no %q`, member.Key)
		case member.Kind != jsondoc.String || member.Text == "":
			return answer, `"choice" must name an option`
		default:
			answer.Choice = member.Text
		}
	}
	return answer, ""
}

// choose returns the option that an answer picks and the text for it, or else why it picks none.
func (q *Question) choose(answer Answer) (option *Option, text, fault string) {
	option = q.option(cmp.Or(answer.Choice, q.Default, "text"))
	text, isText := answer.Value.(string)
	switch {
	case option == nil:
		return nil, "", fmt.Sprintf("%q is not one of its choices", answer.Choice)
	case answer.Choice == "" && !option.NeedsValue && !blank(text) && q.couldMean(text):
		return nil, "", fmt.Sprintf(`the default, %s, takes no value, so say which "choice" you mean`, q.Default)
	case !option.NeedsValue:
		return option, "", ""
	case !isText && answer.Value != nil:
		return nil, "", fmt.Sprintf("the value must be a string, not %v", jsondoc.KindOf(answer.Value))
	case blank(text):
		return nil, "", fmt.Sprintf(`%s needs a "value" that is not blank`, option.Value)
	}
	return option, text, ""
}

// couldMean reports whether a value suggests another option than the default.
func (q *Question) couldMean(text string) bool {
	return text != q.Default && slices.ContainsFunc(q.Options, func(o Option) bool { return o.NeedsValue || o.Value == text })
}
