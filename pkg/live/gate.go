package live

import (
	"errors"
	"fmt"

	"github.com/adk/adk/pkg/internal/journal"
)

// invoke is the gate: no binding runs for a model except through it.
func (f *flow) invoke(r *request, t *tool) {
	f.noteSecrets(r.Args)
	f.hear(r.turn)
	refusal, understood := f.machine.Refusal(t.Name), true
	if refusal == nil && t.commits || refusal != nil && len(refusal.GateKeys) > 0 {
		understood = f.catchUp(r, t)
		refusal = f.machine.Refusal(t.Name)
	}
	if f.isOver(r) {
		return
	}
	if refusal != nil {
		origin := "flow"
		if f.commits[t.Name] != nil {
			origin = journal.ByRuntime
		}
		f.refuse(r, origin, refusal)
		return
	}
	if err := f.vetAdmitted(r, t, understood); f.isOver(r) {
		return
	} else if err != nil {
		f.refuse(r, journal.ByRuntime, err)
		return
	}
	if f.journal != nil {
		f.journal.Mark("model", journal.ToolCall, r.describe())
	}
	a := &attempt{request: r, tool: t, resultKey: f.machine.IdempotencyKey(t.Name, r.Args), stop: func() {}}
	if result, done := f.machine.Lookup(a.resultKey); done && a.resultKey != "" {
		f.finish(a, outcome{result: result})
		return
	}
	f.dispatch(a)
}

// vetAdmitted finds what stands in the way of a call that the machine admits.
func (f *flow) vetAdmitted(r *request, t *tool, understood bool) error {
	switch {
	case !t.commits:
	case f.commits[t.Name] != nil: // the machine holds back only what may run once
		return fmt.Errorf("'%s' did not run, because an earlier call's outcome is not known yet. Do not call it again", t.Name)
	case !understood:
		return fmt.Errorf("'%s' did not run, because the caller's last words could not be read. Ask them to say that again", t.Name)
	case f.overtaken(r) != nil:
		return f.overtaken(r)
	}
	return f.vet(t, r.ToolCall, f.machine.State)
}

// callUnasked is the gate for a tool that the spec calls itself. It makes none of the tool's writes.
func (f *flow) callUnasked(name string, args map[string]any) (result any, err error) {
	t := f.agent.tools[name]
	if t == nil || f.commits[name] != nil || !f.machine.AdmitsUnasked(name) {
		return nil, errors.New("the flow does not admit it")
	}
	if err := f.vet(t, ToolCall{Name: name, Args: args}, f.machine.State); err != nil {
		return nil, err
	}
	state := f.machine.State()
	f.await(func() {
		result, err = f.agent.execute(f.ctx, t, f.memory, Invocation{ToolCall{Name: name, Args: args}, state})
	})
	return result, err
}
