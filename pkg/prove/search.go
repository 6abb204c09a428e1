package prove

import (
	"context"
	"slices"

	"github.com/adk/adk/pkg/internal/state"
)

// A node is one state, with the cheapest way to it.
type node struct {
	via          move
	parent, cost int32
	// world is dropped once the node is expanded.
	world    *world
	expanded bool
	next     []int32
	// idle is what follows if nobody does anything.
	idle int32
	// stamp is one more than the last node that was seen to lead here.
	stamp int32
	// twin is the next node with the same fingerprint. Twins differ in which slots are correctable.
	twin        int32
	correctable string
	standing
}

const noNode = -1

// An observer looks at the states of a search, in s.scratch, and changes nothing.
// It is called again for every value that the keys it reads could have been given.
type observer interface {
	state(active []int)
	// tool is called for a tool that only its gate, if anything, holds back, and when covering for every tool.
	tool(t *tool, active []int, admitted bool)
	// unasked is called for a tool that a resolver is about to call.
	unasked(name string)
}

// A budget is shared by all the searches of one proof.
type budget struct {
	ctx         context.Context
	states, max int
	progress    func(states int)
	runs        int
	// spent says which limit was reached.
	spent error
}

// A search visits every state of a model, cheapest first.
type search struct {
	*model
	*budget
	observer observer
	printer  printer

	nodes []*node
	index map[string]int32
	// satisfied ends the search early.
	satisfied bool
	// queue holds, by cost, the nodes to expand.
	queue [][]int32

	// at is the node being expanded, from its world, and view what matters of that.
	at   int32
	from *world
	view *view
	chooser
	corrector
}

func newSearch(m *model, b *budget) *search {
	s := &search{model: m, budget: b, printer: printer{model: m, identities: map[any]uint64{}}, index: map[string]int32{}}
	s.chooser = chooser{
		scratch: m.newWorld(nil), values: map[string]any{}, decided: make([]bool, len(m.inputs)), readIn: make([]int, len(m.inputs)),
	}
	s.scratch.Cells().OnRead = s.onRead
	return s
}

func (s *search) run(o observer) {
	s.observer = o
	s.begin()
	for cost := 0; cost < len(s.queue) && s.spent == nil && !s.satisfied; cost++ {
		for i := 0; i < len(s.queue[cost]) && s.spent == nil; i++ {
			if id := s.queue[cost][i]; !s.nodes[id].expanded {
				s.expand(id)
			}
		}
		s.queue[cost] = nil
	}
}

// begin adds the first states: one for each way to start a task, and to give values before the call.
func (s *search) begin() {
	s.at, s.view, s.starting = noNode, s.whole, true
	var seed func(rest []*input)
	seed = func(rest []*input) {
		if len(rest) == 0 {
			s.from = s.newWorld(valuesOf(s.writes))
			s.attempt(event{kind: start})
			return
		}
		for _, value := range rest[0].always {
			s.with(write{input: rest[0], value: value}, func() { seed(rest[1:]) })
		}
	}
	seed(s.seeds)
	s.starting = false
}

func valuesOf(writes []write) map[string]any {
	values := make(map[string]any, len(writes))
	for _, w := range writes {
		values[w.name] = w.value
	}
	return values
}

func (s *search) expand(id int32) {
	n := s.nodes[id]
	s.at, s.from, s.view = id, n.world, s.viewOf(n.world.Stack())
	n.standing = s.standingOf(n.world)
	if n.world.Stack().EndedBy == nil {
		s.tryEverything()
	}
	n.world, n.expanded, n.next = nil, s.spent == nil, slices.Clip(n.next)
}

// arrive records that e, after the writes so far, leads to the scratch world.
func (s *search) arrive(e event) {
	s.noteUnread(e)
	if s.isNeedless() {
		return
	}
	via := move{s.writes, e}
	cost := via.cost()
	if s.at != noNode {
		cost += s.nodes[s.at].cost
	}
	id := s.find(func(n *node) bool { return n.cost <= cost || n.correctable == string(s.printer.marks) })
	isNew := id == noNode
	if isNew {
		if id = s.add(); id == noNode {
			return
		}
	}
	if n := s.nodes[id]; isNew || cost < n.cost {
		via.writes = slices.Clone(via.writes)
		n.via, n.parent, n.cost, n.world = via, s.at, cost, s.scratch.clone()
		for len(s.queue) <= int(cost) {
			s.queue = append(s.queue, nil)
		}
		s.queue[cost] = append(s.queue[cost], id)
	}
	if s.at != noNode {
		s.link(id, len(via.writes) == 0 && (e.kind == turn || e.kind == wait && id != s.at))
	}
}

// find returns a suitable node that can do all that the scratch world can, or noNode.
func (s *search) find(suits func(*node) bool) int32 {
	id, known := s.index[string(s.printer.fingerprint(s.scratch))]
	marks := s.printer.correctable(s.scratch)
	for ; known && id != noNode; id = s.nodes[id].twin {
		if n := s.nodes[id]; includes(n.correctable, marks) && suits(n) {
			return id
		}
	}
	return noNode
}

// add makes a node for what find has just looked for, if the budget has room.
func (s *search) add() int32 {
	if s.states >= s.max {
		s.spent = errTooManyStates
		return noNode
	}
	id, fingerprint := int32(len(s.nodes)), string(s.printer.bytes)
	n := &node{idle: id, twin: noNode, correctable: string(s.printer.marks)}
	if twin, known := s.index[fingerprint]; known {
		n.twin = twin
	}
	s.index[fingerprint], s.nodes = id, append(s.nodes, n)
	s.states++
	return id
}

func (s *search) link(id int32, idle bool) {
	from, to := s.nodes[s.at], s.nodes[id]
	if to.stamp != s.at+1 {
		to.stamp, from.next, s.foundNew = s.at+1, append(from.next, id), true
	}
	if idle {
		from.idle = id
	}
}

// noteUnread keeps world.unread true to its word.
func (s *search) noteUnread(e event) {
	w := s.scratch
	for _, in := range s.view.inputs {
		if in.timing == opaque {
			w.unread[in.index] = (e.isTurn() || w.unread[in.index]) && s.readIn[in.index] != s.runs && !w.Cells().Get(in.key).Present()
		}
	}
}

// trail returns the moves that lead to a node.
func (s *search) trail(id int32) []move {
	var moves []move
	for ; id != noNode; id = s.nodes[id].parent {
		moves = append(moves, s.nodes[id].via)
	}
	slices.Reverse(moves)
	return moves
}

// replay returns the world at the end of a trail.
func (s *search) replay(trail []move) *world {
	w := s.opening(trail[0])
	for _, step := range trail {
		w.write(step.writes, map[string]any{})
		s.perform(w, step.event)
	}
	return w
}

// opening is the world before a trail's first move.
func (s *search) opening(first move) *world { return s.newWorld(valuesOf(first.writes[:len(s.seeds)])) }

func (s *search) held(in *input) state.Cell { return s.from.Cells().Get(in.key) }
