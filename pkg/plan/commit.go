package plan

import (
	"fmt"
	"slices"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

func gateQuestion(tool string, confirm func() []jsondoc.Op, affects ...string) Question {
	return Question{
		ID: "commit_gate:" + tool, Ask: fmt.Sprintf("Must the caller say yes before '%s' runs?", tool),
		Why:     "The tool seems to change something. With no gate, the model can call it unasked, and more than once.",
		Default: "confirm", Affects: append(affects, "/extract"), gate: true,
		Options: []Option{
			patching("confirm", "Yes: it runs once, after the caller agrees", confirm),
			recorded("no_confirmation", "No: it may run without a yes"),
		},
	}
}

func (p *planner) commitGates() {
	committed := map[string]bool{}
	hosts := map[string]*spec.Stage{}
	var tools []string
	p.agent.Conversation.EachStage(func(stage *spec.Stage) {
		if stage.Commit != nil {
			committed[stage.Commit.Tool] = true
		}
		for _, tool := range stage.Allow {
			host := hosts[tool]
			if host == nil {
				tools = append(tools, tool)
			}
			if host == nil || host.Commit != nil && stage.Commit == nil {
				hosts[tool] = stage
			}
		}
	})
	for _, tool := range tools {
		if committed[tool] || !commits(tool, p.tools[tool]) {
			continue
		}
		host, confirm := hosts[tool], p.commitIn
		affects := host.Pointer() + "/commit"
		if host.Commit != nil {
			confirm, affects = p.commitBeside, host.Node().Parent.Pointer()
		}
		q := gateQuestion(tool, func() []jsondoc.Op { return confirm(host, tool) }, affects)
		q.Blocking = true
		p.ask(q)
	}
}

func (p *planner) commitIn(stage *spec.Stage, tool string) []jsondoc.Op {
	yes, listen := p.consent(tool)
	at := stage.Pointer()
	patch := []jsondoc.Op{jsondoc.Add(at+"/commit", spec.Encode(spec.Commit{Tool: tool, When: yes}))}
	if stage.Terminal { // it is done on arrival, so its commit could never run
		patch = append(patch, jsondoc.Remove(at+"/terminal"), jsondoc.Add(at+"/done", spec.Encode(calledOK(tool))))
	}
	return append(patch, listen...)
}

// commitBeside moves a tool out of a stage that commits another. Its new stage
// is active just when the old one is, so the order of the call stays the author's.
func (p *planner) commitBeside(host *spec.Stage, tool string) []jsondoc.Op {
	yes, listen := p.consent(tool)
	done := calledOK(tool)
	own := spec.Stage{
		ID:  p.stageID("confirm_" + tool),
		Say: fmt.Sprintf("If the caller wants %s, read the details back and call it only after a clear yes.", tool),
		// Collecting the same slots makes a correction of one withdraw this yes too.
		Collect: conversation.Slots(host), Allow: []string{tool}, Commit: &spec.Commit{Tool: tool, When: yes}, Done: &done,
	}
	var patch []jsondoc.Op
	for i := len(host.Allow) - 1; i >= 0; i-- {
		if host.Allow[i] == tool {
			patch = append(patch, jsondoc.Remove(host.At("allow").Index(i).Pointer()))
		}
	}
	if edges, ok := p.edgesLike(host, own.ID); ok {
		hostDone := spec.Guard{Variant: spec.Variant{Kind: "done"}, Done: host.ID}
		own.After, own.Join = host.After, host.Join
		own.Done = &spec.Guard{Variant: spec.Variant{Kind: "any"}, Any: []spec.Guard{done, hostDone}}
		patch = append(patch, edges...)
	} else {
		own.After = []string{host.ID}
	}
	stages := host.Node().Parent
	behindHost := jsondoc.JoinPointer(stages.Pointer(), slices.Index(stages.Children, host.Node())+1)
	return slices.Concat(patch, []jsondoc.Op{jsondoc.Add(behindHost, spec.Encode(own))}, listen)
}

// edgesLike returns the patch that repeats, for the stage id, each "next" that leads to host.
// It fails if an escalation leads there, since that has only one target.
func (p *planner) edgesLike(host *spec.Stage, id string) (patch []jsondoc.Op, ok bool) {
	ok = true
	p.agent.Conversation.EachStage(func(source *spec.Stage) {
		ok = ok && (source.Repair == nil || source.Repair.EscalateTo != host.ID)
		for _, next := range source.Next {
			if next.To == host.ID {
				patch = append(patch, appendAll(source.Origin, "next", spec.Next{To: id, When: next.When})...)
			}
		}
	})
	return patch, ok
}
