package engine

import (
	"maps"
	"slices"

	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// Program is a compiled spec. It is immutable, and safe for concurrent use.
type Program struct {
	agent    *spec.Agent
	symbols  flow.Symbols
	plan     *conversation.Plan
	tools    map[string]*spec.Tool
	commits  []bool // by tool
	computed []computed
	watchers []watcher
	patterns []pattern
	phases   []phase

	initialPhase int
	published    []publishedKey
}

// Compile checks an agent's structure and reports every fault in it. The program is nil unless
// all are warnings. For a skill, compile its Agent. A spec that compiles may still be invalid,
// for instance by naming a tool that it does not declare: package check has the other rules.
func Compile(agent *spec.Agent) (*Program, spec.Faults) {
	p := &Program{agent: agent, tools: make(map[string]*spec.Tool, len(agent.Tools))}
	for i := range slices.Backward(agent.Tools) {
		p.tools[agent.Tools[i].Name] = &agent.Tools[i]
	}
	var faults spec.Faults
	p.plan, faults = conversation.Compile(agent, &p.symbols)
	faults = slices.Concat(faults, p.compilePhases(), p.compilePatterns(), p.compileComputed())
	if slices.ContainsFunc(faults, func(fault spec.Fault) bool { return !fault.Warning }) {
		return nil, faults
	}
	p.compileWatchers()
	p.findPublished()
	p.findCommits()
	return p, faults
}

func (p *Program) findCommits() {
	var commits []flow.Tool
	for _, policy := range p.policies() {
		if policy.Kind == "commit" {
			commits = append(commits, p.symbols.InternTool(policy.Tool))
		}
	}
	p.commits = make([]bool, len(p.symbols.ToolNames))
	for _, tool := range commits {
		p.commits[tool] = true
	}
	for _, layer := range p.plan.Layers {
		for tool, rule := range layer.Graph.Rules {
			p.commits[tool] = p.commits[tool] || rule.Once
		}
	}
}

// Agent returns the spec that p was compiled from.
func (p *Program) Agent() *spec.Agent { return p.agent }

// Tool returns a declared tool, or nil.
func (p *Program) Tool(name string) *spec.Tool { return p.tools[name] }

// Commits reports whether a tool must not be repeated on a guess: a stage commits it,
// or a "once" or a commit policy names it.
func (p *Program) Commits(name string) bool {
	tool := p.symbols.Tool(name)
	return tool != flow.NoTool && p.commits[tool]
}

// Writes returns what a tool's success writes to state: its set_state, and the result if it saves it.
func (p *Program) Writes(name string, result any) map[string]any {
	writes := map[string]any{}
	if tool := p.tools[name]; tool != nil {
		maps.Copy(writes, tool.SetState)
		if tool.SaveResponseAs != "" {
			writes[tool.SaveResponseAs] = result
		}
	}
	return writes
}

// New returns a machine whose state is the spec's defaults, overlaid by seed.
// Neither fires a watcher. Its first event must be Start.
func (p *Program) New(seed map[string]any) *Machine {
	m := p.blank()
	for key, field := range p.agent.State {
		if field.Default != nil {
			m.state.PutName(key, state.Holding(field.Default))
		}
	}
	m.write(seed)
	m.rememberWatched()
	return m
}

func (p *Program) blank() *Machine {
	return &Machine{
		program: p, state: state.New(&p.symbols.Keys), stack: p.plan.NewStack(), phase: p.initialPhase,
		watched: make([]any, len(p.watchers)), streaks: make([]streak, len(p.patterns)), stalls: make([]uint32, len(p.phases)),
	}
}
