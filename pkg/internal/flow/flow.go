// Package flow compiles a graph of steps and tracks which are done and which tools may run.
// It reads state and never writes it. [Compile] gives a [Flow], and a [Marking] is one run of it.
package flow

import (
	"slices"

	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// Tool numbers a tool name. All the flows of one program share the numbering.
type Tool int32

// NoTool stands for any name that the program never mentions.
const NoTool Tool = -1

// Symbols holds the names of one program. It is read-only once that is compiled.
type Symbols struct {
	Keys      state.Keys
	ToolNames []string
	tools     map[string]Tool
}

// InternTool returns the number of a tool, adding it if it is new.
func (y *Symbols) InternTool(name string) Tool {
	tool, ok := y.tools[name]
	if !ok {
		if y.tools == nil {
			y.tools = map[string]Tool{}
		}
		tool = Tool(len(y.ToolNames))
		y.tools[name], y.ToolNames = tool, append(y.ToolNames, name)
	}
	return tool
}

// Tool returns the number of a tool, or NoTool.
func (y *Symbols) Tool(name string) Tool {
	if tool, ok := y.tools[name]; ok {
		return tool
	}
	return NoTool
}

// InternKeys interns each name.
func (y *Symbols) InternKeys(names ...string) []state.Key {
	keys := make([]state.Key, len(names))
	for i, name := range names {
		keys[i] = y.Keys.Intern(name)
	}
	return keys
}

// Flow is a compiled spec.Flow. Steps are named by their index.
type Flow struct {
	Steps    []Step
	Resets   []Reset
	Required []int
	// Rules has an entry for each tool that a step or a constraint names.
	Rules map[Tool]*ToolRule

	index map[string]int
}

// Step is a compiled spec.Step.
type Step struct {
	*spec.Step
	Edges []Edge
	// Before are steps that must be done whatever the join.
	Before     []int
	Gate, Done *Guard
	// Allow and Deny are sorted.
	Allow, Deny []Tool
	// Successors are the steps with an edge from this one.
	Successors []int

	dependents []int // every step that this one's completion can affect
}

// Edge is a compiled spec.Edge.
type Edge struct {
	From int
	When *Guard
}

// Reset reopens steps when its guard becomes true.
type Reset struct {
	When  *Guard
	Steps []int
	// Downstream means the steps that follow Steps, rather than Steps themselves.
	// They are found when it fires, since a list for each step would be quadratic.
	Downstream bool
}

// ToolRule is what a flow's constraints say about one tool.
type ToolRule struct {
	Once, Ambient bool
	Gates         []*Guard
}

// Find returns the index of a step, or NoStep. A nil flow has no steps.
func (f *Flow) Find(id string) int {
	if f != nil {
		if step, ok := f.index[id]; ok {
			return step
		}
	}
	return NoStep
}

// IDs names some steps. The result is never nil.
func (f *Flow) IDs(steps []int) []string {
	ids := make([]string, len(steps))
	for i, step := range steps {
		ids[i] = f.Steps[step].ID
	}
	return ids
}

// Downstream returns every step that can be reached from one of sources.
func (f *Flow) Downstream(sources []int) []int {
	if len(sources) == 0 {
		return nil
	}
	seen := make([]bool, len(f.Steps))
	queue := slices.Clone(sources)
	for i := 0; i < len(queue); i++ {
		for _, next := range f.Steps[queue[i]].Successors {
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return queue[len(sources):]
}

// Allows reports whether the step lists tool in "allow".
func (s *Step) Allows(tool Tool) bool {
	_, found := slices.BinarySearch(s.Allow, tool)
	return found
}
