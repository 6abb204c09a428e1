package live

import (
	"context"
	"io"
	"time"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/live/internal/gemini"
)

const (
	// DefaultModel is the live model unless Options or the environment name another.
	DefaultModel = gemini.DefaultModel
	// StreamModel is no provider: the call's inputs speak for the model too.
	StreamModel = "stdin"
)

// ErrNoCredentials is wrapped by Open when a Gemini model is wanted and the environment has no key.
var ErrNoCredentials = gemini.ErrNoCredentials

// Options are the choices that hold for every call of an agent. The zero value is ready to use.
// Its functions may be called by several calls at once.
type Options struct {
	// Model is a Gemini Live model, or StreamModel.
	Model string
	// Getenv reads the provider's settings. Nil means os.Getenv.
	Getenv func(name string) string

	// ToolsDir is where MCP commands start.
	ToolsDir string
	// AllowEnv names the variables that {env.NAME} may read.
	AllowEnv []string
	// AllowCommand, if set, must accept every MCP command that the spec could start.
	AllowCommand func(command string) bool
	// Sandbox mocks every binding that FLOW_STUDIO_ALLOW_HTTP or FLOW_STUDIO_ALLOW_MCP does not list.
	Sandbox bool
	// RefuseMockCommits makes Open fail if a commit would only pretend to run.
	RefuseMockCommits bool
	// ToolTimeout limits one tool call. Zero means 30 seconds.
	ToolTimeout time.Duration
	// DenoiseCommand is the program and arguments for runtime.audio.denoise. It reads and writes
	// raw mono 16-bit PCM at 16 kHz. Nil means ffmpeg.
	DenoiseCommand []string

	// Tools take the place of the bindings of declared tools. A skill's tool is named SKILL__TOOL.
	Tools map[string]ToolFunc
	// Extractor takes the place of Gemini's extraction model.
	Extractor Extractor
	// Guard is asked about each call that the spec admits, and refuses it by returning an error.
	// It cannot admit anything, so whatever is proved of the spec still holds.
	Guard func(call ToolCall, state map[string]any) error
}

// CallOptions are the choices for one call.
type CallOptions struct {
	// OnEvent is given each event, one at a time and in order. The call waits for it.
	OnEvent func(Event)
	// Journal receives the call's record.
	Journal io.Writer
	// Memory holds what is known about this caller: see Agent.Memory. Nil means a store that ends with the call.
	Memory Memory
	// Session keeps the call's snapshot, and resumes it if it has one. Nil means as the spec's runtime says.
	Session *Session
}

// ToolFunc runs a tool. Its result may be anything that encoding/json marshals. If it fails when
// its work may have been done, the error must wrap ErrUnknownOutcome.
type ToolFunc func(ctx context.Context, args, state map[string]any) (result any, err error)

// Extractor fills an extractor's schema from some turns. known holds the fields that already have
// a value. The result may be anything that encoding/json marshals, and is then validated.
type Extractor func(ctx context.Context, extraction engine.Extraction, known map[string]any) (result any, err error)

// Memory keeps facts about one caller. Its methods may be called at the same time.
type Memory interface {
	// Recall answers the tool recall_context.
	Recall(ctx context.Context, args map[string]any) (result any, err error)
	// Manage answers the tool manage_memory. A "remember" effect is that operation.
	Manage(ctx context.Context, args map[string]any) (result any, err error)
	// Ingest draws facts from something that the caller said.
	Ingest(ctx context.Context, utterance string) error
	// Values returns the value of each predicate that has one.
	Values(ctx context.Context, predicates []string) (map[string]string, error)
}
