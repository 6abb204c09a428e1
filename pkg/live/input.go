package live

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
	"github.com/adk/adk/pkg/task"
)

// Input is something that a call is told. Set exactly one field.
type Input struct {
	// User is what the caller typed, and Audio their voice: mono 16-bit little-endian PCM at 16 kHz.
	User  string
	Audio []byte
	// Set and Command are trusted, so they must come from the application and never from the caller.
	Set     map[string]any
	Command *spec.Command
	// Reword is an edited revision of the agent's program. From the next turn, steps take their
	// postures and grounds from it. Nothing else changes, so it can open no gate.
	Reword *engine.Program

	// These speak for the model, and are taken only under StreamModel.
	Agent     string
	Call      *ToolCall
	Extracted map[string]any
	Interrupt bool
	Turn      bool

	// Err stands for an input that could not be read. The call reports it in its place, and goes on.
	Err error
}

// ToolCall is a model's request for a tool.
type ToolCall struct {
	ID, Name string
	Args     map[string]any
}

var errNoInput = errors.New(`an event is "turn", "interrupt", or an object with one of user, audio, set, command, agent, call and extracted`)

// ParseInput reads one event as adk-run takes it. If that fails, the input has Err.
func ParseInput(event *jsondoc.Node) Input {
	switch {
	case event.Kind == jsondoc.String && (event.Text == "turn" || event.Text == "interrupt"):
		return Input{Turn: event.Text == "turn", Interrupt: event.Text == "interrupt"}
	case event.Kind != jsondoc.Object || len(event.Children) != 1:
		return Input{Err: errNoInput}
	}
	var in Input
	var err error
	switch body := event.Children[0]; body.Key {
	case "user":
		in.User, err = speech(body)
	case "agent":
		in.Agent, err = speech(body)
	case "audio":
		in.Audio, err = sound(body)
	case "set":
		in.Set, err = members(body)
	case "extracted":
		in.Extracted, err = members(body)
	case "call":
		in.Call, err = parseCall(body)
	case "command":
		var faults spec.Faults
		in.Command, faults = spec.Decode[spec.Command](body)
		err = faults.Err()
	default:
		err = fmt.Errorf("unknown event '%s': %w", body.Key, errNoInput)
	}
	if err != nil {
		return Input{Err: err}
	}
	return in
}

func speech(node *jsondoc.Node) (string, error) {
	if node.Kind != jsondoc.String || strings.TrimSpace(node.Text) == "" {
		return "", fmt.Errorf("'%s' must be a string that is not blank", node.Key)
	}
	return node.Text, nil
}

func sound(node *jsondoc.Node) ([]byte, error) {
	pcm, err := base64.StdEncoding.DecodeString(node.Text)
	if node.Kind != jsondoc.String || err != nil || len(pcm)%2 != 0 {
		return nil, errors.New("'audio' must be 16-bit PCM in base64")
	}
	return pcm, nil
}

func members(node *jsondoc.Node) (map[string]any, error) {
	object, ok := node.Value().(map[string]any)
	if !ok {
		return nil, fmt.Errorf("'%s' must be an object, and is %s", node.Key, node.Kind)
	}
	return object, nil
}

func parseCall(node *jsondoc.Node) (call *ToolCall, err error) {
	if node.Member("name") == nil {
		return nil, errors.New("'call' must be an object with a name")
	}
	call = &ToolCall{}
	for _, member := range node.Children {
		switch {
		case member.Key == "name":
			call.Name, err = speech(member)
		case member.Key != "id" && member.Key != "args":
			err = fmt.Errorf("'call' takes name, args and id, not '%s'", member.Key)
		case member.Kind == jsondoc.Null:
		case member.Key == "args":
			call.Args, err = members(member)
		case member.Kind == jsondoc.Number:
			call.ID = member.Text
		default:
			call.ID, err = speech(member)
		}
		if err != nil {
			return nil, err
		}
	}
	return call, nil
}

func (in Input) speaksForModel() bool {
	return in.Agent != "" || in.Call != nil || in.Extracted != nil || in.Interrupt || in.Turn
}

// take acts on an input whose turn has come.
func (c *call) take(in Input) error {
	switch {
	case in.Err != nil:
		return in.Err
	case in.speaksForModel() && c.link != nil:
		return fmt.Errorf("only the model '%s' lets an event speak for the model", StreamModel)
	case in.User != "":
		c.typed(in.User)
	case in.Audio != nil:
		return fmt.Errorf("the model '%s' cannot hear audio", StreamModel)
	case in.Set != nil:
		return c.governor.set(in.Set)
	case in.Reword != nil:
		return c.reword(in.Reword)
	case in.Command != nil:
		return c.governor.command(in.Command)
	case in.Agent != "":
		c.open.Agent = joinWords(c.open.Agent, in.Agent)
		c.governor.spoke(c.open)
		c.showSpeech()
	case in.Call != nil:
		c.receiveCalls([]*request{{ToolCall: *in.Call}})
	case in.Extracted != nil:
		return c.governor.extracted(in.Extracted)
	case in.Interrupt:
		c.interrupt()
	case in.Turn:
		c.endGeneration()
		c.closeTurn()
	}
	return nil
}

func (c *call) reword(revision *engine.Program) error {
	c.wording = revision
	if c.tasks == nil {
		return nil
	}
	skills, faults := task.Compile(revision.Agent())
	c.tasks.Reword(skills)
	return faults.Err()
}
