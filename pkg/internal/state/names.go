package state

import (
	"slices"
	"strings"
)

// The prefixes that give a key a meaning.
const (
	// Turn marks a value that expires with its turn.
	Turn = "turn:"
	// Intent marks a flag that says what the caller wants.
	Intent = "intent:"

	// Derived is where computed values are stored. It and all that follow are RuntimeOwned.
	Derived = "derived:"
	// Meta, before a key, holds where its extracted value came from.
	Meta = "state_meta:"
	// Verbatim, before a stage, is true once its text has been said.
	Verbatim = "verbatim:"
	// Correction, before a slot, is true from its correction until the main flow has seen it.
	Correction = "correction:"
	// Repair says that a stage or a phase is overdue.
	Repair = "repair:"
	// Compensated, before a tool's name, is true once its failure has been undone.
	Compensated = "compensated:"
	// Idempotency holds the results that a commit policy replays.
	Idempotency = "idempotency:"
	// Flow, Session and Task describe the call. Only the application writes under Telephony.
	Flow      = "flow:"
	Session   = "session:"
	Task      = "task:"
	Telephony = "telephony:"
	// Decision and Background are reserved. Nothing here writes them, but another program's journal may.
	Decision   = "decision:"
	Background = "bg:"
)

// The keys by which the engine tells a spec how far the call has come. IsPublished lists them.
const (
	StepsDone   = Flow + "done"
	StepsActive = Flow + "active"
	Overlay     = Flow + "overlay"
	Terminated  = Flow + "terminated"
	TurnCount   = Session + "turn_count"
	Phase       = Session + "phase"
	VerbatimDue = Session + "verbatim"
	VoiceTiming = Session + "voice_timing"
)

// The keys that a phase's repair writes.
const (
	PhaseEscalation  = Repair + "escalation"
	PhaseUnfulfilled = Repair + "unfulfilled"
)

// The keys that only a task has.
const (
	// TaskInput holds all that the task was started with.
	TaskInput = Task + "input"
	// LastResult names its latest tool call that succeeded.
	LastResult = Flow + "tool_result"
)

var (
	runtimePrefixes = []string{
		Derived, Meta, Verbatim, Correction, Repair, Compensated, Idempotency, Flow, Session, Task, Telephony, Decision, Background,
	}
	published = []string{StepsDone, StepsActive, Overlay, Terminated, TurnCount, Phase, VerbatimDue, VoiceTiming}
)

// Under reports whether a key has one of these prefixes.
func Under(key string, prefixes ...string) bool {
	return slices.Contains(prefixes, key[:strings.IndexByte(key, ':')+1])
}

// RuntimeOwned reports whether a key has a prefix that the runtime keeps for itself.
// No extractor writes one, since the caller's words decide what an extractor returns.
func RuntimeOwned(key string) bool { return Under(key, runtimePrefixes...) }

// IsPublished reports whether the engine gives a key a value whatever the spec says.
func IsPublished(key string) bool { return slices.Contains(published, key) }
