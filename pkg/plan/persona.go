package plan

import (
	"fmt"

	"github.com/adk/adk/pkg/spec"
)

func textQuestion(id, ask, why, path string) Question {
	return Question{
		ID: id, Ask: ask, Why: why, Kind: "text", Blocking: true, Affects: []string{path},
		Options: []Option{supplying("text", "Use my words", path)},
	}
}

func (p *planner) name() {
	if blank(p.agent.Name) {
		p.ask(textQuestion("name", "What is the agent called?",
			"Stored versions and generated projects go by this name.", "/name"))
	}
}

func (p *planner) instruction() {
	if blank(p.agent.Instruction) {
		p.ask(textQuestion("instruction", "Who does the agent speak for, and how should it behave?",
			"This is the system instruction. Without it the model knows only the current stage.", "/instruction"))
	}
}

func (p *planner) speaks() bool { return p.agent.Modality == "audio" }

func (p *planner) voice() {
	if !p.speaks() || p.agent.Has("voice") {
		return
	}
	q := Question{
		ID: "voice", Ask: "Which voice should the agent have?", Why: "Callers hear it throughout the call.",
		Default: "Puck", Affects: []string{"/voice"}, local: true,
	}
	for _, voice := range spec.Voices() {
		q.Options = append(q.Options, setting(voice, "The voice "+voice, "/voice", voice))
	}
	p.ask(q)
}

func (p *planner) greeting() {
	if !p.speaks() || p.agent.Has("greeting") {
		return
	}
	stock := "Greet the caller and ask how you can help."
	if !blank(p.agent.Name) {
		stock = fmt.Sprintf("Greet the caller as %s and ask how you can help.", p.agent.Name)
	}
	p.ask(Question{
		ID: "greeting", Ask: "Should the agent speak first?",
		Why:     "Without a greeting, the caller hears silence until they say something.",
		Default: "speak_first", Affects: []string{"/greeting"}, local: true,
		Options: []Option{
			setting("speak_first", "Greet the caller and offer help", "/greeting", stock),
			supplying("custom", "Open the call as I describe", "/greeting"),
			recorded("wait", "Wait for the caller"),
		},
	})
}
