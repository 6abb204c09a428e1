package prove

import (
	"slices"
	"time"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/probe"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/jsondoc"
)

// A world is a machine, with the facts about its past that properties need and the engine forgets.
type world struct {
	machine *engine.Machine
	probe.Running
	// commits and running are indexed by tool.
	commits []commitHistory
	running []bool
	// unread is indexed by input. It marks an opaque slot that no guard has missed since before
	// the last turn: for all that anyone can tell, the caller gave it then and may now correct it.
	unread []bool
}

type commitHistory uint8

const (
	uncommitted commitHistory = iota
	committed
	// recalled means that a correction has since made the engine forget the success.
	recalled
)

func (m *model) newWorld(seed map[string]any) *world {
	machine := m.program.New(seed)
	machine.Start()
	return &world{machine, probe.Machine(machine), make([]commitHistory, len(m.tools)), make([]bool, len(m.tools)), make([]bool, len(m.inputs))}
}

func (w *world) clone() *world {
	machine := w.machine.Clone()
	return &world{machine, probe.Machine(machine), slices.Clone(w.commits), slices.Clone(w.running), slices.Clone(w.unread)}
}

func (w *world) copyFrom(other *world) {
	w.CopyFrom(other.Running)
	copy(w.commits, other.commits)
	copy(w.running, other.running)
	copy(w.unread, other.unread)
}

// A write gives an input a value.
type write struct {
	*input
	value any
	// earlier, if present, is the value that it was given just before the last turn.
	earlier state.Cell
}

// forgotten is the value of a write that removes its key.
type forgotten struct{}

func (w write) removes() bool {
	_, removes := w.value.(forgotten)
	return removes
}

type eventKind uint8

const (
	// nothing is the event of a move that only writes.
	nothing eventKind = iota
	// start is the latch that begins a call.
	start
	// latch is that which follows a write by the application.
	latch
	turn
	uncountedTurn
	interruption
	wait
	// A call is admitted and has its result at once. One in the background is launched, and lands later.
	call
	launch
	landing
)

type event struct {
	kind eventKind
	tool *tool
	// outcome is an index in tool.outcomes, or failure.
	outcome int
	lasts   time.Duration
}

const failure = -1

// A move is some writes and then an event.
type move struct {
	writes []write
	event
}

func (e event) isTurn() bool { return e.kind == turn || e.kind == uncountedTurn }

// waitCost makes any path that a scenario can tell cheaper than one that needs time to pass.
const waitCost = 1000

// cost is the number of scenario steps that a move takes.
func (v move) cost() int32 {
	cost := len(v.writes)
	for _, w := range v.writes {
		if w.earlier.Present() && !jsondoc.Equal(w.earlier.Value(), w.value) {
			cost++
		}
	}
	switch v.kind {
	case nothing:
		return int32(max(2*cost-1, 0)) // dearer than writing one at a time, which a scenario replays exactly
	case start:
		return int32(cost)
	case call:
		cost++
	case wait:
		cost += waitCost
	}
	if (v.kind == call || v.kind == landing) && v.outcome != failure {
		cost += len(v.tool.outcomes[v.outcome])
	}
	return int32(cost + 1)
}

// write applies writes as one batch. values is scratch space.
func (w *world) write(writes []write, values map[string]any) {
	if len(writes) == 0 {
		return
	}
	clear(values)
	var removed []string
	for _, write := range writes {
		if write.removes() {
			removed = append(removed, write.name)
			continue
		}
		values[write.name] = write.value
		if write.earlier.Present() {
			w.Stack().Remembered[write.slot] = write.earlier
		}
	}
	w.machine.Replace(values, removed)
}

// perform hands an event to the engine.
func (m *model) perform(w *world, e event) {
	switch e.kind {
	case start, latch:
		w.machine.Latch()
	case turn, uncountedTurn:
		m.turn(w, e.kind == turn)
	case interruption:
		w.machine.Interrupted()
	case wait:
		w.machine.Elapse(e.lasts)
	case launch:
		w.machine.ToolStarted(e.tool.name)
		w.running[e.tool.index] = true
	case landing:
		w.running[e.tool.index] = false
		fallthrough
	case call:
		if e.outcome == failure {
			w.machine.ToolFailed(e.tool.name)
			return
		}
		w.machine.ToolSucceeded(e.tool.name, e.tool.outcomes[e.outcome])
		w.commits[e.tool.index] = committed
	}
}

// turn also notes which successes a correction erases.
func (m *model) turn(w *world, counted bool) {
	standing := make([]*tool, 0, 8)
	for _, t := range m.tools {
		if t.once && w.Stack().Open[0].Succeeded[t.id] {
			standing = append(standing, t)
		}
	}
	w.machine.React()
	corrected := len(standing) > 0 && m.correctionDue(w)
	w.machine.Advance(counted)
	for _, t := range standing {
		if corrected && !w.Stack().Open[0].Succeeded[t.id] {
			w.commits[t.index] = recalled
		}
	}
}

// correctionDue reports whether a correction has been made that the main flow has not yet seen.
func (m *model) correctionDue(w *world) bool {
	for i, slot := range m.plan.Watched {
		if w.Cells().Get(slot.Flag).IsTrue() || w.Stack().IsCorrected(i, w.Cells()) {
			return true
		}
	}
	return false
}

func driving(w *world) *conversation.Open { return w.Stack().Driving() }
