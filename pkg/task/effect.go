package task

import (
	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/spec"
)

// Effect is something that the runtime asks of whoever drives it.
type Effect struct {
	Kind  EffectKind
	Owner Owner
	// Skill is that of the owning task.
	Skill *spec.Skill

	// Operation and Tool are set for Approval, RunTool and Settled.
	Operation Operation
	Tool      *spec.SkillTool
	// State is the task's state, for a RunTool's binding to read.
	State map[string]any
	// Stale marks a Settled result that came after its task had ended or been revised.
	Stale bool

	// Extractions are those of an Extract.
	Extractions []engine.Extraction
	// Text is that of a Context, Prompt, Error or Remember, or the caller's words for an Ingest.
	Text string
}

// Owner says which revision of which task some work belongs to.
type Owner struct {
	Task     string `json:"task"`
	Revision uint64 `json:"revision"`
	// Operation is the id of an operation, or of a service.
	Operation string `json:"operation"`
}

// EffectKind says what to do with an effect.
type EffectKind string

// The kinds of effect. Later releases may add more.
const (
	// Approval asks the application to decide on a proposed commit.
	Approval EffectKind = "approval"
	// RunTool releases a tool. Run it only if Begin returns true.
	RunTool EffectKind = "run_tool"
	// Settled announces an operation's outcome. An unknown one is settled again when it is reconciled.
	Settled EffectKind = "settled"
	// Abandon says that a released tool or a job is no longer wanted. It is never a commit that has begun.
	Abandon EffectKind = "abandon"

	// Extract is a job: run the extractors, and call Extracted.
	Extract EffectKind = "extract"
	// Project is a job: read the skill's memory slots, and call Recalled.
	Project EffectKind = "project"
	// Ingest is a job: draw facts from the text, then do as for Project.
	Ingest EffectKind = "ingest"
	// Remember is a job: store the text, then do as for Project.
	Remember EffectKind = "remember"

	// Context tells the model the text, if the task is in the foreground, and asks for no reply.
	Context EffectKind = "context"
	// Prompt tells the model the text, if the task is in the foreground, and has it reply.
	Prompt EffectKind = "prompt"
	// Error reports that a service failed. The task goes on.
	Error EffectKind = "error"
)

// How much a task keeps.
const (
	keptContexts  = 32
	keptErrors    = 16
	keptExchanges = 50
)

func (r *Runtime) emit(t *task, effect Effect) {
	effect.Skill = t.skill.Skill
	r.effects = append(r.effects, effect)
}

// announce emits an effect about an operation.
func (r *Runtime) announce(op *operation, effect Effect) {
	effect.Owner, effect.Operation, effect.Tool = op.Owner, op.Operation, op.tool
	r.emit(op.task, effect)
}

// relay passes on what a task's machine asked for.
func (r *Runtime) relay(t *task, service string, effects []engine.Effect) {
	for _, effect := range effects {
		switch effect.Kind {
		case engine.Context:
			t.Contexts = keepLast(keptContexts, t.Contexts, effect.Text)
			r.emit(t, Effect{Kind: Context, Owner: t.owner(service), Text: effect.Text})
		case engine.Prompt:
			r.emit(t, Effect{Kind: Prompt, Owner: t.owner(service), Text: effect.Text})
		case engine.Remember:
			t.askMemory(Remember, effect.Text)
		case engine.Error:
			r.serviceError(t, service, effect.Text)
		default: // the rest come from phases, and a skill has none
		}
	}
}

func (r *Runtime) serviceError(t *task, service, message string) {
	t.Errors = keepLast(keptErrors, t.Errors, message)
	r.emit(t, Effect{Kind: Error, Owner: t.owner(service), Text: message})
}

// flush ends an event.
func (r *Runtime) flush() []Effect {
	effects := r.effects
	r.effects = nil
	return effects
}

func keepLast[T any](most int, list []T, item T) []T {
	return append(list[max(0, len(list)+1-most):], item)
}
