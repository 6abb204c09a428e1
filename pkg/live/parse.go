package live

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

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
