package gen

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/sim"
	"github.com/adk/adk/pkg/spec"
)

// ErrLimit is wrapped by the error for output that would pass one of this package's limits.
var ErrLimit = errors.New("past a limit")

// Conversion is a spec whose flows have become conversations.
type Conversion struct {
	// Spec is the whole document. Text outside the flows is as it was.
	Spec *jsondoc.Document
	// Losses lists what the conversations do differently. With any, Spec is an approximation.
	Losses []Loss
}

// Loss is a part of a flow that a conversation cannot express.
type Loss struct {
	// Path is a JSON pointer into the document that was converted. It is empty for a script that fails.
	Path    string `json:"path"`
	Message string `json:"message"`
}

// Conversation turns the flow of a valid spec, and those of its skills, into conversations.
// A spec that has only conversations comes back unchanged.
//
// Without losses the result moves through the same stages and admits the same tools, except
// that a committed tool is also refused while no active stage lists it. Its scripts are replayed,
// and one that no longer passes is a loss.
func Conversation(doc *jsondoc.Document) (*Conversion, error) {
	original := sim.Load(doc)
	before := original.Report()
	if err := before.Err(); err != nil {
		return nil, fmt.Errorf("the spec has errors: %w", err)
	}
	c := conversion{patch: spec.Wrap(doc.Root)}
	if before.Agent.Form == spec.BareConversation {
		return &Conversion{Spec: doc}, nil
	}
	agents := []*spec.Agent{before.Agent}
	for i := range before.Agent.Skills {
		agents = append(agents, before.Agent.Skills[i].Agent())
	}
	for _, agent := range agents {
		if err := c.agent(agent); err != nil {
			return nil, err
		}
	}
	if c.patch == nil && !slices.ContainsFunc(agents, func(a *spec.Agent) bool { return a.Conversation != nil }) {
		return nil, errors.New("the spec has no flow to convert")
	}
	converted, err := doc.Apply(c.patch)
	if err != nil {
		return nil, fmt.Errorf("the conversation is %w: %w", ErrLimit, err)
	}
	result := sim.Load(converted)
	if errs := result.Report().Errors(); len(errs) > 0 {
		return nil, fmt.Errorf("the conversation would not be valid: %s: %s", errs[0].Path, errs[0].Message)
	}
	if c.patch != nil {
		c.loseUnknownFields(doc)
		c.replay(original, result)
	}
	return &Conversion{converted, c.losses}, nil
}

var insideFlow = regexp.MustCompile(`^(/skills/\d+)?/(flow|steps|constraints|fragments|use_fragments)/`)

func (c *conversion) loseUnknownFields(doc *jsondoc.Document) {
	_, faults := spec.Load(doc)
	for _, fault := range faults {
		if fault.Rule == spec.RuleUnknownField && insideFlow.MatchString(fault.Pointer()) {
			key := fault.Node().Key
			c.lose(fault.Origin, "the unknown field '%s' will be left out; as '$%s' on a step or a flow it is kept", key, key)
		}
	}
}

// replay names the spec's own scripts that pass only as a flow.
func (c *conversion) replay(original, result *sim.Suite) {
	before := original.Replay()
	for i, after := range result.Replay() {
		if before[i].Passed && !after.Passed {
			message := fmt.Sprintf("the %s '%s' will fail: %s", after.Kind, after.Name, after.Failures[0])
			c.losses = append(c.losses, Loss{Message: message})
		}
	}
}

type conversion struct {
	patch  []jsondoc.Op
	losses []Loss
	// copied counts the text that stands more than once in the result.
	copied int
}

const maxCopied = 16 << 20

func (c *conversion) lose(at spec.Origin, format string, args ...any) {
	c.losses = append(c.losses, Loss{at.Pointer(), fmt.Sprintf(format, args...)})
}

// affords counts text that is about to be repeated, and reports whether it is within the limit.
func (c *conversion) affords(times int, record any) bool {
	if times > 0 && c.copied <= maxCopied {
		c.copied += times * len(spec.Encode(record))
	}
	return c.copied <= maxCopied
}

func (c *conversion) agent(agent *spec.Agent) error {
	source, _ := flow.Splice(agent)
	if len(source.Steps) == 0 {
		return nil
	}
	s := newStaging(c, agent, &source)
	result := s.convert()
	if c.copied > maxCopied {
		return fmt.Errorf("the conversation is %w: it would repeat more than %d MiB of guards and tool lists", ErrLimit, maxCopied>>20)
	}
	result.Name = cmp.Or(agent.Name, "agent")
	root, old := agent.Pointer(), "flow"
	if agent.Flow == nil {
		old = "use_fragments"
	}
	for _, key := range []string{"conversation", "flow", "use_fragments", "fragments"} {
		if key != old && agent.Node().Member(key) != nil && (key != "fragments" || len(agent.UseFragments) > 0) {
			c.patch = append(c.patch, jsondoc.Remove(jsondoc.JoinPointer(root, key)))
		}
	}
	home := jsondoc.JoinPointer(root, "conversation")
	c.patch = append(c.patch, jsondoc.Move(jsondoc.JoinPointer(root, old), home), jsondoc.Replace(home, spec.Encode(result)))
	if agent.Form == spec.Whole && agent.Flow != nil {
		c.keepNotes(agent.Flow.Origin, home)
	}
	for i := range source.Steps {
		c.keepNotes(source.Steps[i].Origin, jsondoc.JoinPointer(home, "stages", i))
	}
	return nil
}

// keepNotes carries over members such as "$comment".
func (c *conversion) keepNotes(from spec.Origin, to string) {
	for name, member := range from.Members() {
		if strings.HasPrefix(name, "$") {
			c.patch = append(c.patch, jsondoc.Add(jsondoc.JoinPointer(to, name), member.Node().Value()))
		}
	}
}
