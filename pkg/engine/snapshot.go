package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/adk/adk/internal/plainjson"
	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/state"
)

const snapshotFormat = 1

// snapshot names everything, so that it outlives the numbering of any one build.
type snapshot struct {
	Format     int                              `json:"format"`
	State      map[string]any                   `json:"state"`
	Withheld   []string                         `json:"withheld,omitempty"`
	Remembered map[string]any                   `json:"remembered,omitempty"`
	TurnKeys   map[string]bool                  `json:"turn_keys,omitempty"`
	Layers     []savedLayer                     `json:"layers"`
	EndedBy    *string                          `json:"ended_by,omitempty"`
	Counters   map[string]conversation.Counters `json:"counters,omitempty"`
	Unsettled  []string                         `json:"unsettled,omitempty"`
	Phase      string                           `json:"phase,omitempty"`
	Stalls     []uint32                         `json:"stalls,omitempty"`
	Streaks    []streak                         `json:"streaks,omitempty"`
	Turns      uint64                           `json:"turns"`
	Clock      time.Duration                    `json:"clock_ns,omitempty"`
}

type savedLayer struct {
	Digression string   `json:"digression,omitempty"`
	Done       []string `json:"done,omitempty"`
	Succeeded  []string `json:"succeeded,omitempty"`
	Raised     []bool   `json:"raised,omitempty"`
}

// Snapshot saves the machine as JSON, for Program.Restore. A commit in flight is saved as
// unsettled. The values of keys for which withhold is true stay out; it may be nil.
func (m *Machine) Snapshot(withhold func(key string) bool) ([]byte, error) {
	saved := snapshot{
		Format: snapshotFormat, State: m.State(), Remembered: map[string]any{}, TurnKeys: m.turnKeys,
		Counters: map[string]conversation.Counters{}, Unsettled: append(m.held(flow.InFlight), m.Unsettled()...),
		Stalls: m.stalls, Streaks: m.streaks, Turns: m.turns, Clock: m.clock, Withheld: m.stillWithheld(),
	}
	keys := m.state.Keys()
	for _, c := range m.program.computed {
		delete(saved.State, keys.Name(c.key)) // worked out again, and might spell out a withheld value
	}
	for i, cell := range m.stack.Remembered {
		if cell.Present() {
			saved.Remembered[keys.Name(m.program.plan.Watched[i].Key)] = cell.Value()
		}
	}
	for _, values := range []map[string]any{saved.State, saved.Remembered} {
		for key := range values {
			if withhold != nil && withhold(key) {
				delete(values, key)
				saved.Withheld = append(saved.Withheld, key)
			}
		}
	}
	saved.Withheld = slices.Compact(slices.Sorted(slices.Values(saved.Withheld)))
	slices.Sort(saved.Unsettled)
	if phase := m.Phase(); phase != nil {
		saved.Phase = phase.Name
	}
	m.saveStack(&saved)
	return json.Marshal(saved)
}

func (m *Machine) saveStack(saved *snapshot) {
	for _, open := range m.stack.Open {
		layer := savedLayer{Digression: open.Layer.Name(), Done: open.Flow.IDs(open.DoneSteps()), Raised: open.Raised}
		for tool, succeeded := range open.Succeeded {
			if succeeded {
				layer.Succeeded = append(layer.Succeeded, m.program.symbols.ToolNames[tool])
			}
		}
		saved.Layers = append(saved.Layers, layer)
	}
	if m.stack.EndedBy != nil {
		saved.EndedBy = new(m.stack.EndedBy.Name())
	}
	for step, counters := range m.stack.Counters {
		if counters != (conversation.Counters{}) {
			saved.Counters[m.program.plan.Main().Graph.Steps[step].ID] = counters
		}
	}
}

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
