package live

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/journal"
	"github.com/adk/adk/pkg/spec"
)

// flow governs a call by one machine.
type flow struct {
	*call
	program *engine.Program
	// extractions holds the latest run of each extractor, so that no window is read twice.
	extractions  map[*spec.Extractor]*extraction
	resolved     map[string]resolved
	nudge        string
	phaseChanged bool
	timed        bool // a pattern counts seconds
	// memoryQueue holds the change that is being made and those that wait, so that they keep their order.
	memoryQueue []memoryChange
}

func newFlow(c *call) *flow {
	c.machine = c.agent.program.New(nil)
	return &flow{
		call: c, program: c.agent.program, extractions: map[*spec.Extractor]*extraction{}, resolved: map[string]resolved{},
		timed: countsSeconds(c.agent.spec.Patterns),
	}
}

func countsSeconds(patterns []spec.Pattern) bool {
	return slices.ContainsFunc(patterns, func(p spec.Pattern) bool { return p.SustainedSecs != nil })
}

// apply follows each event of the machine: it records what changed, and performs the effects.
func (f *flow) apply(origin string, effects []engine.Effect) {
	if f.journal != nil {
		f.journal.State(origin, f.machine.State())
	}
	f.told.stale = true
	if f.program.RedactsAny() {
		f.noteSecrets(f.machine.State())
	}
	for _, effect := range effects {
		switch effect.Kind {
		case engine.Context, engine.Prompt, engine.Speak:
			f.tell(effect.Text, effect.Kind != engine.Context)
		case engine.Nudge:
			f.nudge = effect.Text
		case engine.Phase:
			f.phaseChanged = true
		case engine.Remember:
			f.consultMemory(remembering(effect.Text))
		case engine.Error:
			f.emit(Event{Type: EventError, Message: effect.Text})
		}
	}
}

func (f *flow) start() {
	f.apply(journal.ByEngine, f.machine.Start())
	f.phaseChanged = false
	f.fillSlots(f.recall())
	f.latch()
}

// latch completes what can complete between turns.
func (f *flow) latch() {
	before := f.machine.Done()
	effects := f.machine.Latch()
	if !slices.Equal(before, f.machine.Done()) {
		f.journal.Mark(journal.ByEngine, journal.Latch, asValues(f.machine.Active()))
	}
	f.apply(journal.ByEngine, effects)
}

func asValues(names []string) []any {
	values := make([]any, len(names))
	for i, name := range names {
		values[i] = name
	}
	return values
}

func (f *flow) set(values map[string]any) error {
	f.journal.Write("set", values)
	f.apply(journal.ByEngine, f.machine.Set(values))
	f.latch()
	return nil
}

func (f *flow) extracted(results map[string]any) error {
	valid, err := f.agent.checkGiven(f.agent.spec.Extract, results)
	if err != nil {
		f.missSpeech()
		return err
	}
	f.hear(f.open)
	f.apply("extraction", f.machine.Extracted(valid))
	return nil
}

// spoke lets frames read typed text at once. Speech is read when it is whole.
func (f *flow) spoke(t *turn) {
	if f.link == nil {
		f.hear(t)
	}
}

func (f *flow) hear(t *turn) {
	if text := t.unheard(); text != "" {
		f.apply("frame", f.machine.Heard(text))
	}
}

func (f *flow) interrupted() {
	f.journal.Mark("caller", journal.Interrupted, true)
	f.apply(journal.ByEngine, f.machine.Interrupted())
}

func (f *flow) endCalls(t *turn) { f.extract("after_tool_call", t) }

// endGeneration also starts the turn's own extraction, which then runs while the reply is played.
func (f *flow) endGeneration(t *turn) {
	f.startExtractions("every_turn", t)
	f.extract("on_generation_complete", t)
}

func (f *flow) endTurn(t *turn, counted bool) {
	if !t.interrupted { // a transcript runs ahead of the sound, so it cannot show what was heard
		f.apply("verbatim", f.machine.Said(t.Agent))
	}
	f.hear(t)
	f.extract("every_turn", t)
	tried := map[*spec.Resolve]bool{}
	f.resolve(tried)
	f.nudge = ""
	f.apply(journal.ByEngine, f.machine.React())
	if f.phaseChanged {
		f.phaseChanged = false
		f.extract("on_phase_change", t)
	}
	effects, origin := f.machine.Advance(counted), "turn"
	if !counted {
		origin = journal.Uncounted
	}
	f.journal.Mark(origin, journal.Turn, asValues(f.machine.Active()))
	f.apply(journal.ByEngine, effects)
	for f.resolve(tried) { // for the stages that have just opened
		f.latch()
	}
	if strings.TrimSpace(t.User) != "" {
		f.consultMemory(ingesting(t.User))
	}
}

func (f *flow) elapse(elapsed time.Duration) {
	if f.timed {
		f.enqueue(func() { f.apply("timer", f.machine.Elapse(elapsed)) })
	}
}

func (f *flow) busy() bool          { return f.link == nil && len(f.memoryQueue) > 0 }
func (f *flow) timing() spec.Timing { return f.machine.Timing() }
func (f *flow) status() Event       { return Event{Type: EventStatus, Status: new(f.machine.Status())} }
func (f *flow) end() []string       { return slices.Sorted(maps.Keys(f.commits)) }

func (f *flow) guidance() guidance {
	mode, phase, steering := f.agent.runtime.Steering, f.machine.Phase(), f.machine.SteeringAs(f.wording)
	g := guidance{instruction: f.agent.instruction(), tools: f.agent.sorted, inPlace: mode == "context_update" && f.agent.model.ContextUpdate}
	switch {
	case g.inPlace:
		g.tools = slices.DeleteFunc(slices.Clone(g.tools), func(t *tool) bool { return !f.machine.Offers(t.Name) && !f.isPending(t) })
	case phase != nil && len(phase.Tools) > 0:
		g.lines = append(g.lines, "The tools that I can use now are: "+strings.Join(phase.Tools, ", ")+".")
	case slices.ContainsFunc(f.agent.spec.Phases, func(p spec.Phase) bool { return len(p.Tools) > 0 }):
		g.lines = append(g.lines, "This phase does not limit my tools.")
	}
	if f.nudge != "" {
		g.lines = append(g.lines, f.nudge)
	}
	g.lines = slices.Concat(g.lines, steering.Postures, steering.Grounds)
	if len(steering.Missing) > 0 {
		g.lines = append(g.lines, fmt.Sprintf("Before finishing, these still need to happen: %s.", strings.Join(steering.Missing, ", ")))
	}
	switch {
	case phase == nil || strings.TrimSpace(phase.Instruction) == "":
	case mode == "context_injection":
		g.lines = append(g.lines, phase.Instruction)
	default:
		g.instruction += "\n\n" + phase.Instruction
	}
	return g
}

// isPending reports whether a tool has a call open, and so must stay declared.
func (c *call) isPending(t *tool) bool {
	for _, r := range c.requests.pending {
		if r.Name == t.Name {
			return true
		}
	}
	return false
}
