package check

import (
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// A reader is the kind of thing that reads a key.
type reader uint8

const (
	byGuard   reader = iota // decides what is active or admitted
	byHandoff               // an intent of a safety_handoff, written without its prefix
	byReaction
	byComputed
)

// A read is one place that names a state key in order to use its value.
type read struct {
	spec.Origin
	key string
	by  reader
	// atom is the guard that reads it, if one does. tool is the tool that this guard gates.
	atom *spec.Guard
	tool string
}

func (r read) isFlag() bool { return r.by == byHandoff || r.atom != nil && r.atom.Kind == "is_true" }

func (s *scope) gatherReads() {
	for _, flow := range s.flows {
		s.flowReads(flow)
	}
	if s.Conversation != nil {
		s.conversationReads(s.Conversation)
	}
	for _, phase := range s.Phases {
		for i := range phase.Transitions {
			s.guardReads(&phase.Transitions[i].When, byGuard, "")
		}
		for i, key := range phase.Needs {
			s.reads = append(s.reads, read{Origin: phase.At("needs").Index(i), key: key, by: byReaction})
		}
	}
	for _, watch := range s.Watch {
		s.reads = append(s.reads, read{Origin: watch.At("key"), key: watch.Key, by: byReaction})
	}
	for i := range s.Patterns {
		s.guardReads(&s.Patterns[i].When, byReaction, "")
	}
	for i := range s.Computed {
		s.Computed[i].From.Reads(func(key string, at spec.Origin) {
			s.reads = append(s.reads, read{Origin: at, key: key, by: byComputed})
		})
	}
	if s.Settings != nil && len(s.Skills) == 0 {
		for i := range s.Settings.Never {
			s.guardReads(&s.Settings.Never[i].Unless, byReaction, "")
		}
	}
}

func (s *scope) guardReads(guard *spec.Guard, by reader, tool string) {
	guard.Reads(func(key string, atom *spec.Guard, at spec.Origin) {
		s.reads = append(s.reads, read{at, key, by, atom, tool})
	})
}

func (s *scope) flowReads(flow *spec.Flow) {
	for i := range flow.Steps {
		step := &flow.Steps[i]
		for _, edge := range step.After {
			s.guardReads(edge.When, byGuard, "")
		}
		s.guardReads(step.Gate, byGuard, "")
		s.guardReads(step.Done, byGuard, "")
	}
	for _, constraint := range flow.Constraints {
		if gate := constraint.NeverUntil; gate != nil {
			s.guardReads(&gate.Until, byGuard, gate.Tool)
		}
		if reset := constraint.Reset; reset != nil {
			s.guardReads(&reset.When, byGuard, "")
		}
	}
}

func (s *scope) conversationReads(conversation *spec.Conversation) {
	conversation.EachStage(func(stage *spec.Stage) {
		s.guardReads(stage.Done, byGuard, "")
		if stage.Commit != nil {
			s.guardReads(&stage.Commit.When, byGuard, stage.Commit.Tool)
		}
		for i := range stage.Next {
			s.guardReads(&stage.Next[i].When, byGuard, "")
		}
	})
	for i := range conversation.Overlays {
		s.guardReads(&conversation.Overlays[i].Trigger, byGuard, "")
	}
	for _, policy := range conversation.Policies {
		for i, intent := range policy.Intents {
			s.reads = append(s.reads, read{Origin: policy.At("intents").Index(i), key: state.Intent + intent, by: byHandoff})
		}
	}
}
