package check

import (
	"strings"

	"github.com/adk/adk/pkg/internal/keys"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

func (s *scope) memory() {
	if s.Memory != nil {
		for _, slot := range s.Memory.Slots {
			if strings.HasPrefix(slot.To, state.Derived) && s.skill == nil { // a skill's rule is wider
				s.fail(slot.At("to"), ruleReservedKey, "memory cannot fill '%s': keys under '%s' hold computed values", slot.To, state.Derived)
			}
		}
		return
	}
	keys.Effects(s.Agent, func(effect *spec.Effect) {
		if effect.Kind == "remember" {
			fault := effect.At("remember").Fault(ruleRememberWithoutMemory, "'remember' needs a 'memory' section")
			s.report(onKey(fault), offer(s.enableMemory))
		}
	})
}

func (s *scope) enableMemory() *Fix {
	if s.misspelt["memory"] || len(s.Skills) > 0 || s.declared[toolset.Recall] || s.declared[toolset.Manage] {
		return nil
	}
	return newFix(false, "turn memory on", s.atRoot(jsondoc.Add(s.Pointer()+"/memory", map[string]any{}))...)
}
