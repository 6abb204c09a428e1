package live

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/spec"
	"github.com/adk/adk/pkg/task"
)

// Input is something that a call is told. Set exactly one field, and do not modify what it holds
// once it is sent. One that is wrong gets an EventError, and the call goes on.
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

func (in Input) speaksForModel() bool {
	return in.Agent != "" || in.Call != nil || in.Extracted != nil || in.Interrupt || in.Turn
}

// normalized gives a Go program's values the types of parsed ones: to a guard, an int would be no number.
func (in Input) normalized() (_ Input, err error) {
	switch {
	case in.Err != nil:
		err = in.Err
	case in.fieldsSet() != 1:
		err = errors.New("an Input must have exactly one field set")
	case in.User+in.Agent != "" && strings.TrimSpace(in.User+in.Agent) == "":
		err = errors.New("speech must not be blank")
	case len(in.Audio)%2 != 0:
		err = errors.New("audio must be whole 16-bit samples")
	case in.Set != nil:
		in.Set, err = asObject(in.Set)
	case in.Extracted != nil:
		in.Extracted, err = asObject(in.Extracted)
	case in.Call != nil:
		in.Call = new(*in.Call)
		in.Call.Args, err = asObject(in.Call.Args)
	case in.Command != nil:
		in.Command, err = normalizedCommand(*in.Command)
	}
	return in, err
}

func (in Input) isSound() bool { return in.Audio != nil && len(in.Audio)%2 == 0 && in.fieldsSet() == 1 }

func (in Input) fieldsSet() (count int) {
	for _, field := range reflect.ValueOf(in).Fields() {
		if !field.IsZero() {
			count++
		}
	}
	return count
}

func normalizedCommand(command spec.Command) (_ *spec.Command, err error) {
	values := []*any{&command.Input, &command.Args}
	if command.Outcome != nil {
		command.Outcome = new(*command.Outcome)
		values = append(values, &command.Outcome.Result)
	}
	for _, value := range values {
		if *value, err = asJSON(*value); err != nil {
			break
		}
	}
	return &command, err
}

// take acts on an input whose turn has come.
func (c *call) take(in Input) error {
	in, err := in.normalized()
	switch {
	case err != nil:
		return err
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
		c.noteSpeech()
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
