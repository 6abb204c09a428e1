package live

import (
	"context"

	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/task"
)

// job is a task's service that is under way. finish may be called once done is closed.
type job struct {
	done   chan struct{}
	finish func() []task.Effect
}

func (s *skills) perform(effects []task.Effect) {
	s.told.stale = true
	for _, effect := range effects {
		switch effect.Kind {
		case task.Approval:
			args, _ := effect.Operation.Args.(map[string]any)
			s.emit(Event{
				Type: EventApproval, Operation: effect.Operation.ID, Task: effect.Owner.Task,
				Name: toolset.Qualified(effect.Skill.Name, effect.Operation.Tool), Args: args,
			})
		case task.RunTool:
			s.runTool(effect)
		case task.Settled:
			s.record.settled(effect)
			s.settled(effect)
		case task.Abandon:
			if stop := s.running[effect.Owner.Operation]; stop != nil {
				stop()
			}
		case task.Extract:
			s.extract(effect)
		case task.Project:
			s.consultMemory(effect, nil)
		case task.Ingest:
			s.consultMemory(effect, ingesting(effect.Text))
		case task.Remember:
			s.consultMemory(effect, remembering(effect.Text))
		case task.Prompt: // a Context is part of the brief
			if effect.Owner.Task == s.tasks.Foreground() {
				s.tell(effect.Text, true)
			}
		case task.Error:
			s.warn("%s: %s", effect.Owner.Task, effect.Text)
		}
	}
}

func (s *skills) runTool(effect task.Effect) {
	id, t := effect.Operation.ID, s.agent.tools[toolset.Qualified(effect.Skill.Name, effect.Operation.Tool)]
	if t.commits && !s.checkpoint() || !s.tasks.Begin(id) {
		return
	}
	finish := func(o outcome) {
		s.record.result(id, o)
		if o.err != nil {
			s.perform(s.tasks.ToolFailed(id, o.err.Error()))
		} else {
			s.perform(s.tasks.ToolSucceeded(id, o.result))
		}
	}
	if t.mock {
		finish(outcome{result: t.source.MockResult()})
		return
	}
	ctx, stop := context.WithCancel(s.ctx)
	s.running[id] = stop
	args, _ := effect.Operation.Args.(map[string]any)
	s.spawn(func() func() {
		defer stop()
		result, err := s.agent.execute(ctx, t, s.memory, Invocation{ToolCall{id, t.Name, args}, effect.State})
		return func() {
			delete(s.running, id)
			finish(outcome{result, err})
		}
	})
}

func (s *skills) extract(effect task.Effect) {
	results, failures := map[string]any{}, map[string]error{}
	var runs []*extraction
	for _, due := range effect.Extractions {
		if result, given := s.given[due.Extractor.Name]; given {
			results[due.Extractor.Name] = result
			delete(s.given, due.Extractor.Name)
		} else if s.agent.canExtract() {
			runs = append(runs, s.agent.startExtraction(s.ctx, due, s.tasks.Machine(effect.Owner.Task)))
		} else if s.misread != nil {
			failures[due.Extractor.Name] = s.misread
		}
	}
	s.startJob(effect.Owner, func() {
		for _, x := range runs {
			if <-x.done; x.err != nil {
				failures[x.Extractor.Name] = x.err
			} else {
				results[x.Extractor.Name] = x.result
			}
		}
	}, func() []task.Effect {
		s.record.extraction(effect, results, failures)
		return s.tasks.Extracted(effect.Owner, results, failures)
	})
}

func (s *skills) consultMemory(effect task.Effect, change memoryChange) {
	var slots map[string]any
	var err error
	s.startJob(effect.Owner, func() { slots, err = s.readSlots(effect.Skill.Memory, change) }, func() []task.Effect {
		s.record.memory(effect, slots)
		return s.tasks.Recalled(effect.Owner, slots, err)
	})
}

func (s *skills) startJob(owner task.Owner, work func(), finish func() []task.Effect) {
	j := &job{make(chan struct{}), finish}
	s.jobs[owner.Operation] = j
	s.spawn(func() func() {
		defer close(j.done)
		work()
		return func() { s.finishJob(owner.Operation) }
	})
}

func (s *skills) finishJob(id string) {
	if j := s.jobs[id]; j != nil {
		delete(s.jobs, id)
		s.perform(j.finish())
	}
}

// awaitJobs holds up a step until every service has settled, since a busy task admits nothing.
func (s *skills) awaitJobs() {
	for len(s.jobs) > 0 && s.ctx.Err() == nil {
		for id, j := range s.jobs {
			s.await(func() { <-j.done })
			s.finishJob(id)
			break
		}
	}
}
