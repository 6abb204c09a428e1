package gemini

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/adk/adk/pkg/spec"
)

// Function declares a tool.
type Function struct {
	Name, Description string
	// Parameters is a schema that Translate returned.
	Parameters map[string]any
	Background bool
}

// Session is what a connection is opened with.
type Session struct {
	Model       Model
	Agent       *spec.Agent
	Instruction string
	Functions   []Function
	// Handle resumes an earlier session.
	Handle string
}

type object = map[string]any

func (e *Endpoint) setup(s Session) object {
	runtime := cmp.Or(s.Agent.Runtime, &spec.Runtime{})
	generation := object{"responseModalities": []string{"AUDIO"}}
	setup := object{
		"model": e.modelPath(s.Model.Name), "generationConfig": generation, "systemInstruction": textContent("", s.Instruction),
		"sessionResumption": object{}, "contextWindowCompression": object{"slidingWindow": object{}},
	}
	wanted, needed := cmp.Or(runtime.Transcription, &spec.Transcription{Input: true, Output: true}), readsSpeech(s.Agent)
	if wanted.Input || needed {
		setup["inputAudioTranscription"] = object{}
	}
	if wanted.Output || needed || s.Agent.Modality != "audio" {
		setup["outputAudioTranscription"] = object{}
	}
	if s.Handle != "" {
		setup["sessionResumption"] = object{"handle": s.Handle}
	}
	if len(s.Functions) > 0 {
		setup["tools"] = declare(s.Model, s.Functions)
	}
	if runtime.Temperature != nil {
		generation["temperature"] = *runtime.Temperature
	}
	if thinking := thinkingConfig(s.Model, runtime); len(thinking) > 0 {
		generation["thinkingConfig"] = thinking
	}
	if runtime.ProactiveAudio != nil && s.Model.Proactivity {
		setup["proactivity"] = object{"proactiveAudio": *runtime.ProactiveAudio}
	}
	if s.Agent.Modality == "audio" {
		generation["speechConfig"] = object{"voiceConfig": object{"prebuiltVoiceConfig": object{"voiceName": cmp.Or(s.Agent.Voice, "Puck")}}}
	}
	if s.Agent.Modality == "audio" || runtime.Audio != nil || runtime.VAD != nil { // a call that answers in text may still listen
		setup["realtimeInputConfig"] = realtimeConfig(runtime)
	}
	return object{"setup": setup}
}

// readsSpeech reports whether the spec depends on transcripts, and so cannot turn them off.
func readsSpeech(agent *spec.Agent) bool {
	reads := len(agent.Extract) > 0 || len(agent.Skills) > 0 || agent.Memory != nil
	agent.Conversation.EachStage(func(stage *spec.Stage) { reads = reads || stage.Verbatim != "" || stage.Frame != nil })
	return reads
}

func thinkingConfig(model Model, runtime *spec.Runtime) object {
	thinking := object{}
	if model.ThinkingLevel {
		thinking["thinkingLevel"] = "LOW"
	}
	if model.ThinkingBudget && runtime.ThinkingBudget != nil {
		thinking["thinkingBudget"] = *runtime.ThinkingBudget
	}
	if (model.ThinkingBudget || model.ThinkingLevel) && runtime.IncludeThoughts != nil {
		thinking["includeThoughts"] = *runtime.IncludeThoughts
	}
	return thinking
}

func realtimeConfig(runtime *spec.Runtime) object {
	config := object{"activityHandling": "START_OF_ACTIVITY_INTERRUPTS", "turnCoverage": "TURN_INCLUDES_ONLY_ACTIVITY"}
	if runtime.Audio != nil && runtime.Audio.Authority == "client" {
		config["automaticActivityDetection"] = object{"disabled": true}
		return config
	}
	vad := runtime.VAD
	if vad == nil {
		return config
	}
	detection := object{}
	for edge, level := range map[string]string{"start": vad.StartSensitivity, "end": vad.EndSensitivity} {
		if level == "low" || level == "high" {
			detection[edge+"OfSpeechSensitivity"] = strings.ToUpper(edge + "_SENSITIVITY_" + level)
		}
	}
	for name, ms := range map[string]*uint32{"prefixPaddingMs": vad.PrefixPaddingMs, "silenceDurationMs": vad.SilenceDurationMs} {
		if ms != nil {
			detection[name] = *ms
		}
	}
	config["automaticActivityDetection"] = detection
	return config
}

func declare(model Model, functions []Function) []object {
	declarations := make([]object, len(functions))
	for i, function := range functions {
		declaration := object{"name": function.Name, "description": function.Description}
		if function.Parameters != nil {
			declaration["parameters"] = raw(function.Parameters)
		}
		switch {
		case !model.Behavior:
		case function.Background:
			declaration["behavior"] = "NON_BLOCKING"
		default:
			declaration["behavior"] = "BLOCKING"
		}
		declarations[i] = declaration
	}
	return []object{{"functionDeclarations": declarations}}
}

// Dropped explains each of a spec's settings that the model cannot be given.
func Dropped(model Model, agent *spec.Agent) (notes []string) {
	runtime := cmp.Or(agent.Runtime, &spec.Runtime{})
	note := func(applies bool, format string) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, model.Name))
		}
	}
	note(!model.Known, "the model '%s' is not known, so it is taken to accept what "+DefaultModel+" does")
	note(runtime.ThinkingBudget != nil && !model.ThinkingBudget, "runtime.thinking_budget is not sent: %s does not take it here")
	note(runtime.IncludeThoughts != nil && !model.ThinkingBudget && !model.ThinkingLevel, "runtime.include_thoughts is not sent: %s does not take it here")
	note(runtime.ProactiveAudio != nil && !model.Proactivity, "runtime.proactive_audio is not sent: %s does not take it here")
	note(runtime.Steering == "context_update" && !model.ContextUpdate, "runtime.steering acts as hybrid: %s does not take context updates")
	return notes
}
