package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/adk/adk/internal/plainjson"
	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/state"
)

var errOtherSpec = errors.New("the snapshot was made with another spec")

// Restore returns the machine that a snapshot saved. Do not Start it again.
//
// A step that gathered a withheld value reopens, with those after it, as after a correction,
// except that a commit which has succeeded stays spent. A tool whose gate depends on a
// withheld value is refused until that value is back.
func (p *Program) Restore(text []byte) (*Machine, error) {
	var saved snapshot
	if err := plainjson.Unmarshal(text, &saved); err != nil {
		return nil, fmt.Errorf("reading a snapshot: %w", err)
	}
	if saved.Format != snapshotFormat {
		return nil, fmt.Errorf("the snapshot has format %d, and this release reads format %d", saved.Format, snapshotFormat)
	}
	m := p.blank()
	if err := errors.Join(m.restoreStack(&saved), m.restoreReactions(&saved)); err != nil {
		return nil, err
	}
	m.write(saved.State)
	m.turnKeys, m.turns, m.clock = maps.Clone(saved.TurnKeys), saved.Turns, saved.Clock
	for _, tool := range saved.Unsettled {
		if m.ToolLost(tool); !p.Commits(tool) {
			return nil, fmt.Errorf("%w: '%s' is no commit here", errOtherSpec, tool)
		}
	}
	m.doWithout(saved.Withheld)
	m.recompute()
	m.rememberWatched()
	return m, nil
}

func (m *Machine) restoreReactions(saved *snapshot) error {
	m.phase = slices.IndexFunc(m.program.phases, func(p phase) bool { return p.Name == saved.Phase })
	if len(saved.Stalls) != len(m.stalls) || len(saved.Streaks) != len(m.streaks) || m.phase == noPhase && len(m.stalls) > 0 {
		return fmt.Errorf("%w: its phases or patterns differ", errOtherSpec)
	}
	copy(m.stalls, saved.Stalls)
	copy(m.streaks, saved.Streaks)
	return nil
}

func (m *Machine) restoreStack(saved *snapshot) (err error) {
	plan := m.program.plan
	if len(saved.Layers) == 0 {
		return errors.New("the snapshot has no main flow")
	}
	for i, layer := range saved.Layers {
		if i > 0 {
			digression, err := m.program.digression(layer.Digression)
			if err != nil {
				return err
			}
			m.stack.Push(digression)
		}
		if err := m.restoreMarking(&m.stack.Driving().Marking, layer); err != nil {
			return err
		}
	}
	for id, counters := range saved.Counters {
		step := plan.Main().Graph.Find(id)
		if step == flow.NoStep || m.stack.Counters == nil {
			return fmt.Errorf("%w: it counts turns for '%s'", errOtherSpec, id)
		}
		m.stack.Counters[step] = counters
	}
	for i, slot := range plan.Watched {
		if value, known := saved.Remembered[m.state.Keys().Name(slot.Key)]; known {
			m.stack.Remembered[i] = state.Holding(value)
		}
	}
	if saved.EndedBy != nil {
		m.stack.EndedBy, err = m.program.digression(*saved.EndedBy)
	}
	return err
}

func (p *Program) digression(name string) (*conversation.Compiled, error) {
	for _, layer := range p.plan.Layers[1:] {
		if layer.Name() == name {
			return layer, nil
		}
	}
	return nil, fmt.Errorf("%w: it has the digression '%s'", errOtherSpec, name)
}

func (m *Machine) restoreMarking(marking *flow.Marking, layer savedLayer) error {
	if len(layer.Raised) != len(marking.Raised) {
		return fmt.Errorf("%w: its resets differ", errOtherSpec)
	}
	copy(marking.Raised, layer.Raised)
	for _, id := range layer.Done {
		step := marking.Flow.Find(id)
		if step == flow.NoStep {
			return fmt.Errorf("%w: it has the step '%s'", errOtherSpec, id)
		}
		marking.Done[step] = true
	}
	for _, name := range layer.Succeeded {
		tool := m.program.symbols.Tool(name)
		if tool == flow.NoTool {
			return fmt.Errorf("%w: it has the tool '%s'", errOtherSpec, name)
		}
		marking.Succeeded[tool] = true
	}
	return nil
}
