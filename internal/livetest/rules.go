package livetest

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/coder/websocket"
	jsonv2 "github.com/go-json-experiment/json"
	"google.golang.org/genai"
)

// decodeStrictly refuses a field that the SDK's types lack, or spell in another case.
func decodeStrictly(text []byte, into any) error {
	return jsonv2.Unmarshal(text, into, jsonv2.RejectUnknownMembers(true))
}

// rules gathers breaches.
type rules []error

func (r *rules) forbid(breached bool, format string, args ...any) {
	if breached {
		*r = append(*r, fmt.Errorf(format, args...))
	}
}

func (s *Session) judge(kind websocket.MessageType, frame []byte, m *message) error {
	var members map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(frame, &members), decodeStrictly(frame, m)); err != nil {
		return err
	}
	var r rules
	r.forbid(kind != websocket.MessageText, "a client's frames are text")
	r.forbid(len(members) != 1, "a frame holds exactly one message")
	if r.forbid((m.Setup != nil) == (s.Setup != nil), "setup comes first, and once"); r != nil {
		return errors.Join(r...)
	}
	switch {
	case m.Setup != nil:
		s.judgeSetup(&r, m.Setup)
	case m.ContextUpdate != nil:
		r.forbid(!strings.Contains(s.Setup.Model, "gemini-3.8"), "models before 3.8 take no contextUpdate")
		if m.ContextUpdate.Tools != nil {
			judgeTools(&r, s.Setup.Model, m.ContextUpdate.Tools.Tools)
		}
	case m.ClientContent != nil:
		for _, turn := range m.ClientContent.Turns {
			r.forbid(turn.Role != "user" && turn.Role != "model" && (turn.Role != "system" || !s.vertex), "a turn has the role %q", turn.Role)
			r.forbid(textOf(turn) == "", "a turn is empty")
		}
	case m.RealtimeInput != nil:
		s.judgeRealtime(&r, m.RealtimeInput)
	case m.ToolResponse != nil:
		s.judgeResponses(&r, m.ToolResponse.FunctionResponses)
	}
	return errors.Join(r...)
}

var (
	googleModel = regexp.MustCompile(`^models/[\w.-]+$`)
	vertexModel = regexp.MustCompile(`^projects/[\w-]+/locations/[\w-]+/publishers/google/models/[\w.-]+$`)
)

func refusesBehavior(model string) bool { return strings.Contains(model, "gemini-live-2.5") }

func (s *Session) judgeSetup(r *rules, setup *genai.LiveClientSetup) {
	r.forbid(s.vertex && !vertexModel.MatchString(setup.Model) || !s.vertex && !googleModel.MatchString(setup.Model), "the model's path is wrong")
	config := setup.GenerationConfig
	if r.forbid(config == nil || !slices.Equal(config.ResponseModalities, []genai.Modality{genai.ModalityAudio}), "live models only speak"); config == nil {
		return
	}
	if strings.HasSuffix(setup.Model, "extended-thinking") {
		r.forbid(config.ThinkingConfig == nil || config.ThinkingConfig.ThinkingLevel == "", "this model needs a thinkingLevel")
	} else if strings.Contains(setup.Model, "gemini-3.8") {
		r.forbid(config.ThinkingConfig != nil || setup.Proactivity != nil || config.EnableAffectiveDialog != nil, "3.8 takes no thinking, proactivity or affect")
	}
	resumption := setup.SessionResumption
	r.forbid(!s.vertex && (setup.Proactivity != nil || setup.ExplicitVADSignal || resumption != nil && resumption.Transparent), "only Vertex takes this setting")
	judgeTools(r, setup.Model, setup.Tools)
	if resumption == nil {
		return
	}
	s.server.mu.Lock()
	saved, known := s.server.handles[resumption.Handle]
	s.server.mu.Unlock()
	if known {
		select {
		case <-saved.from.closed:
		case <-time.After(time.Second):
			r.forbid(true, "a session is resumed while its last connection is open")
		}
	}
}

func judgeTools(r *rules, model string, tools []*genai.Tool) {
	seen := map[string]bool{}
	for _, tool := range tools {
		for _, function := range tool.FunctionDeclarations {
			r.forbid(seen[function.Name] || function.Name == "" || len(function.Name) > 64, "the tool name %q is repeated, empty or long", function.Name)
			r.forbid(function.Behavior != "" && refusesBehavior(model), "this model takes no behavior")
			if seen[function.Name] = true; function.Parameters != nil {
				r.forbid(!strings.EqualFold(string(function.Parameters.Type), "object") || len(function.Parameters.Properties) == 0, "parameters are an object with properties")
				judgeSchema(r, function.Parameters)
			}
		}
	}
}

func judgeSchema(r *rules, schema *genai.Schema) {
	kind := strings.ToLower(string(schema.Type))
	r.forbid(!slices.Contains([]string{"", "string", "number", "integer", "boolean", "array", "object"}, kind), "a schema has the type %q", kind)
	r.forbid(kind == "array" && schema.Items == nil, "an array has no items")
	r.forbid(kind != "string" && schema.Enum != nil, "only a string has an enum")
	for _, name := range schema.Required {
		r.forbid(schema.Properties[name] == nil, "the required property %q is not defined", name)
	}
	for _, property := range schema.Properties {
		judgeSchema(r, property)
	}
	for _, inner := range append(slices.Clone(schema.AnyOf), schema.Items) {
		if inner != nil {
			judgeSchema(r, inner)
		}
	}
}

func (s *Session) judgeRealtime(r *rules, input *genai.LiveSendRealtimeInputParameters) {
	config := s.Setup.RealtimeInputConfig
	manual := config != nil && config.AutomaticActivityDetection != nil && config.AutomaticActivityDetection.Disabled
	r.forbid(!manual && (input.ActivityStart != nil || input.ActivityEnd != nil), "activity is signalled while the server detects it")
	r.forbid(manual && input.AudioStreamEnd, "audioStreamEnd is for the server's detection")
	r.forbid(input.Audio != nil && (input.Audio.MIMEType != "audio/pcm;rate=16000" || len(input.Audio.Data)%2 != 0), "audio is 16-bit PCM at 16 kHz")
}

func (s *Session) judgeResponses(r *rules, responses []*genai.FunctionResponse) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r.forbid(len(responses) == 0, "a toolResponse is empty")
	for _, response := range responses {
		r.forbid(s.open[response.ID] != response.Name, "%s (%s) was not called, was cancelled or has its answer", response.Name, response.ID)
		r.forbid(len(response.Response) == 0, "a response is an object that is not empty")
		function := s.declared[response.Name]
		waits := function == nil || function.Behavior == genai.BehaviorBlocking || refusesBehavior(s.Setup.Model)
		r.forbid(response.Scheduling != "" && function != nil && waits, "only a non-blocking call is scheduled")
		// A non-blocking call stays open until its scheduled result.
		if waits || response.Scheduling != "" {
			delete(s.open, response.ID)
		}
	}
}

// track notes the calls that a frame from the server opens and cancels.
func (s *Session) track(frame string) {
	var m genai.LiveServerMessage
	if !strings.Contains(frame, `"toolCall`) || json.Unmarshal([]byte(frame), &m) != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if m.ToolCall != nil {
		for _, call := range m.ToolCall.FunctionCalls {
			s.open[call.ID] = call.Name
		}
	}
	if m.ToolCallCancellation != nil {
		for _, id := range m.ToolCallCancellation.IDs {
			delete(s.open, id)
		}
	}
}
