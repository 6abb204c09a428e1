package live

import (
	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/task"
)

// EventType says what an Event is, and so which of its fields are set.
type EventType string

// The types of event. Later releases may add more.
const (
	// EventReady comes once the model can be spoken to: Model, Instruction and Tools and,
	// for a call with a session, Session, Resumed and Unsettled.
	EventReady EventType = "ready"
	// EventUser, EventAgent and EventThought have Text, and EventAudio has Audio.
	EventUser    EventType = "user"
	EventAgent   EventType = "agent"
	EventThought EventType = "thought"
	EventAudio   EventType = "audio"
	// EventInterrupted says that the caller has cut in: drop the Audio that has not been played.
	EventInterrupted EventType = "interrupted"
	// EventToolResult has ID, Name, Args, OK, and Result or Error.
	EventToolResult EventType = "tool_result"
	// EventToolRefused has ID, Name, Args and Reason. Nothing ran.
	EventToolRefused EventType = "tool_refused"
	// EventFiller says that the tool with this ID and Name has outlasted the stage's filler_after_ms.
	EventFiller EventType = "filler"
	// EventSteer has Text for the model, and Reply if it should then speak.
	EventSteer EventType = "steer"
	// EventStatus has Status or, for a spec with skills, Overview.
	EventStatus EventType = "status"
	// EventApproval asks for a "decide" command: Operation, Task, Name and Args.
	EventApproval EventType = "approval"
	// EventUsage has Usage.
	EventUsage EventType = "usage"
	// EventWarning and EventError have a Message. The call goes on unless EventEnd follows.
	EventWarning EventType = "warning"
	EventError   EventType = "error"
	// EventEnd is the last: Reason, which is "input_ended", "cancelled" or "failed", and Unsettled.
	EventEnd EventType = "end"
)

// Event is something that happened in a call. It marshals as adk-run prints it.
type Event struct {
	Type EventType `json:"type"`

	Text  string `json:"text,omitempty"`
	Reply bool   `json:"reply,omitempty"`
	// Audio is mono 16-bit little-endian PCM at 24 kHz.
	Audio []byte `json:"audio,omitempty"`

	ID        string         `json:"id,omitempty"`
	Operation string         `json:"operation,omitempty"`
	Task      string         `json:"task,omitempty"`
	Name      string         `json:"name,omitempty"`
	Args      map[string]any `json:"args,omitzero"`
	OK        *bool          `json:"ok,omitempty"`
	Result    any            `json:"result,omitempty"`
	Error     string         `json:"error,omitempty"`
	// Unknown marks a commit that may have taken effect, and needs a "reconcile" command.
	Unknown bool   `json:"unknown,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`

	Model       string        `json:"model,omitempty"`
	Instruction string        `json:"instruction,omitempty"`
	Tools       []Declaration `json:"tools,omitzero"`
	// Session is the id by which the call can be resumed, and Resumed means that it just has been.
	Session string `json:"session,omitempty"`
	Resumed bool   `json:"resumed,omitempty"`
	// Unsettled names the tools, or the operations, whose outcome was never learnt.
	Unsettled []string `json:"unsettled,omitempty"`

	*engine.Status
	*task.Overview
	*Usage
}

// Declaration is a tool as a model is told of it.
type Declaration struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Parameters  any    `json:"parameters,omitempty"`
}

// Usage is the provider's count of tokens.
type Usage struct {
	PromptTokens   int64 `json:"prompt_tokens"`
	ResponseTokens int64 `json:"response_tokens"`
	ThoughtTokens  int64 `json:"thought_tokens"`
	TotalTokens    int64 `json:"total_tokens"`
}
