package gemini

import (
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/adk/adk/pkg/jsondoc"
)

// lenient passes on text that is not quite UTF-8, as a tool or a transcript may give it.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// Content is one turn of a conversation.
type Content struct {
	Role  string `json:"role,omitempty"`
	Parts []Part `json:"parts"`
}

// Part is text or sound.
type Part struct {
	Text       string `json:"text,omitempty"`
	Thought    bool   `json:"thought,omitzero"`
	InlineData *Blob  `json:"inlineData,omitempty"`
}

// Blob is bytes with their type.
type Blob struct {
	MIMEType string `json:"mimeType"`
	Data     []byte `json:"data"`
}

// Sound returns the part's PCM, if it has any.
func (p Part) Sound() []byte {
	if p.InlineData == nil || !strings.HasPrefix(p.InlineData.MIMEType, "audio/") {
		return nil
	}
	return p.InlineData.Data
}

// UserTurn is text in the caller's role.
func UserTurn(text string) Content { return textContent("user", text) }

// ModelTurn is text in the model's role.
func ModelTurn(text string) Content { return textContent("model", text) }

func textContent(role, text string) Content { return Content{role, []Part{{Text: text}}} }

// raw keeps the spelling of a free-form value's numbers.
func raw(value any) jsontext.Value { return jsontext.Value(jsondoc.Compact(value)) }

// Message is what the server sends. One may carry several of these.
type Message struct {
	SetupComplete *struct{}      `json:"setupComplete"`
	Content       *ServerContent `json:"serverContent"`
	ToolCall      struct {
		Calls []FunctionCall `json:"functionCalls"`
	} `json:"toolCall"`
	Cancellation struct {
		IDs []string `json:"ids"`
	} `json:"toolCallCancellation"`
	Activity   *Activity `json:"voiceActivity"`
	Usage      *Usage    `json:"usageMetadata"`
	GoAway     *GoAway   `json:"goAway"`
	Resumption struct {
		Handle    string `json:"newHandle"`
		Resumable bool   `json:"resumable"`
	} `json:"sessionResumptionUpdate"`
}

// ServerContent is a piece of the model's turn.
type ServerContent struct {
	ModelTurn          Content `json:"modelTurn"`
	Input              Part    `json:"inputTranscription"`
	Output             Part    `json:"outputTranscription"`
	GenerationComplete bool    `json:"generationComplete"`
	Interrupted        bool    `json:"interrupted"`
	TurnComplete       bool    `json:"turnComplete"`
	InteractionStatus  string  `json:"interactionStatus"`
}

// FunctionCall asks for a tool.
type FunctionCall struct {
	ID   string         `json:"id"`
	Name string         `json:"name"`
	Args jsontext.Value `json:"args"`
}

// Activity is an edge of the caller's speech. The platforms name its field differently.
type Activity struct {
	Type       string `json:"type"`
	VertexType string `json:"voiceActivityType"`
}

// Started tells the beginning of speech from its end.
func (a *Activity) Started() bool {
	return a.Type == "ACTIVITY_START" || a.VertexType == "ACTIVITY_START"
}

// Usage counts tokens.
type Usage struct {
	Prompt     Count `json:"promptTokenCount"`
	Response   Count `json:"responseTokenCount"`
	Candidates Count `json:"candidatesTokenCount"` // Vertex's name for Response
	Thoughts   Count `json:"thoughtsTokenCount"`
	Total      Count `json:"totalTokenCount"`
}

// Count is an integer that may arrive in quotes.
type Count int64

// UnmarshalJSON takes either spelling.
func (c *Count) UnmarshalJSON(text []byte) error {
	return json.Unmarshal([]byte(strings.Trim(string(text), `"`)), (*int64)(c))
}

// GoAway warns that the connection will close.
type GoAway struct {
	TimeLeft string `json:"timeLeft"`
}

// Left is the time until it does, or zero if the server did not say.
func (g *GoAway) Left() time.Duration {
	left, _ := time.ParseDuration(g.TimeLeft)
	return left
}

func decode(frame []byte) (*Message, error) {
	message := new(Message)
	if err := json.Unmarshal(frame, message, lenient); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadFrame, err)
	}
	return message, nil
}

// Response answers a FunctionCall.
type Response struct {
	ID, Name string
	Value    any
	// Scheduling is as in a spec. Only the result of a background call has one.
	Scheduling string
}

type functionResponse struct {
	ID         string         `json:"id,omitempty"`
	Name       string         `json:"name"`
	Response   jsontext.Value `json:"response"`
	Scheduling string         `json:"scheduling,omitempty"`
}

func (r Response) onWire(model Model) functionResponse {
	value := r.Value
	// A response must be an object, and an empty one makes the model call again.
	if members, _ := value.(map[string]any); len(members) == 0 {
		value = object{"output": value}
	}
	response := functionResponse{ID: r.ID, Name: r.Name, Response: raw(value)}
	if model.Behavior {
		response.Scheduling = strings.ToUpper(r.Scheduling)
	}
	return response
}
