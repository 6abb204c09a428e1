package live

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/journal"
	"github.com/adk/adk/pkg/live/internal/gemini"
	"github.com/adk/adk/pkg/task"
)

const resumePrompt = "The call was cut off and is now back. Say so in a few words, do not greet the caller again, and go on from where it stands."

// startOrResume starts the governor, or puts in its place what the session saved.
func (c *call) startOrResume(session *Session) {
	var err error
	if session == nil {
		session, err = c.agent.Session(c.ctx, nil, "")
	}
	if session != nil {
		err = session.claim()
	}
	switch {
	case err != nil:
	case session != nil && session.Resumed():
		c.journal.Mark(journal.ByEngine, journal.Resumed, true)
		if err = c.restore(session.saved); err != nil {
			err = fmt.Errorf("resuming the session '%s': %w", session.id, err)
		}
	default:
		c.governor.start()
	}
	if err != nil {
		c.err = err
	} else if session != nil {
		c.saver = &saver{Session: session}
		if c.agent.program.RedactsAny() {
			c.saver.mask = journal.NewMask(c.agent.program.Redacts)
		}
		c.save() // which shuts out any call that still holds the session
	}
}

func (c *call) restore(saved *snapshot) error {
	if saved.Agent != c.agent.spec.Name {
		return fmt.Errorf("it is a call with the agent '%s'", saved.Agent)
	}
	for i, t := range saved.Transcript {
		c.transcript = append(c.transcript, &turn{Exchange: t.Exchange, Notes: t.Notes, Number: i})
	}
	c.turns = saved.Turns
	// It stays open, so that what the caller said in it is still extracted before any commit.
	c.open = &turn{Exchange: saved.Open.Exchange, Notes: saved.Open.Notes, Number: c.turns}
	c.open.userShown, c.open.agentShown = len(c.open.User), len(c.open.Agent)
	return c.governor.restore(saved)
}

var errOtherKind = errors.New("one of the snapshot and the spec has skills, and the other has not")

func (f *flow) restore(saved *snapshot) error {
	if saved.Engine == nil {
		return errOtherKind
	}
	machine, err := f.program.Restore(saved.Engine)
	if err != nil {
		return err
	}
	f.machine, f.fromMemory = machine, map[string]any{}
	for _, key := range saved.FromMemory {
		f.fromMemory[key], _ = machine.Lookup(key)
	}
	for _, commit := range saved.Commits {
		t := f.agent.tools[commit.Tool]
		if t == nil {
			return fmt.Errorf("it called the tool '%s', which this spec lacks", commit.Tool)
		}
		r := &request{ToolCall: ToolCall{commit.ID, commit.Tool, commit.Args}, anonymous: true, cancelled: true, turn: f.open}
		f.commits[commit.Tool] = &attempt{request: r, tool: t, resultKey: commit.ResultKey, lost: true, stop: func() {}}
	}
	f.apply(journal.ByEngine, nil)
	if saved.Unheard { // the lost words may have taken any yes back
		f.setTurnAside()
		f.withdrawConsent(func(_, _ string) bool { return true })
	}
	f.fillSlots(f.recall())
	return nil
}

func (s *skills) restore(saved *snapshot) error {
	if saved.Tasks == nil {
		return errOtherKind
	}
	tasks, effects, err := s.agent.skills.Restore(saved.Tasks)
	if err != nil {
		return err
	}
	s.tasks, s.record.tasks = tasks, tasks
	s.spoke(s.open)
	if saved.Unheard {
		effects = slices.DeleteFunc(effects, func(effect task.Effect) bool { return effect.Kind == task.Approval })
		effects = append(effects, tasks.SpeechLost()...)
	}
	s.enqueue(func() { s.perform(effects) })
	return nil
}

// unsettled names the commits, or the operations, that wait to be reconciled.
func (c *call) unsettled() []string {
	names := slices.Sorted(maps.Keys(c.commits))
	if c.tasks != nil {
		for _, operation := range c.tasks.Overview().Operations {
			if operation.Status == task.Unknown {
				names = append(names, operation.ID)
			}
		}
	}
	return names
}

// announceSession completes the ready event.
func (c *call) announceSession(ready *Event) {
	if c.saver != nil {
		ready.Session, ready.Resumed, ready.Unsettled = c.saver.id, c.saver.Resumed(), c.unsettled()
	}
}

// greetOrGoOn opens the call, or tells a new session of the provider how far the old one came.
func (c *call) greetOrGoOn() {
	if c.saver == nil || !c.saver.Resumed() || c.turns == 0 && c.open.isEmpty() && len(c.commits) == 0 {
		c.greet()
		return
	}
	var history []gemini.Content
	for _, t := range append(slices.Clip(c.transcript), c.open) {
		history = append(history, t.retell()...)
	}
	if c.link != nil && len(history) > 0 {
		c.link.conn.Turns(false, history...)
	}
	if c.machine != nil && len(c.machine.Done()) > 0 {
		c.tell("These steps are already done: "+strings.Join(c.machine.Done(), ", ")+".", false)
	}
	for _, name := range c.unsettled() {
		c.warn("the outcome of '%s' is not known, so it is refused until it is reconciled", name)
		c.tell(fmt.Sprintf("I do not know whether %s took effect. I must not repeat it, or say that it worked or failed.", name), false)
	}
	if strings.TrimSpace(c.agent.spec.Greeting) != "" {
		c.ask(resumePrompt)
	} else {
		c.steer(false)
	}
	c.told.starting = false
}
