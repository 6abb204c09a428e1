package live

import (
	"context"

	"github.com/adk/adk/pkg/engine"
)

// ToolReport is the outcome of Agent.CallTool.
type ToolReport struct {
	OK     bool   `json:"ok"`
	Result any    `json:"result,omitempty"`
	Error  string `json:"error,omitempty"`
	// State is what a new call's state would be afterwards.
	State map[string]any `json:"state"`
}

// CallTool runs one tool through its binding, outside any call and so past every gate, to try it.
// Only Options.Guard is asked. Its State overlays the spec's defaults. An error means that nothing ran.
func (a *Agent) CallTool(ctx context.Context, call Invocation) (*ToolReport, error) {
	t := a.tools[call.Name]
	if t == nil || t.source == nil {
		return nil, a.noSuchTool(call.Name)
	}
	program := a.program
	if t.skill != "" {
		program, _ = engine.Compile(a.skills.Skill(t.skill).Agent())
	}
	var err error
	if call.Args, err = asObject(call.Args); err != nil {
		return nil, err
	}
	if call.State, err = asObject(call.State); err != nil {
		return nil, err
	}
	machine := program.New(call.State)
	machine.Start()
	call.State = machine.State()
	if err := t.checkArgs(call.Args); err != nil {
		return nil, err
	}
	if err := a.askGuard(ctx, call); err != nil {
		return nil, err
	}
	result, err := a.execute(ctx, t, a.callMemory(nil), call)
	if err != nil {
		return &ToolReport{Error: err.Error(), State: machine.State()}, nil
	}
	machine.Set(program.Writes(t.source.Name, result))
	return &ToolReport{OK: true, Result: result, State: machine.State()}, nil
}

func names(tools []*tool) []string {
	list := make([]string, len(tools))
	for i, t := range tools {
		list[i] = t.Name
	}
	return list
}
