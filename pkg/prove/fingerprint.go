package prove

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/jsondoc"
)

// A printer packs what matters of a world into a few bytes.
type printer struct {
	*model
	bytes, marks []byte
	// identities numbers the values met so far.
	identities map[any]uint64
}

// composite is the text of an array or an object, which cannot itself be a map's key.
type composite string

// fingerprint is valid until the next call.
func (p *printer) fingerprint(w *world) []byte {
	p.bytes = p.bytes[:0]
	stack := w.Stack()
	if stack.EndedBy != nil {
		p.number(0)
		p.number(uint64(p.layers[stack.EndedBy]))
		return p.bytes
	}
	v := p.viewOf(stack)
	p.markings(stack, v)
	for i := range v.cells {
		c := &v.cells[i]
		p.number(p.class(c, w.Cells().Get(c.key)))
		if c.expires {
			p.bits(w.Expiring(p.keys.Name(c.key)))
		}
	}
	p.reactions(w, v)
	p.history(w, v)
	if v.main {
		p.counters(stack, v)
		p.corrections(w, v)
	}
	return p.bytes
}

// correctable marks the opaque slots that the caller could correct at the next turn. It is no part of the
// fingerprint: a state can do all that the same one with fewer marks can, and after a turn they are one.
func (p *printer) correctable(w *world) []byte {
	p.marks = p.marks[:0]
	stack := w.Stack()
	if v := p.viewOf(stack); v.main && stack.EndedBy == nil {
		for _, in := range v.inputs {
			if in.timing == opaque && (stack.Remembered[in.slot].Present() || w.unread[in.index]) {
				p.marks = append(p.marks, make([]byte, max(in.slot/8+1-len(p.marks), 0))...)
				p.marks[in.slot/8] |= 1 << (in.slot % 8)
			}
		}
	}
	return p.marks
}

// includes reports whether every mark of few is in many.
func includes(many string, few []byte) bool {
	for i, marks := range few {
		if i >= len(many) || marks&^many[i] != 0 {
			return false
		}
	}
	return true
}

func (p *printer) number(n uint64) { p.bytes = binary.AppendUvarint(p.bytes, n) }

func (p *printer) bits(bits ...bool) {
	for i, bit := range bits {
		if i%8 == 0 {
			p.bytes = append(p.bytes, 0)
		}
		if bit {
			p.bytes[len(p.bytes)-1] |= 1 << (i % 8)
		}
	}
}

func (p *printer) markings(stack *conversation.Stack, v *view) {
	p.number(uint64(len(stack.Open)))
	for _, open := range stack.Open[1:] {
		p.number(uint64(p.layers[open.Layer]))
	}
	for i := range stack.Open {
		if open := &stack.Open[i]; i > 0 || v.main {
			p.bits(open.Done...)
			p.bits(open.Raised...)
			for _, id := range v.successes {
				p.bits(open.Succeeded[id])
			}
		}
	}
}

func (p *printer) class(c *cell, held state.Cell) uint64 {
	switch {
	case c.exact:
		return p.identity(held)
	case !held.Present():
		return 0
	}
	if i := c.find(held.Value()); i >= 0 {
		return uint64(i) + 2
	}
	if c.presence {
		return 1
	}
	return 0
}

func (p *printer) identity(held state.Cell) uint64 {
	if !held.Present() {
		return 0
	}
	value := held.Value()
	if kind := jsondoc.KindOf(value); kind == jsondoc.Array || kind == jsondoc.Object {
		value = composite(jsondoc.Compact(value))
	}
	if p.identities[value] == 0 {
		p.identities[value] = uint64(len(p.identities)) + 1
	}
	return p.identities[value]
}

func (p *printer) reactions(w *world, v *view) {
	phase, stalls := w.PhaseProgress()
	p.number(uint64(phase + 1))
	p.number(min(w.Turns(), v.turns))
	for i := 0; v.stalls && i < len(stalls); i++ {
		p.number(uint64(stalls[i]))
	}
	for _, pattern := range v.patterns {
		checks, lasted, fired := w.Streak(pattern)
		p.number(uint64(checks))
		p.number(uint64(lasted / time.Second))
		p.bits(fired)
	}
}

func (p *printer) history(w *world, v *view) {
	for _, t := range p.tools {
		if t.once && (v.main || !p.plan.Main().Commits(t.id)) {
			p.number(uint64(w.commits[t.index]))
		}
		if t.background {
			p.bits(w.running[t.index])
		}
	}
}

// counters leaves out those of a step that is done, which are cleared before their next use.
func (p *printer) counters(stack *conversation.Stack, v *view) {
	for i := 0; stack.Counters != nil && i < len(v.counted); i++ {
		var c conversation.Counters
		if step := v.counted[i]; step.reprompts || !stack.Open[0].Done[step.step] {
			c = stack.Counters[step.step]
		}
		p.bits(c.Counting, c.Turns > 0, c.Interruptions > 0, c.Failures > 0)
		for _, count := range [...]uint32{c.Turns, c.Interruptions, c.Failures} {
			if count > 0 {
				p.number(uint64(count))
			}
		}
	}
}

func (p *printer) corrections(w *world, v *view) {
	stack := w.Stack()
	for _, slot := range v.changing {
		p.number(p.identity(stack.Remembered[slot]))
	}
	// Corrections made in a digression wait for main, where all that counts is which steps they reopen.
	var corrected []int
	for _, slot := range p.plan.Watched {
		flagged := w.Cells().Get(slot.Flag).IsTrue()
		if flagged {
			corrected = append(corrected, slot.Stages...)
		}
		if p.unreduced {
			p.bits(flagged)
		}
	}
	p.bits(corrected != nil)
	main := &stack.Open[0]
	reopened := main.Flow.Downstream(corrected)
	slices.Sort(reopened)
	for _, step := range reopened {
		if main.Done[step] {
			p.number(uint64(step))
		}
	}
}
