package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/schema"
	"github.com/adk/adk/pkg/internal/toolset"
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
	for _, source := range toolset.OfMemory(a.spec.Memory) {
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
		function: gemini.Function{Background: toolset.InBackground(source)}, commits: a.program.Commits(source.Name),
	}
}

func (a *Agent) noSuchTool(name string) error {
	return fmt.Errorf("there is no tool '%s'; there are: %s", name, cmp.Or(strings.Join(names(a.sorted), ", "), "none"))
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

// execute runs a tool's binding. Nothing else does.
func (a *Agent) execute(ctx context.Context, t *tool, memory Memory, call Invocation) (any, error) {
	function := a.options.Tools[t.Name]
	if function == nil && t.memory {
		function = memoryTool(memory, t.source.Name)
	}
	if function == nil {
		return a.bindings.Call(ctx, t.source, call.Args, call.State)
	}
	result, err := contain(ctx, a.options.ToolTimeout, func(ctx context.Context) (any, error) { return function(ctx, call) })
	if errors.As(err, new(unfinished)) {
		err = fmt.Errorf("%w: %w", err, ErrUnknownOutcome)
	}
	return result, err
}
