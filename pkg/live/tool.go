package live

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/schema"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/live/internal/binding"
	"github.com/adk/adk/pkg/live/internal/gemini"
	"github.com/adk/adk/pkg/spec"
)

// ErrUnknownOutcome marks a tool's failure after which its work may still have been done.
// A commit that fails so stays refused until the application reconciles it.
var ErrUnknownOutcome = binding.ErrUnknownOutcome

// tool is a function that the model may call.
type tool struct {
	Declaration
	function gemini.Function
	accepts  *schema.Schema
	source   *spec.Tool // nil for those that control tasks
	skill    string     // that it belongs to or starts
	// keyArgument holds the idempotency key of a skill's commit.
	keyArgument string
	commits     bool
	memory      bool
	mock        bool
}

func (a *Agent) collectTools() error {
	a.tools = map[string]*tool{}
	var tools []*tool
	for _, sources := range [][]spec.Tool{a.spec.Tools, a.bindings.Listed()} {
		for i := range sources {
			tools = append(tools, a.rootTool(&sources[i]))
		}
	}
	for _, source := range a.spec.Memory.Tools() {
		added := a.rootTool(&source.Tool)
		added.memory = true
		tools = append(tools, added)
	}
	for _, t := range append(tools, a.skillTools()...) {
		if err := a.addTool(t); err != nil {
			return err
		}
	}
	a.sorted = slices.SortedFunc(maps.Values(a.tools), func(x, y *tool) int { return strings.Compare(x.Name, y.Name) })
	return nil
}

func (a *Agent) rootTool(source *spec.Tool) *tool {
	return &tool{
		Declaration: Declaration{source.Name, source.Description, source.Parameters}, source: source,
		function: gemini.Function{Background: source.Background || source.Scheduling != ""}, commits: a.commits(source.Name),
	}
}

// commits is also true of a tool with a commit policy. That may run many times, but not while
// an earlier call is open: the repeat would find no stored result under its idempotency key.
func (a *Agent) commits(name string) bool {
	governs := func(policy spec.Policy) bool { return policy.Kind == "commit" && policy.Tool == name }
	return a.program.Commits(name) || a.spec.Conversation != nil && slices.ContainsFunc(a.spec.Conversation.Policies, governs)
}

func (a *Agent) addTool(t *tool) (err error) {
	if a.tools[t.Name] != nil {
		return nil
	}
	a.tools[t.Name] = t
	t.Description = cmp.Or(t.Description, "Tool '"+t.Name+"'")
	t.function.Name, t.function.Description, t.function.Parameters = t.Name, t.Description, gemini.Translate(t.Parameters)
	t.mock = t.source != nil && !t.memory && a.options.Tools[t.Name] == nil && a.bindings.IsMock(t.source)
	if t.accepts, err = schema.Compile(t.Parameters); err != nil {
		return fmt.Errorf("the parameters of the tool '%s': %w", t.Name, err)
	}
	return nil
}

// vet applies what stands between any call and its binding, besides the engine.
func (a *Agent) vet(t *tool, call ToolCall, state func() map[string]any) error {
	if err := t.accepts.Validate(call.Args); err != nil {
		return fmt.Errorf("'%s' did not run, because its arguments are not valid: %w", t.Name, err)
	}
	if a.options.Guard != nil {
		return a.options.Guard(call, state())
	}
	return nil
}

// execute runs a tool's binding. Nothing else does.
func (a *Agent) execute(ctx context.Context, t *tool, memory Memory, args, state map[string]any) (any, error) {
	function := a.options.Tools[t.Name]
	if function == nil && t.memory {
		function = memoryTool(memory, t.source.Name)
	}
	if function == nil {
		return a.bindings.Call(ctx, t.source, args, state)
	}
	ctx, cancel := context.WithTimeout(ctx, a.options.ToolTimeout)
	defer cancel()
	return contain(ctx, func() (any, error) { return function(ctx, args, state) })
}

// outcome is how a piece of work ended.
type outcome struct {
	result any
	err    error
}

// contain runs the application's code, which may panic or ignore ctx, and returns its result as JSON.
func contain(ctx context.Context, work func() (any, error)) (any, error) {
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- outcome{err: fmt.Errorf("panic: %v: %w", cause, ErrUnknownOutcome)}
			}
		}()
		result, err := work()
		if err == nil {
			result, err = asJSON(result)
		}
		done <- outcome{result, err}
	}()
	select {
	case o := <-done:
		if errors.Is(o.err, context.DeadlineExceeded) || errors.Is(o.err, context.Canceled) {
			o.err = fmt.Errorf("%w: %w", o.err, ErrUnknownOutcome)
		}
		return o.result, o.err
	case <-ctx.Done():
		return nil, fmt.Errorf("%w: %w", ctx.Err(), ErrUnknownOutcome)
	}
}

func asJSON(value any) (any, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", err, ErrUnknownOutcome)
	}
	doc, err := jsondoc.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", err, ErrUnknownOutcome)
	}
	return doc.Root.Value(), nil
}

// ToolReport is the outcome of Agent.CallTool.
type ToolReport struct {
	OK     bool   `json:"ok"`
	Result any    `json:"result,omitempty"`
	Error  string `json:"error,omitempty"`
	// State is what a new call's state would be afterwards.
	State map[string]any `json:"state"`
}

// CallTool runs one tool through its binding, outside any call and so past every gate, to try it.
// seed overlays the state's defaults. An error means that nothing ran.
func (a *Agent) CallTool(ctx context.Context, name string, args, seed map[string]any) (*ToolReport, error) {
	t := a.tools[name]
	if t == nil || t.source == nil {
		return nil, fmt.Errorf("there is no tool '%s'; there are: %s", name, strings.Join(names(a.sorted), ", "))
	}
	program := a.program
	if t.skill != "" {
		program, _ = engine.Compile(a.skills.Skill(t.skill).Agent())
	}
	machine := program.New(seed)
	machine.Start()
	if err := a.vet(t, ToolCall{Name: name, Args: args}, machine.State); err != nil {
		return nil, err
	}
	result, err := a.execute(ctx, t, a.callMemory(nil), args, machine.State())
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
