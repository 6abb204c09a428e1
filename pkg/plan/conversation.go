package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

func (p *planner) redactions() {
	c := p.agent.Conversation
	if c == nil {
		return
	}
	exposed := map[string]bool{}
	c.EachStage(func(stage *spec.Stage) {
		for _, slot := range conversation.Slots(stage) {
			if sensitive(slot) {
				exposed[slot] = true
			}
		}
	})
	for _, policy := range c.Policies {
		for _, key := range policy.Keys {
			delete(exposed, key)
		}
	}
	first := slices.IndexFunc(c.Policies, func(policy spec.Policy) bool { return policy.Kind == "redact" })
	for _, slot := range slices.Sorted(maps.Keys(exposed)) {
		redact := func() []jsondoc.Op {
			if first >= 0 {
				return appendAll(c.Policies[first].Origin, "keys", slot)
			}
			return appendAll(c.Origin, "policies", spec.Policy{Kind: "redact", Keys: []string{slot}})
		}
		p.ask(Question{
			ID: "redact:" + slot, Ask: fmt.Sprintf("Should '%s' be kept out of journals and snapshots?", slot),
			Why:     "The name suggests sensitive data. Transcripts keep what the caller said either way.",
			Default: "redact", Blocking: true, Affects: []string{"/conversation/policies"}, local: first >= 0,
			Options: []Option{patching("redact", "Record it as [redacted]", redact), recorded("keep", "Record its value")},
		})
	}
}

func (p *planner) escalation() {
	c := p.agent.Conversation
	if c == nil || len(c.Overlays) > 0 ||
		slices.ContainsFunc(c.Policies, func(policy spec.Policy) bool { return policy.Kind == "safety_handoff" }) ||
		slices.ContainsFunc(c.Stages, func(s spec.Stage) bool { return s.Repair != nil && s.Repair.EscalateTo != "" }) {
		return
	}
	p.ask(Question{
		ID: "escalation", Ask: "Can a caller ask for a person?",
		Why:     "As it stands, a caller whom the agent cannot help can only hang up.",
		Default: "handoff", Affects: []string{"/tools", "/conversation/overlays", "/extract"},
		Options: []Option{
			patching("handoff", "Yes: transfer them to staff and end the agent's part", p.handoff),
			recorded("none", "No"),
		},
	})
}

// handoff adds a digression that admits only the transfer until that has run.
func (p *planner) handoff() []jsondoc.Op {
	const tool = "handoff_to_staff"
	var declare []spec.Tool
	if p.tools[tool] == nil {
		declare = append(p.undeclaredTools(tool), spec.Tool{Name: tool, Description: "Transfers the call to a member of staff."})
	}
	key, done := p.flag("intent:human_agent"), calledOK(tool)
	digression := spec.Digression{Name: "handoff", Trigger: isTrue(key), Resume: "terminate", Stages: []spec.Stage{{
		ID:    p.stageID("transfer"),
		Say:   "Tell the caller that you are transferring them to a person, then call " + tool + ".",
		Allow: []string{tool}, Done: &done,
	}}}
	return slices.Concat(
		appendAll(p.agent.Origin, "tools", declare...),
		appendAll(p.agent.Conversation.Origin, "overlays", digression),
		p.signal(key, "The caller asked to speak to a person."),
	)
}

// undeclaredTools returns the tools named in a spec that declares none. Declaring
// one tool turns the others from warnings into errors, so they are declared with it.
func (p *planner) undeclaredTools(except string) (tools []spec.Tool) {
	if len(p.agent.Tools) > 0 || len(p.agent.MCP) > 0 {
		return nil
	}
	remembers := p.agent.Memory != nil
	known := map[string]bool{except: true, toolset.Recall: remembers, toolset.Manage: remembers}
	spec.Refs(p.agent, func(ref spec.Ref) {
		if ref.Kind == "tool" && !known[ref.Name] {
			known[ref.Name] = true
			tools = append(tools, spec.Tool{Name: ref.Name})
		}
	})
	return tools
}

func (p *planner) disclosure() {
	c := p.agent.Conversation
	if !p.speaks() || c == nil || len(c.Stages) == 0 ||
		slices.ContainsFunc(c.Stages, func(s spec.Stage) bool { return s.Has("verbatim") }) {
		return
	}
	const path = "/conversation/stages/0/verbatim"
	p.ask(Question{
		ID: "disclosure", Ask: "Must the agent read a notice word for word as the call begins?",
		Why:     "Some places require telling callers that they are recorded, or are speaking to a machine.",
		Default: "none", Affects: []string{path}, local: true,
		Options: []Option{supplying("read", "Read this text", path), recorded("none", "No notice")},
	})
}
