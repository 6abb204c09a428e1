package live

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/spec"
	"github.com/adk/adk/pkg/task"
)

// skills governs a call by a task runtime.
type skills struct {
	*call
	instruction string
	// waiting holds the model's request for each operation that has not settled.
	waiting map[string]*request
	// running stops each tool that is under way, and jobs has each service that is. Both go by id.
	running map[string]func()
	jobs    map[string]*job
	// given holds the results that inputs have supplied for this turn's extractors.
	given map[string]any
	// misread is why an input's results were refused in this turn. An extractor that has none then fails.
	misread error
	// completing is the revision that the model has asked to complete when its turn ends.
	completing task.Owner
	record     taskRecord
}

func newSkills(c *call) *skills {
	c.tasks = c.agent.skills.New()
	return &skills{
		call: c, instruction: c.agent.taskInstruction(), record: taskRecord{c.journal, c.tasks},
		waiting: map[string]*request{}, running: map[string]func(){}, jobs: map[string]*job{}, given: map[string]any{},
	}
}

func (s *skills) start() {}

func (s *skills) set(map[string]any) error {
	return errors.New("a spec with skills has no state of its own to set: start or revise a task with a command")
}

// foreground returns the running task and its revision, or nothing.
func (s *skills) foreground() task.Owner {
	running, _ := s.tasks.Task(s.tasks.Foreground())
	return task.Owner{Task: running.ID, Revision: running.Revision}
}

func (s *skills) skillOf(id string) *spec.Skill {
	described, _ := s.tasks.Task(id)
	return s.agent.skills.Skill(described.Skill.Name)
}

func (s *skills) command(command *spec.Command) error {
	id := command.Task
	if operation, found := s.tasks.Operation(command.Operation); found {
		id = operation.Owner.Task
	}
	t := s.open
	if err := s.vetCommand(command, id); err != nil {
		return err
	}
	final := command.Action == "complete" || command.Action == "decide" && command.Approve
	begun := s.pace.callerSpeaking || s.lastSpoken > t.Number // the latter while the guard was asked
	if final && (t.userOwner.Task == id && t.hasUnheard() || begun && s.tasks.Foreground() == id) {
		return errors.New("the caller's turn has not ended, and may change the task: wait for it")
	}
	receipt, err := s.do(command)
	s.perform(receipt.Effects)
	return err
}

// vetCommand puts what a command would release through the same checks as a model's call.
func (s *skills) vetCommand(command *spec.Command, id string) error {
	skill, name, args := s.skillOf(id), command.Tool, command.Args
	if operation, _ := s.tasks.Operation(command.Operation); command.Action == "decide" && command.Approve {
		name, args = operation.Tool, operation.Args
	}
	if skill == nil || s.agent.tools[toolset.Qualified(skill.Name, name)] == nil {
		return nil // the runtime says what is wrong, or the command runs no tool
	}
	t, call := s.agent.tools[toolset.Qualified(skill.Name, name)], ToolCall{ID: command.Operation, Args: map[string]any{}}
	given, isObject := args.(map[string]any)
	if args != nil && !isObject {
		return errors.New("a tool's arguments must be an object")
	}
	maps.Copy(call.Args, given)
	if call.Name = t.Name; command.IdempotencyKey != nil && t.commits {
		call.Args[t.keyArgument] = *command.IdempotencyKey
	}
	return s.vet(t, call, s.tasks.Machine(id).State)
}

func (s *skills) do(command *spec.Command) (task.Receipt, error) {
	receipt, err := s.tasks.Do(command)
	s.record.command(command, err)
	return receipt, err
}

func (s *skills) extracted(results map[string]any) error {
	skill := s.skillOf(s.tasks.Foreground())
	if skill == nil {
		return errors.New("no task is in the foreground to take an extraction")
	}
	valid, err := s.agent.checkGiven(skill.Extract, results)
	maps.Copy(s.given, valid)
	s.misread = cmp.Or(err, s.misread)
	return err
}

