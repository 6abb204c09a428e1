package live

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/journal"
	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
	"github.com/adk/adk/pkg/task"
)

// invoke is the gate of a call with skills: the model reaches the runtime only through it.
func (s *skills) invoke(r *request, t *tool) {
	if s.awaitJobs(); s.isOver(r) {
		return
	}
	var err error
	if t.source == nil {
		err = s.control(r, t)
	} else {
		err = s.operate(r, t)
	}
	if err != nil && !s.isOver(r) {
		s.refuse(r, journal.ByRuntime, err)
	}
}

func (s *skills) operate(r *request, t *tool) error {
	id := s.tasks.Foreground()
	skill := s.skillOf(id)
	if skill == nil || skill.Name != t.skill {
		return fmt.Errorf("'%s' did not run, because no task of the skill '%s' is in the foreground", t.Name, t.skill)
	}
	refusal := s.tasks.Machine(id).Refusal(t.source.Name)
	if len(skill.Extract) > 0 && r.turn.userOwner == s.foreground() && (t.commits || refusal != nil) {
		// What the caller has just said may open the gate, and read later it would revoke the proposal.
		if user := r.turn.unheard(); user != "" {
			s.observe(r.turn.userOwner, task.Observation{Trigger: task.Turn, Exchange: engine.Exchange{User: user}})
			s.awaitJobs()
		}
	}
	if err := s.vet(t, r.ToolCall, s.tasks.Machine(id).State); err != nil || s.isOver(r) {
		return err
	}
	receipt, err := s.do(&spec.Command{Action: "invoke", Task: id, Tool: t.source.Name, Args: r.Args})
	if err != nil {
		return err
	}
	s.waiting[receipt.Operation] = r
	if s.perform(receipt.Effects); s.waiting[receipt.Operation] != nil {
		operation, _ := s.tasks.Operation(receipt.Operation)
		s.acknowledge(r, map[string]any{"operation": operation.ID, "status": string(operation.Status), "task": id})
	}
	return nil
}

func (s *skills) control(r *request, t *tool) error {
	command, err := s.commandOf(r, t)
	if err != nil {
		return err
	}
	if err := s.awaitGuard(r.ToolCall, func() map[string]any { return map[string]any{} }); err != nil || s.isOver(r) {
		return err
	}
	status := "done"
	if now := s.foreground(); command.Action == "complete" && command.Task == now.Task {
		s.completing, status = now, "completion_requested"
	} else {
		receipt, err := s.do(command)
		if err != nil {
			return err
		}
		if command.Action == "start" && r.turn.userOwner.Task == "" {
			r.turn.userOwner = s.foreground()
		}
		s.perform(receipt.Effects)
		s.awaitJobs()
	}
	result := s.summary(status)
	s.answer(r, Event{Result: result}, result)
	return nil
}

func (s *skills) commandOf(r *request, t *tool) (*spec.Command, error) {
	if t.skill != "" {
		input, command := maps.Clone(r.Args), &spec.Command{Action: "start", Skill: t.skill}
		if _, isInput := s.agent.skills.Skill(t.skill).Inputs[parentArg]; !isInput {
			command.Parent, _ = input[parentArg].(string)
			delete(input, parentArg)
		}
		command.Input = input
		return command, nil
	}
	if action, _ := r.Args["action"].(string); !slices.Contains(modelActions, action) {
		return nil, fmt.Errorf("the action must be one of %s: only the application can invoke, decide or reconcile", strings.Join(modelActions, ", "))
	}
	doc, err := jsondoc.Parse([]byte(jsondoc.Compact(r.Args)))
	if err != nil {
		return nil, err
	}
	// A model often fills in parameters that its action does not take.
	command, faults := spec.Decode[spec.Command](doc.Root)
	if i := slices.IndexFunc(faults, func(f spec.Fault) bool { return f.Rule == spec.RuleInvalidSpec }); i >= 0 {
		return nil, errors.New(faults[i].Message)
	}
	return command, nil
}

func (s *skills) summary(status string) any {
	var tasks []map[string]any
	for _, t := range s.tasks.Tasks() {
		tasks = append(tasks, map[string]any{"id": t.ID, "skill": t.Skill.Name, "revision": t.Revision, "status": t.Status})
	}
	summary := map[string]any{"status": status, "foreground": nil, "tasks": tasks, "instruction": briefText(s.tasks.Brief())}
	if id := s.tasks.Foreground(); id != "" {
		summary["foreground"] = id
	}
	value, _ := asJSON(summary)
	return value
}

// settled reports an operation's outcome, to the model too if it was the one that asked.
func (s *skills) settled(effect task.Effect) {
	operation := effect.Operation
	event := Event{Operation: operation.ID, Task: operation.Owner.Task, Result: operation.Result, Unknown: operation.Status == task.Unknown}
	response := map[string]any{"task": event.Task, "operation": event.Operation}
	if operation.Status != task.Succeeded {
		event.Error = cmp.Or(*cmp.Or(operation.Error, new("")), string(operation.Status))
	}
	current := !effect.Stale && s.tasks.Foreground() == event.Task
	switch {
	case operation.Status == task.Declined || operation.Status == task.Cancelled || event.Unknown:
		response["status"], response["error"] = string(operation.Status), event.Error
	case effect.Stale:
		response["status"] = "superseded"
	case !current:
		response["status"] = "stored_for_task"
	case event.Error != "":
		response["error"] = event.Error
	default:
		response["result"] = event.Result
	}
	r := s.waiting[operation.ID]
	if delete(s.waiting, operation.ID); r == nil {
		// The application asked for it or has reconciled it, so the model hears of it as context.
		args, _ := operation.Args.(map[string]any)
		r = &request{ToolCall: ToolCall{operation.ID, toolset.Qualified(effect.Skill.Name, operation.Tool), args}, anonymous: true, cancelled: true}
	}
	if !current {
		r.scheduling = "silent"
	}
	s.answer(r, event, response)
}
