package check

import (
	"slices"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

func (s *scope) hasSteps() bool {
	return s.Conversation != nil || slices.ContainsFunc(s.flows, func(flow *spec.Flow) bool { return len(flow.Steps) > 0 })
}

func (s *scope) nothingToRun() {
	if s.skill == nil && !s.hasSteps() && len(s.Phases) == 0 && len(s.Skills) == 0 && s.compiled {
		s.fail(s.At("flow"), ruleNothingToRun, "there is nothing to run: add a 'conversation', a 'flow' with steps, 'phases' or 'skills'")
	}
}

func (s *scope) unguidedSteps() {
	if !s.compiled {
		return
	}
	for _, flow := range s.flows {
		for i := range flow.Steps {
			if step := &flow.Steps[i]; !step.Terminal && !step.Has("posture") {
				s.warn(step.At("id"), ruleUnguidedStep, "step '%s' has no 'posture', so the model is not told what to do in it", step.ID)
			}
		}
	}
	s.Conversation.EachStage(func(stage *spec.Stage) {
		if !stage.Terminal && !stage.Has("say") && !stage.Has("instruction") && !stage.Has("verbatim") {
			s.warn(stage.At("id"), ruleUnguidedStep, "stage '%s' has no 'say', so the model is not told what to do in it", stage.ID)
		}
	})
}

func (s *scope) merges() {
	if !s.compiled || s.Conversation == nil {
		return
	}
	sources := map[string][]string{}
	lead := func(from, to string) {
		if known := sources[to]; len(known) == 0 || known[len(known)-1] != from {
			sources[to] = append(known, from)
		}
	}
	s.Conversation.EachStage(func(stage *spec.Stage) {
		for _, next := range stage.Next {
			lead(stage.ID, next.To)
		}
		if stage.Repair != nil && stage.Repair.EscalateTo != "" {
			lead(stage.ID, stage.Repair.EscalateTo)
		}
	})
	s.Conversation.EachStage(func(stage *spec.Stage) {
		if len(sources[stage.ID]) < 2 || stage.Has("join") {
			return
		}
		fault := stage.At("id").Fault(ruleMergeWithoutJoin, `%s lead to stage '%s', which opens only when all of them are done; `+
			`say "join":"any" if one is enough, or "join":"all"`, quoted(sources[stage.ID], "and"), stage.ID)
		s.report(fault.AsWarning(), offer(func() *Fix {
			leadsNowhere := stage.Terminal && stage.Commit == nil && len(stage.Next) == 0 && !s.awaited(stage.ID)
			return newFix(!leadsNowhere || len(stage.After) > 0, "open it when any one is done", jsondoc.Add(stage.Pointer()+"/join", "any"))
		}))
	})
}

// awaited reports whether another stage or a guard waits for a stage.
func (s *scope) awaited(id string) (found bool) {
	spec.Refs(s.Conversation, func(ref spec.Ref) {
		if ref.Kind == "stage" && ref.Name == id {
			found = found || fieldOf(ref.Origin) == "after" || fieldOf(ref.Origin) == "done"
		}
	})
	return found
}
