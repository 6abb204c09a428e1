package sim

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
	"github.com/adk/adk/pkg/task"
)

var taskForm = form{
	kind:      KindTaskScenario,
	firstOnly: true,
	embedded:  func(agent *spec.Agent) []Case { return casesOf(agent.TaskScenarios, taskCase) },
	read:      readAs(taskCase),
	readOne:   func(node *jsondoc.Node) (event, spec.Faults) { return spec.Decode[spec.TaskStep](node) },
	start:     startTasks,
}

func taskCase(scenario *spec.TaskScenario) Case {
	return Case{Kind: KindTaskScenario, Name: scenario.Name, origin: scenario.Origin, events: eventsOf(scenario.Steps)}
}

// taskPlayer stands in for the application, the tools, the extractors and memory.
type taskPlayer struct {
	program *task.Program
	runtime *task.Runtime
	memory  map[string]map[string]any // by skill
	tools   map[string]task.Effect    // deferred, by operation
	jobs    map[string]job            // deferred, by service

	// These are of the step under way.
	outcome
	fixtures fixtures
	services []ServiceEffect
}

func startTasks(s *Suite, _ string) (player, outcome, error) {
	if len(s.report.Agent.Skills) == 0 {
		return nil, outcome{}, errors.New("a task scenario needs a spec with skills")
	}
	program, faults := s.tasks()
	if err := faults.Err(); err != nil {
		return nil, outcome{}, err
	}
	return &taskPlayer{
		program: program, runtime: program.New(),
		memory: map[string]map[string]any{}, tools: map[string]task.Effect{}, jobs: map[string]job{},
	}, outcome{}, nil
}

func (p *taskPlayer) play(e, _ event) outcome {
	step := e.(*spec.TaskStep)
	p.outcome, p.services = outcome{}, nil
	p.loadFixtures(step)
	switch step.Event {
	case "command":
		p.command(step)
	case "finish":
		p.finishTool(step.Operation)
	case "finish_service":
		p.finishJob(step.Operation)
	case "observe":
		p.observe(step)
	case "turn":
		p.observeForeground(task.Turn)
	case "advance_time":
		p.runtime.Wait(time.Duration(min(step.Millis, math.MaxInt64/uint64(time.Millisecond))) * time.Millisecond)
		p.observeForeground(task.Timer)
	case "memory":
		p.setMemory(step.Skill, step.Values)
	case "expect":
		p.expect(step)
	default:
		p.failf("there is no step called '%s'", step.Event)
	}
	p.reportUnusedFixtures()
	return p.outcome
}

func (p *taskPlayer) command(step *spec.TaskStep) {
	receipt, err := p.runtime.Do(step.Command)
	switch want := step.ExpectedError; {
	case want == nil && err != nil:
		p.failf("the command was refused: %s", p.whyRefused(step.Command, err))
	case want != nil && err == nil:
		p.failf("expected an error containing '%s'; the command was accepted", *want)
	case want != nil && !strings.Contains(reason(err), *want):
		p.failf("expected an error containing '%s'; got: %s", *want, p.whyRefused(step.Command, err))
	}
	p.perform(receipt.Effects, hold{tools: step.Defer})
}

// reason leaves out a refusal's advice to the model. That names other tools
// and repeats a posture, so an expected error could match it by accident.
func reason(err error) string {
	if refusal, ok := errors.AsType[*engine.Refusal](err); ok {
		return strings.TrimSuffix(err.Error(), " "+refusal.Advice)
	}
	return err.Error()
}

func (p *taskPlayer) observe(step *spec.TaskStep) {
	o := task.Observation{Task: step.Task, Trigger: task.Trigger(step.Trigger), Exchange: engine.Exchange{User: step.User, Agent: step.Model}, Uncounted: step.Uncounted}
	if o.Trigger == "" {
		o.Trigger = task.Turn
	}
	if step.Revision != nil {
		o.Revision = *step.Revision
	} else if current, found := p.runtime.Task(step.Task); found {
		o.Revision = current.Revision
	}
	effects, err := p.runtime.Observe(o)
	if err != nil {
		p.failf("the observation was refused: %v", err)
	}
	p.perform(effects, hold{jobs: step.Defer})
}

func (p *taskPlayer) observeForeground(trigger task.Trigger) {
	if id := p.runtime.Foreground(); id != "" {
		p.observe(&spec.TaskStep{Task: id, Trigger: string(trigger)})
	}
}

func (p *taskPlayer) setMemory(name string, values map[string]any) {
	skill := p.program.Skill(name)
	if skill == nil || skill.Memory == nil {
		p.failf("there is no skill '%s' with memory", name)
		return
	}
	strays := maps.Clone(values)
	for _, slot := range skill.Memory.Slots {
		delete(strays, slot.To)
	}
	for _, key := range slices.Sorted(maps.Keys(strays)) {
		p.failf("no memory slot of the skill '%s' fills '%s'", name, key)
	}
	if len(strays) == 0 {
		p.memory[name] = values
	}
}

func (p *taskPlayer) label(e event) string {
	switch step := e.(*spec.TaskStep); step.Event {
	case "command":
		return step.Command.Action
	case "finish", "finish_service":
		return step.Event + ": " + step.Operation
	case "observe":
		return "observe: " + step.Task
	case "advance_time":
		return fmt.Sprintf("advance_time: %d", step.Millis)
	case "memory":
		return "memory fixture: " + step.Skill
	default:
		return step.Event
	}
}

// TaskStatus is where a task scenario stands.
type TaskStatus struct {
	task.Overview
	// DeferredServices are the jobs that wait for a finish_service step.
	DeferredServices []task.Owner `json:"deferred_services,omitempty"`
	// ServiceEffects are what the step's services would have said in a live call.
	ServiceEffects []ServiceEffect `json:"service_effects,omitempty"`
}

// ServiceEffect is a text from one of a task's services.
type ServiceEffect struct {
	Owner task.Owner `json:"owner"`
	// Effect has one member: "Context", "Prompt" or "Error".
	Effect map[string]string `json:"effect"`
}

func (p *taskPlayer) describe(snapshot *Snapshot) {
	if snapshot.Index == 0 {
		snapshot.Event = "initial" // "start" is a command here
	}
	snapshot.TaskStatus = &TaskStatus{Overview: p.runtime.Overview(), ServiceEffects: p.services}
	if machine := p.runtime.Machine(p.runtime.Foreground()); machine != nil {
		snapshot.Guards = new(machine.Guards())
	}
	for _, id := range slices.Sorted(maps.Keys(p.jobs)) {
		snapshot.DeferredServices = append(snapshot.DeferredServices, p.jobs[id].Owner)
	}
}
