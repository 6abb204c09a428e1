package engine

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

func (p *Program) policies() []spec.Policy {
	if p.agent.Conversation == nil {
		return nil
	}
	return p.agent.Conversation.Policies
}

// commitPolicy merges the commit policies of a tool. A later setting replaces an earlier one.
func (p *Program) commitPolicy(tool string) (key, compensation string) {
	for _, policy := range p.policies() {
		if policy.Kind != "commit" || policy.Tool != tool {
			continue
		}
		if policy.IdempotencyKey != "" {
			key = policy.IdempotencyKey
		}
		if policy.CompensateWith != "" {
			compensation = policy.CompensateWith
		}
	}
	return key, compensation
}

// Compensation names the tool to call, with the same arguments, after this one fails. It may be "".
func (p *Program) Compensation(tool string) string {
	_, compensation := p.commitPolicy(tool)
	return compensation
}

// Compensated notes that a tool's Compensation has succeeded.
func (m *Machine) Compensated(tool string) []Effect {
	return m.Set(map[string]any{state.Compensated + tool: true})
}

// IdempotencyKey returns the state key for the result of a call. If Lookup finds it, that is the
// result and nothing runs; otherwise add it to the writes of a success. It is "" if the tool has
// no such policy, or if a part of the key is neither among the arguments nor in state.
func (m *Machine) IdempotencyKey(tool string, args map[string]any) string {
	template, _ := m.program.commitPolicy(tool)
	complete := template != ""
	key, whole := state.Expand(template, func(name string) string {
		name = strings.TrimSpace(name)
		cell := m.lookup(name)
		if value, given := args[name]; given {
			cell = state.Holding(value)
		}
		complete = complete && cell.Value() != nil
		return cell.Identity()
	})
	if !complete || !whole {
		return ""
	}
	if m.program.RedactsAny() {
		key = fmt.Sprintf("%x", sha256.Sum256([]byte(key))) // records show the names of keys
	}
	return state.Idempotency + tool + ":" + key
}
