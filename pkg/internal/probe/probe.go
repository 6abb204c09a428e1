// Package probe lets proofs and coverage see inside an engine.Machine, without that
// becoming part of the engine's public API.
package probe

import (
	"time"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// Package engine sets these when it is initialised.
var (
	// Program opens an *engine.Program.
	Program func(program any) Compiled
	// Machine opens an *engine.Machine.
	Machine func(machine any) Running
)

// Compiled is the inside of a program.
type Compiled interface {
	Plan() *conversation.Plan
	// Extend compiles one more guard, with no steps resolved. It modifies the program,
	// so that must be the caller's own and have no machines yet.
	Extend(source *spec.Guard) *flow.Guard
}

// Running is the inside of a machine.
type Running interface {
	Cells() *state.State
	Stack() *conversation.Stack
	// Judge is the verdict on a tool. Active must be what Stack().Active returns.
	Judge(tool string, active []int, skipGates bool) flow.Verdict
	// CopyFrom makes this machine a clone of another of the same program, reusing its memory.
	CopyFrom(other Running)

	// PhaseProgress is the current phase, and the turns that each has had a need unmet.
	PhaseProgress() (current int, stalls []uint32)
	// Streak is how long a pattern's guard has held, and whether it has fired for that.
	Streak(pattern int) (checks uint32, lasted time.Duration, fired bool)
	// Expiring reports whether the next turn removes a "turn:" key.
	Expiring(key string) bool
	Turns() uint64
}
