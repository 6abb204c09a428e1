package state

import (
	"slices"
	"strings"
)

// The prefixes that give a key a meaning in more than one package.
const (
	// Derived is where computed values are stored.
	Derived = "derived:"
	// Turn marks a value that expires with its turn.
	Turn = "turn:"
	// Intent marks a flag that says what the caller wants.
	Intent = "intent:"
	// Meta, before a key, holds where its extracted value came from.
	Meta = "state_meta:"
	// Compensated, before a tool's name, is true once its failure has been undone.
	Compensated = "compensated:"
)

// TaskInput holds all that a task was started with.
const TaskInput = "task:input"

var runtimePrefixes = []string{
	"flow", "session", "verbatim", "correction", "repair", "telephony", "derived", "state_meta",
	"task", "idempotency", "compensated", "decision", "bg",
}

// RuntimeOwned reports whether a key has a prefix that the runtime keeps for itself.
// No extractor writes one, since the caller's words decide what an extractor returns.
func RuntimeOwned(key string) bool {
	prefix, _, prefixed := strings.Cut(key, ":")
	return prefixed && slices.Contains(runtimePrefixes, prefix)
}
