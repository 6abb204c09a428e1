package plan

import (
	"fmt"
	"slices"
	"sync"

	"github.com/adk/adk/pkg/internal/amend"
	"github.com/adk/adk/pkg/internal/keys"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// rules are in the order of their questions, which has the blocking ones first.
var rules = []func(*planner){
	(*planner).name, (*planner).instruction, (*planner).toolDescriptions, (*planner).commitGates, (*planner).redactions,
	(*planner).voice, (*planner).greeting, (*planner).escalation, (*planner).disclosure, (*planner).flowGates,
	(*planner).toolBindings,
}

type planner struct {
	agent   *spec.Agent
	tools   map[string]*spec.Tool
	written func() keys.Set
	// wrap turns a bare conversation into the whole spec that agent is.
	wrap []jsondoc.Op

	decided   Decisions
	asked     map[string]bool
	questions []Question
}

// open returns the questions that apply and are not decided, without their patches.
// agent is what doc loads as, or nil.
func open(doc *jsondoc.Document, agent *spec.Agent, decided Decisions) []Question {
	p := planner{agent: agent, decided: decided, asked: map[string]bool{}, questions: []Question{}, tools: map[string]*spec.Tool{}}
	if !p.makeWhole(doc) {
		return p.questions
	}
	for i, tool := range slices.Backward(p.agent.Tools) {
		p.tools[tool.Name] = &p.agent.Tools[i]
	}
	p.written = sync.OnceValue(func() keys.Set { return keys.Written(p.agent) })
	for _, rule := range rules {
		rule(&p)
	}
	return p.questions
}

// makeWhole wraps a bare conversation, and reports whether there is a whole spec to ask about.
func (p *planner) makeWhole(doc *jsondoc.Document) bool {
	if p.agent == nil || p.agent.Form != spec.BareConversation {
		return p.agent != nil && p.agent.Form == spec.Whole
	}
	p.wrap = spec.Wrap(doc.Root)
	whole, err := doc.Apply(p.wrap)
	if err != nil {
		return false
	}
	p.agent, _ = spec.Load(whole)
	return p.agent != nil
}

func (p *planner) ask(q Question) {
	if p.asked[q.ID] || p.decided.settle(&q) {
		return
	}
	p.asked[q.ID] = true
	if q.Kind == "" {
		q.Kind = "choice"
	}
	for i, option := range q.Options {
		if wrap := p.wrap; wrap != nil && option.build != nil {
			q.local = false
			q.Options[i].build = func(value string) []jsondoc.Op { return slices.Concat(wrap, option.build(value)) }
		}
	}
	p.questions = append(p.questions, q)
}

// signal returns the patch that lets the caller set key, unless something else sets it already.
func (p *planner) signal(key, description string) []jsondoc.Op {
	written := p.written()
	if field, declared := p.agent.State[key]; written.Filled(key) && (!declared || written[key].Origin != field.Origin) {
		return nil // a default alone does not count: it never changes
	}
	return amend.Signal(p.agent, key, description)
}

// flag names a state key for something that the caller has yet to say, so not one that starts out true.
func (p *planner) flag(key string) string {
	return unused(key, func(key string) bool { return p.agent.State[key].Default == true })
}

// consent returns the guard for the caller's yes to a tool, and the patch that listens for it.
func (p *planner) consent(tool string) (spec.Guard, []jsondoc.Op) {
	key := p.flag(tool + "_confirmed")
	return isTrue(key), p.signal(key, amend.Describe(key, tool))
}

func (p *planner) stageID(wanted string) string {
	taken := map[string]bool{}
	p.agent.Conversation.EachStage(func(stage *spec.Stage) { taken[stage.ID] = true })
	return unused(wanted, func(id string) bool { return taken[id] })
}

func unused(wanted string, taken func(string) bool) string {
	name := wanted
	for n := 2; taken(name); n++ {
		name = fmt.Sprintf("%s_%d", wanted, n)
	}
	return name
}

func isTrue(key string) spec.Guard {
	return spec.Guard{Variant: spec.Variant{Kind: "is_true"}, IsTrue: key}
}

func calledOK(tool string) spec.Guard {
	return spec.Guard{Variant: spec.Variant{Kind: "called_ok"}, CalledOK: tool}
}

// appendAll adds records to a list that need not exist yet.
func appendAll[T any](owner spec.Origin, list string, records ...T) []jsondoc.Op {
	var patch []jsondoc.Op
	for i, record := range records {
		if i == 0 {
			patch = append(patch, amend.Append(owner, list, spec.Encode(record)))
		} else {
			patch = append(patch, jsondoc.Add(jsondoc.JoinPointer(owner.Pointer(), list, "-"), spec.Encode(record)))
		}
	}
	return patch
}
