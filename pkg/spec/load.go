package spec

import (
	"maps"
	"reflect"
	"slices"

	"github.com/adk/adk/pkg/jsondoc"
)

// Form is the way a document is written.
type Form uint8

// A document is a whole spec, or just the value of its "flow" or "conversation".
const (
	Whole Form = iota
	BareFlow
	BareConversation
)

var (
	agentType        = reflect.TypeFor[Agent]()
	guardPointerType = reflect.TypeFor[*Guard]()
)

// Load reads a spec, a bare flow or a bare conversation. The agent is nil if the
// document does not load. An unknown field never keeps it from loading, though it may
// be an error.
func Load(doc *jsondoc.Document) (*Agent, Faults) {
	root := Origin{doc.Root}
	if doc.Root.Kind != jsondoc.Object {
		return nil, Faults{root.Fault(RuleNotAnObject, "a spec is a JSON object, and this is %s", doc.Root.Kind)}
	}
	if other := otherFile(doc.Root); other != "" {
		return nil, Faults{root.Fault(RuleNotASpec, "this is %s, not a spec", other)}
	}
	var d decoder
	agent := &Agent{Origin: root, Form: FormOf(doc.Root)}
	switch agent.Form {
	case BareFlow:
		agent.Flow = &Flow{Origin: root}
		d.bare(agent, agent.Flow, "steps", "flow")
	case BareConversation:
		agent.Conversation = &Conversation{Origin: root}
		d.bare(agent, agent.Conversation, "stages", "conversation")
		agent.Name = agent.Conversation.Name
	default:
		d.record(doc.Root, reflect.ValueOf(agent).Elem(), shapeOf(reflect.TypeFor[Agent]()))
	}
	if slices.ContainsFunc(d.faults, func(f Fault) bool { return f.Rule == RuleInvalidSpec || f.Rule == RuleUnsupported }) {
		return nil, d.faults
	}
	return agent, d.faults
}

// Parse is Load for text, with its errors as one.
func Parse(text []byte) (*Agent, error) {
	doc, err := jsondoc.Parse(text)
	if err != nil {
		return nil, err
	}
	agent, faults := Load(doc)
	if err := faults.Err(); err != nil {
		return nil, err
	}
	return agent, nil
}

// FormOf tells how a document is written, whether or not it loads.
func FormOf(root *jsondoc.Node) Form {
	switch {
	case root.Member("steps") != nil && root.Member("flow") == nil:
		return BareFlow
	case root.Member("stages") != nil && root.Member("conversation") == nil:
		return BareConversation
	}
	return Whole
}

// bare decodes a root that holds the members of inner. Those of a whole spec beside
// them are read too, so that no tool or test is silently lost.
func (d *decoder) bare(agent *Agent, inner any, list, home string) {
	target := reflect.ValueOf(inner).Elem()
	innerShape, agentShape := shapeOf(target.Type()), shapeOf(agentType)
	var own, agents []*jsondoc.Node
	var beside []string
	for _, member := range agent.node.Children {
		ofAgent := agentShape.byName[member.Key] != nil || slices.Contains(agentShape.unsupported, member.Key)
		if innerShape.byName[member.Key] != nil || !ofAgent {
			own = append(own, member)
			continue
		}
		agents = append(agents, member)
		if member.Key != "$adk" {
			beside = append(beside, member.Key)
		}
	}
	if beside != nil {
		fault := agent.At(list).Fault(RuleMisplaced, "'%s' stands beside '%s', so it belongs under '%s'", list, beside[0], home)
		fault.Warning, fault.OnKey = true, true
		d.faults = append(d.faults, fault)
		innerShape = innerShape.with(agentShape)
	}
	d.object(agent.node, own, target, innerShape)
	d.object(agent.node, agents, reflect.ValueOf(agent).Elem(), agentShape)
}

// with returns s with the names of other's fields known too, for suggestions.
func (s *shape) with(other *shape) *shape {
	joined := &shape{fields: slices.Clone(s.fields), expected: s.expected, byName: maps.Clone(s.byName)}
	for _, f := range other.fields {
		if s.byName[f.name] == nil {
			known := &field{StructField: f.StructField, name: f.name, governs: f.governs}
			joined.fields, joined.byName[f.name] = append(joined.fields, known), known
		}
	}
	return joined
}