// spoke gives each side's speech to the revision that has the foreground when it begins.
func (s *skills) spoke(t *turn) {
	if t.User != "" && !t.userBegan {
		t.userBegan, t.userOwner = true, s.foreground()
	}
	if t.Agent != "" && t.agentOwner.Task == "" {
		t.agentOwner = s.foreground()
	}
}

// observe drops what belongs to no task, or to one that has ended or been revised.
func (s *skills) observe(owner task.Owner, observation task.Observation) {
	observation.Task, observation.Revision = owner.Task, owner.Revision
	if effects, err := s.tasks.Observe(observation); err == nil {
		s.record.observation(observation)
		s.perform(effects)
	}
}

func (s *skills) interrupted() {
	s.observe(s.foreground(), task.Observation{Trigger: task.Interrupted})
}
func (s *skills) endCalls(*turn) {}

func (s *skills) speechCut() {
	effects := s.tasks.SpeechLost()
	for _, effect := range effects {
		if effect.Kind == task.Settled { // a scenario has no connection to break
			s.record.command(&spec.Command{Action: "decide", Operation: effect.Operation.ID}, nil)
		}
	}
	s.perform(effects)
}

func (s *skills) endGeneration(t *turn) {
	owner, said := cmp.Or(t.agentOwner, s.foreground()), engine.Exchange{Agent: t.Agent}
	if t.userOwner == owner {
		said.User = t.User
	}
	s.observe(owner, task.Observation{Trigger: task.GenerationComplete, Exchange: said})
}

func (s *skills) endTurn(t *turn, counted bool) {
	agentOwner := cmp.Or(t.agentOwner, s.foreground())
	heardEarly := t.userHeard > 0
	turn := task.Observation{Trigger: task.Turn, Exchange: engine.Exchange{Agent: t.Agent}, Uncounted: !counted || heardEarly}
	if user := t.unheard(); t.userOwner == agentOwner {
		turn.User = user
	} else if user != "" {
		s.observe(t.userOwner, task.Observation{Trigger: task.Turn, Exchange: engine.Exchange{User: user}})
		turn.Uncounted = true
	}
	s.observe(agentOwner, turn)
	s.awaitJobs()
	for _, name := range slices.Sorted(maps.Keys(s.given)) {
		s.warn("extraction '%s' was not due in this turn, so its result was dropped", name)
	}
	clear(s.given)
	s.misread = nil
	s.complete()
	s.record.standing()
}

// complete tries the completion that the model asked for, unless the task was switched or revised since.
func (s *skills) complete() {
	wanted := s.completing
	s.completing = task.Owner{}
	if described, _ := s.tasks.Task(wanted.Task); wanted.Task == "" || described.Revision != wanted.Revision || described.Status != task.Running {
		return
	}
	receipt, err := s.do(&spec.Command{Action: "complete", Task: wanted.Task})
	if s.perform(receipt.Effects); err != nil {
		s.tell(wanted.Task+" is not complete: "+err.Error(), false)
	}
}

func (s *skills) elapse(elapsed time.Duration) {
	if skill := s.skillOf(s.tasks.Foreground()); skill == nil || !countsSeconds(skill.Patterns) {
		return
	}
	s.enqueue(func() {
		s.tasks.Wait(elapsed)
		s.record.wait(elapsed)
		owner := s.foreground()
		effects, _ := s.tasks.Observe(task.Observation{Task: owner.Task, Revision: owner.Revision, Trigger: task.Timer})
		s.perform(effects)
	})
}

// busy holds inputs back until services have settled and, under StreamModel, tools too.
func (s *skills) busy() bool {
	return len(s.jobs) > 0 || s.link == nil && len(s.running) > 0
}

func (s *skills) timing() spec.Timing { return spec.Timing{} }
func (s *skills) status() Event       { return Event{Type: EventStatus, Overview: new(s.tasks.Overview())} }

func (s *skills) end() (unsettled []string) {
	s.tasks.End()
	for _, operation := range s.tasks.Overview().Operations {
		if operation.Status == task.Unknown {
			unsettled = append(unsettled, operation.ID)
		}
	}
	return unsettled
}
