package amend

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/keys"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// A listener is an extractor that patches create and then share.
type listener struct {
	name, instruction, policy string
	window                    int // 0 leaves the default
}

var (
	// In a longer window, a yes that a correction has withdrawn is found again on the next turn.
	signals = listener{"caller_signals", "Look at the most recent turns. Mark a field true only if the caller " +
		"has clearly said so themselves. If they have not, omit the field.", "true_only", 2}
	details = listener{"caller_details", "Note each detail as the caller last gave it. " +
		"Omit any that they have not given.", "overwrite", 0}

	notInField = regexp.MustCompile(`[^A-Za-z0-9]`)
	spaced     = strings.NewReplacer("_", " ", "-", " ", ":", " ")
)

// Signal returns the patch that has the caller_signals extractor set key to true when the
// caller says what description describes. The agent is a loaded spec or a skill's Agent;
// a bare form is wrapped first.
func Signal(agent *spec.Agent, key, description string) []jsondoc.Op {
	return signals.patch(agent, key, property{"boolean", description})
}

// Detail is Signal for a value of a JSON Schema type, which a later one overwrites.
func Detail(agent *spec.Agent, key, schemaType, description string) []jsondoc.Op {
	if description == "" {
		description = fmt.Sprintf("The %s, as the caller gave it.", spaced.Replace(key))
	}
	return details.patch(agent, key, property{schemaType, description})
}

// ListenCost is about the most work that Signal, Detail or Promote does for an agent, in letters read.
func ListenCost(agent *spec.Agent) int {
	const perRecord, perNewRule = 8, 1024
	cost := perRecord * len(agent.Extract)
	if agent.Form != spec.Whole {
		cost += perNewRule * len(agent.Node().Children)
	}
	for i := range agent.Extract {
		switch e := &agent.Extract[i]; {
		case e.Name != signals.name && e.Name != details.name:
		case len(e.Promote) == 0:
			cost += perNewRule * len(keys.Properties(e.Schema))
		default:
			cost += len(e.Promote)
		}
	}
	return cost
}

// Describe words a signal. tool is the one whose gate reads key, or empty.
func Describe(key, tool string) string {
	if intent, ok := strings.CutPrefix(key, state.Intent); ok {
		return fmt.Sprintf("The caller expressed this intent: %s.", spaced.Replace(intent))
	}
	if tool != "" {
		return fmt.Sprintf("The caller heard the details and agreed to %s.", spaced.Replace(tool))
	}
	return fmt.Sprintf("The conversation shows this to be true: %s.", spaced.Replace(key))
}

type property struct {
	Type        string `json:"type"`
	Description string `json:"description"`
}

type objectSchema struct {
	Type       string              `json:"type"`
	Properties map[string]property `json:"properties"`
}

type extractor struct {
	Name        string            `json:"name"`
	Instruction string            `json:"instruction"`
	Window      int               `json:"window,omitempty"`
	Schema      objectSchema      `json:"schema"`
	Promote     []json.RawMessage `json:"promote"`
}

func (l listener) patch(agent *spec.Agent, key string, p property) []jsondoc.Op {
	var patch []jsondoc.Op
	if agent.Form != spec.Whole {
		patch = spec.Wrap(agent.Node())
	}
	field := notInField.ReplaceAllString(key, "_")
	i := slices.IndexFunc(agent.Extract, func(e spec.Extractor) bool { return e.Name == l.name })
	if i < 0 {
		schema := objectSchema{"object", map[string]property{field: p}}
		added := extractor{l.name, l.instruction, l.window, schema, []json.RawMessage{rule(field, key, l.policy)}}
		return append(patch, Append(agent.Origin, "extract", added))
	}
	shared := &agent.Extract[i]
	field = freeField(shared, field, p.Type)
	switch properties, schema := keys.Properties(shared.Schema), shared.Pointer()+"/schema"; {
	case properties == nil:
		patch = append(patch, jsondoc.Add(schema, objectSchema{"object", map[string]property{field: p}}))
	case properties[field] == nil:
		patch = append(patch, jsondoc.Add(jsondoc.JoinPointer(schema, "properties", field), p))
	}
	return append(patch, Promote(shared, field, key, l.policy))
}

// freeField numbers a field that already means something else, so that one yes never sets two keys.
func freeField(e *spec.Extractor, field, schemaType string) string {
	promoted := map[string]bool{}
	for i := range e.Promote {
		if name := e.Promote[i].Field; strings.HasPrefix(name, field) {
			promoted[name] = true
		}
	}
	properties := keys.Properties(e.Schema)
	for n, name := 2, field; ; n, name = n+1, fmt.Sprintf("%s_%d", field, n) {
		existing, exists := properties[name]
		declared, _ := existing.(map[string]any)
		if !promoted[name] && (!exists || len(e.Promote) > 0 && declared["type"] == schemaType) {
			return name
		}
	}
}

// Promote returns the operation that adds a rule to an extractor. One with no rules
// writes all its properties, so its first rule comes with a rule for each of those.
func Promote(e *spec.Extractor, field, key, policy string) jsondoc.Op {
	if len(e.Promote) > 0 {
		return Append(e.Origin, "promote", rule(field, key, policy))
	}
	var rules []json.RawMessage
	for _, name := range slices.Sorted(maps.Keys(keys.Properties(e.Schema))) {
		rules = append(rules, rule(name, name, "overwrite"))
	}
	return jsondoc.Add(e.Pointer()+"/promote", append(rules, rule(field, key, policy)))
}

func rule(field, key, policy string) json.RawMessage {
	if key == field {
		key = ""
	}
	return spec.Encode(spec.Promotion{Field: field, To: key, Policy: policy})
}
