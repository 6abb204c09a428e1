package engine

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/state"
)

// Machine is one running copy of a Program. It is not safe for concurrent use.
//
// Methods that return effects are events. After each, computed values and watchers have settled.
type Machine struct {
	program *Program
	state   state.State
	stack   conversation.Stack

	watched []any    // by watcher: the value that it last saw
	streaks []streak // by pattern
	stalls  []uint32 // by phase: turns with a need unmet
	phase   int
	calls   map[flow.Tool]flow.Cause // commits that are in flight or unsettled

	// turnKeys holds the "turn:" keys in state, and whether each is due to be cleared.
	turnKeys map[string]bool
	turns    uint64
	clock    time.Duration

	withheld []string // keys that the snapshot it came from left out; never modified

	effects []Effect // of the event under way
}

// Clone returns an independent copy.
func (m *Machine) Clone() *Machine {
	clone := *m
	clone.state, clone.stack = m.state.Clone(), m.stack.Clone()
	clone.watched, clone.streaks, clone.stalls = slices.Clone(m.watched), slices.Clone(m.streaks), slices.Clone(m.stalls)
	clone.calls, clone.turnKeys = maps.Clone(m.calls), maps.Clone(m.turnKeys)
	return &clone
}

// Start works out the computed values and enters the initial phase. It completes no step.
func (m *Machine) Start() []Effect {
	if m.phase != noPhase {
		m.settle()
		m.enter(m.phase)
	}
	return m.finish()
}

// Latch completes every step that can complete now, without ending the turn.
func (m *Machine) Latch() []Effect {
	m.stack.Latch(&m.state)
	return m.finish()
}

// Set writes values. Gates see them at once, but no step completes until the next latch or turn.
func (m *Machine) Set(values map[string]any) []Effect {
	for key, value := range values {
		m.supply(key, value)
	}
	return m.finish()
}

// Remove deletes keys from state.
func (m *Machine) Remove(keys ...string) []Effect { return m.Replace(nil, keys) }

// Replace is Remove and Set as one event, so that no watcher sees the state between them.
func (m *Machine) Replace(values map[string]any, removed []string) []Effect {
	for _, key := range removed {
		m.state.PutName(key, state.Cell{})
	}
	return m.Set(values)
}

// Heard lets frames recognize their slots in what the caller said. It does not end the turn.
func (m *Machine) Heard(utterance string) []Effect {
	m.program.plan.Hear(utterance, m.supply)
	return m.finish()
}

// Said checks what the agent said in this turn against the verbatim text that is due.
func (m *Machine) Said(transcript string) []Effect {
	m.stack.Said(transcript, &m.state)
	return m.finish()
}

// Interrupted counts the caller talking over the agent toward repair.
func (m *Machine) Interrupted() []Effect {
	m.stack.Interrupted(&m.state)
	return m.finish()
}

// Turn ends a turn: React, then Advance. A turn in which the caller had no chance
// to speak is not counted, and brings no stage nearer to escalation.
func (m *Machine) Turn(counted bool) []Effect { return append(m.React(), m.Advance(counted)...) }

// React is the first half of a turn: "turn:" keys expire, the phase may change, and patterns are checked.
func (m *Machine) React() []Effect {
	m.expireTurnKeys()
	m.turnPhase()
	m.checkPatterns(true)
	return m.finish()
}

// Advance is the second half of a turn: corrections, digressions, repair and the latch.
func (m *Machine) Advance(counted bool) []Effect {
	m.stack.Turn(counted, &m.state)
	m.turns++
	m.publish()
	return m.finish()
}

// Elapse lets time pass, and checks the patterns that count seconds.
func (m *Machine) Elapse(elapsed time.Duration) []Effect {
	m.Wait(elapsed)
	m.checkPatterns(false)
	return m.finish()
}

// Wait lets time pass and checks nothing, as before a turn.
func (m *Machine) Wait(elapsed time.Duration) {
	const forever = 1<<63 - 1
	m.clock += min(max(elapsed, 0), forever-m.clock)
}

// Lookup reads a key as a guard does: its own value, or else the computed value of that name.
func (m *Machine) Lookup(key string) (value any, found bool) {
	cell := m.lookup(key)
	return cell.Value(), cell.Present()
}

// State returns every key that has a value.
func (m *Machine) State() map[string]any { return m.state.Values() }

// finish ends an event.
func (m *Machine) finish() []Effect {
	m.settle()
	effects := m.effects
	m.effects = nil
	return effects
}

func (m *Machine) write(values map[string]any) {
	for key, value := range values {
		m.put(key, value, true)
	}
}

// supply writes a value that was drawn from the caller's turn, so a "turn:" key outlasts that turn's end.
func (m *Machine) supply(key string, value any) { m.put(key, value, false) }

func (m *Machine) put(key string, value any, expiresNext bool) {
	m.state.PutName(key, state.Holding(value))
	if strings.HasPrefix(key, state.Turn) {
		if m.turnKeys == nil {
			m.turnKeys = map[string]bool{}
		}
		m.turnKeys[key] = expiresNext
	}
}

func (m *Machine) expireTurnKeys() {
	if len(m.turnKeys) == 0 {
		return
	}
	for key, due := range m.turnKeys {
		if m.turnKeys[key] = true; due {
			m.state.PutName(key, state.Cell{})
			delete(m.turnKeys, key)
		}
	}
	m.settle()
}
