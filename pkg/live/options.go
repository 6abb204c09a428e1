package live

import (
	"context"
	"io"
	"time"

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
// Its functions may be called by several calls at once, each with a context that has the values of its Run's.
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
	// ToolTimeout limits one tool call, and one question to the Guard or the Memory. Zero means 30 seconds.
	ToolTimeout time.Duration
	// DenoiseCommand is the program and arguments for runtime.audio.denoise. It reads and writes
	// raw mono 16-bit PCM at 16 kHz. Nil means ffmpeg.
	DenoiseCommand []string

	// Tools take the place of the bindings of declared tools. A skill's tool is named SKILL__TOOL.
	// They run even under Sandbox.
	Tools map[string]ToolFunc
	// Extractor takes the place of Gemini's extraction model.
	Extractor Extractor
	// Guard is asked about each call that the spec admits, and refuses it by returning an error.
	// It cannot admit anything, so whatever is proved of the spec still holds.
	// A panic refuses too, and so does no answer within ToolTimeout.
	Guard func(ctx context.Context, call Invocation) error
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
