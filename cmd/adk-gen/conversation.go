package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/cmd/internal/filter"
	"github.com/adk/adk/pkg/gen"
)

var conversationCommand = &filter.Command{
	Name:        "conversation",
	Summary:     "print a flow spec as a conversation",
	Description: "What a conversation cannot express is named on stderr. Nothing is printed then, unless --lossy is given.",
	Operands:    "[SPEC...]",
	Examples: []string{
		"adk-gen conversation flow.json > agent.json",
		"adk-gen conversation --lossy flow.json | adk-sim",
	},
	Flags: []cli.Flag{filter.Switch("lossy", "print the nearest conversation, even if it behaves differently")},
	Action: func(run *filter.Run) error {
		lossy := run.Bool("lossy")
		return run.EachSpec(run.Operands, func(in *filter.Input, out *filter.Out) error { return convert(in, out, lossy) })
	},
}

func convert(in *filter.Input, out *filter.Out, lossy bool) error {
	if in.Syntax != nil {
		return in.Syntax
	}
	converted, err := gen.Conversation(in.Doc)
	if err != nil {
		return refusal(err)
	}
	for _, loss := range converted.Losses {
		place := in.Source
		if loss.Path != "" {
			place += fmt.Sprintf(": line %d: %s", in.Doc.Locate(loss.Path).Line, loss.Path)
		}
		out.Notef("%s: %s", place, loss.Message)
	}
	if len(converted.Losses) > 0 && !lossy {
		return filter.Problemf("a conversation would behave differently; --lossy prints it all the same")
	}
	text := filter.Raw(converted.Spec.Text)
	if in.Envelope == nil {
		out.Print(text)
		return nil
	}
	var decisions any
	if doc := in.Decisions(); doc != nil {
		decisions = filter.Raw(doc.Text)
	}
	out.Print(filter.Object{{Name: "decisions", Value: decisions}, {Name: "spec", Value: text}})
	return nil
}
