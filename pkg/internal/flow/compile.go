package flow

import (
	"slices"

	"github.com/adk/adk/pkg/spec"
)

// The rules that compiling a flow can break.
const (
	RuleDuplicateStep   = "duplicate_step"
	RuleUnknownStep     = "unknown_step"
	RuleNeverDone       = "never_done"
	RuleNoCompletion    = "no_completion"
	RuleCycle           = "cycle"
	RuleUnguardedCommit = "unguarded_commit"
)

// Compiler builds one Flow and collects its faults.
type Compiler struct {
	*Symbols
	Flow   *Flow
	Faults spec.Faults

	ids   []string
	order []precedence
}

// Compile resolves the names in source. The flow is usable only if every fault is a warning.
func Compile(source *spec.Flow, symbols *Symbols) *Compiler {
	f := &Flow{
		Steps: make([]Step, len(source.Steps)), Rules: map[Tool]*ToolRule{}, index: make(map[string]int, len(source.Steps)),
	}
	c := &Compiler{Symbols: symbols, Flow: f, ids: make([]string, len(source.Steps))}
	for i := range source.Steps {
		step := &source.Steps[i]
		if f.Find(step.ID) != NoStep {
			c.fail(step.At("id").Fault(RuleDuplicateStep, "the id '%s' is already in use", step.ID))
		} else {
			f.index[step.ID] = i
		}
		f.Steps[i].Step, c.ids[i] = step, step.ID
	}
	for i := range f.Steps {
		c.step(i)
	}
	for i := range source.Constraints {
		c.constraint(&source.Constraints[i])
	}
	for _, name := range source.Ambient {
		c.rule(name).Ambient = true
	}
	c.confirm(source)
	c.findCycle()
	return c
}

func (c *Compiler) fail(fault spec.Fault) { c.Faults = append(c.Faults, fault) }

// UnknownStep is the fault of naming a step that is not among ids.
func UnknownStep(id string, at spec.Origin, ids []string) spec.Fault {
	return at.Fault(RuleUnknownStep, "no step or stage in this flow has the id '%s'", id).Among(ids)
}

func (c *Compiler) find(id string, at spec.Origin) (step int, ok bool) {
	step = c.Flow.Find(id)
	if step == NoStep {
		c.fail(UnknownStep(id, at, c.ids))
	}
	return step, step != NoStep
}

func (c *Compiler) findAll(ids []string, list spec.Origin) []int {
	var steps []int
	for i, id := range ids {
		if step, ok := c.find(id, list.Index(i)); ok {
			steps = append(steps, step)
		}
	}
	return steps
}

func (c *Compiler) rule(name string) *ToolRule {
	tool := c.InternTool(name)
	if c.Flow.Rules[tool] == nil {
		c.Flow.Rules[tool] = &ToolRule{}
	}
	return c.Flow.Rules[tool]
}

func (c *Compiler) toolSet(names []string) []Tool {
	tools := make([]Tool, len(names))
	for i, name := range names {
		c.rule(name)
		tools[i] = c.Tool(name)
	}
	slices.Sort(tools)
	return tools
}

// guard compiles a guard of the step owner, or of no step, whose "done" atoms must all resolve.
func (c *Compiler) guard(source *spec.Guard, owner int) *Guard {
	g := c.CompileGuard(source, c.Flow)
	g.Atoms(func(atom *Guard) {
		if atom.Op != Done {
			return
		}
		if step, ok := c.find(atom.Source.Done, atom.Source.At("done")); ok && owner != NoStep {
			c.affects(step, owner)
		}
	})
	return g
}

// Trigger compiles the guard of a reset or a digression. The format accepts an
// unknown step there, so that is only a warning.
func (c *Compiler) Trigger(source *spec.Guard) *Guard {
	g := c.CompileGuard(source, c.Flow)
	g.Atoms(func(atom *Guard) {
		if atom.Op == Done && atom.Step == NoStep {
			c.fail(atom.Source.At("done").Fault(RuleNeverDone,
				"no step or stage in the main flow has the id '%s', so it is never done", atom.Source.Done).Among(c.ids).AsWarning())
		}
	})
	return g
}

func (c *Compiler) affects(step, dependent int) {
	c.Flow.Steps[step].dependents = append(c.Flow.Steps[step].dependents, dependent)
}

func (c *Compiler) step(i int) {
	step := &c.Flow.Steps[i]
	for _, edge := range step.After {
		from, ok := c.find(edge.Step, edge.At("step"))
		when := c.guard(edge.When, i)
		if ok {
			step.Edges = append(step.Edges, Edge{from, when})
			c.Flow.Steps[from].Successors = append(c.Flow.Steps[from].Successors, i)
			c.precedes(from, i, edge.At("step"))
		}
	}
	step.Gate, step.Done = c.guard(step.Step.Gate, i), c.guard(step.Step.Done, i)
	step.Allow, step.Deny = c.toolSet(step.Step.Allow), c.toolSet(step.Step.Deny)
	if step.Terminal {
		step.Done = nil
	} else if step.Done == nil {
		c.fail(step.Fault(RuleNoCompletion, "'%s' can never finish: it is not terminal, and nothing says when it is done", step.ID))
	}
}

func (c *Compiler) constraint(source *spec.Constraint) {
	at := source.At(source.Kind)
	switch source.Kind {
	case "once":
		c.rule(source.Once).Once = true
	case "never_until":
		rule := c.rule(source.NeverUntil.Tool)
		rule.Gates = append(rule.Gates, c.guard(&source.NeverUntil.Until, NoStep))
	case "before":
		if pair := c.findAll(source.Before, at); len(pair) == 2 {
			c.Flow.Steps[pair[1]].Before = append(c.Flow.Steps[pair[1]].Before, pair[0])
			c.precedes(pair[0], pair[1], at)
		}
	case "require":
		c.Flow.Required = append(c.Flow.Required, c.findAll(source.Require, at)...)
	case "reset":
		steps := c.findAll(source.Reset.Steps, at.At("steps"))
		c.Flow.Resets = append(c.Flow.Resets, Reset{When: c.Trigger(&source.Reset.When), Steps: steps})
	}
}

func (c *Compiler) confirm(source *spec.Flow) {
	for i, name := range source.ConfirmTools {
		switch gates := c.rule(name).Gates; {
		case gates == nil:
			c.fail(source.At("confirm_tools").Index(i).Fault(RuleUnguardedCommit,
				"'%s' needs confirmation, but no never_until constraint guards it", name))
		case gates[0].Source.Kind == "always":
			c.fail(gates[0].Source.Fault(RuleUnguardedCommit, "'%s' needs confirmation, but its gate always holds", name))
		}
	}
}
