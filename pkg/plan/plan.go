package plan

import (
	"slices"

	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/jsondoc"
)

// Placeholder stands in an option's patch for the value that the answer supplies.
const Placeholder = "$answer"

// Plan is what stands between a spec and its use.
type Plan struct {
	// Source names the input. Make leaves it for the caller to set.
	Source string `json:"source,omitempty"`
	// Ready means that no question blocks and that the spec has no errors.
	Ready bool `json:"ready"`
	// Blocking counts the questions that block, and Errors those that check finds.
	Blocking int `json:"blocking"`
	Errors   int `json:"errors"`
	// Questions has the blocking ones first.
	Questions []Question `json:"questions"`

	// Check is the report whose errors were counted.
	Check *check.Report `json:"-"`
}

// Question is one decision for the owner.
type Question struct {
	// ID is the same in every run: a rule's name, and then any tool or slot after a colon.
	ID  string `json:"id"`
	Ask string `json:"ask"`
	Why string `json:"why"`
	// Kind is text or choice. A text question has one option, text, and no default.
	Kind     string   `json:"kind"`
	Options  []Option `json:"options"`
	Default  string   `json:"default,omitempty"`
	Blocking bool     `json:"blocking"`
	// Affects holds JSON pointers to what an answer may change.
	Affects []string `json:"affects"`

	// local is set when an answer opens, closes and alters no other question.
	local bool
	// gate is set when an answer may restrain a tool, which counts towards maxGates.
	gate bool
}

// Option is one way to answer a question.
type Option struct {
	Value string `json:"value"`
	Label string `json:"label"`
	// Patch is empty if the choice is only recorded.
	Patch []jsondoc.Op `json:"patch,omitempty"`
	// NeedsValue is set when the patch holds Placeholder.
	NeedsValue bool `json:"needs_value,omitempty"`

	// build makes the patch on demand, since a Draft plans often and needs few of them.
	build func(value string) []jsondoc.Op
}

// Make plans a spec, given the decisions made so far. A bare flow has no
// questions, and nor has a document that does not load.
func Make(doc *jsondoc.Document, decided Decisions) Plan {
	report := check.Document(doc)
	p := Plan{Check: report, Errors: len(report.Errors()), Questions: open(doc, report.Agent, decided)}
	for _, q := range p.Questions {
		if q.Blocking {
			p.Blocking++
		}
		for i, option := range q.Options {
			if option.build != nil {
				q.Options[i].Patch = option.build(Placeholder)
			}
		}
	}
	p.Ready = p.Blocking == 0 && p.Errors == 0
	return p
}

func (q *Question) option(value string) *Option {
	if i := slices.IndexFunc(q.Options, func(o Option) bool { return o.Value == value }); i >= 0 {
		return &q.Options[i]
	}
	return nil
}

func (q *Question) choices() []string {
	values := make([]string, len(q.Options))
	for i, option := range q.Options {
		values[i] = option.Value
	}
	return values
}

// recorded is an option that leaves the spec as it is.
func recorded(value, label string) Option { return Option{Value: value, Label: label} }

func patching(value, label string, build func() []jsondoc.Op) Option {
	return Option{Value: value, Label: label, build: func(string) []jsondoc.Op { return build() }}
}

func setting(value, label, path string, to any) Option {
	return patching(value, label, func() []jsondoc.Op { return []jsondoc.Op{jsondoc.Add(path, to)} })
}

// supplying is an option that puts the answer's value at path.
func supplying(value, label, path string) Option {
	return Option{Value: value, Label: label, NeedsValue: true, build: func(text string) []jsondoc.Op {
		return []jsondoc.Op{jsondoc.Add(path, text)}
	}}
}
