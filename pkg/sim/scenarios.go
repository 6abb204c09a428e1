package sim

import (
	"fmt"
	"strings"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

var scenarioForm = form{
	kind:     KindScenario,
	stops:    true,
	embedded: func(agent *spec.Agent) []Case { return casesOf(agent.Scenarios, Scenario) },
	read:     readAs(Scenario),
	readOne:  func(node *jsondoc.Node) (event, spec.Faults) { return spec.Decode[spec.ScenarioStep](node) },
	start:    startScenario,
}

// Scenario makes a case of a scenario that was built in code, such as one from prove.Fill.
func Scenario(scenario *spec.Scenario) Case {
	return Case{Kind: KindScenario, Name: scenario.Name, Skill: scenario.Skill, origin: scenario.Origin, events: eventsOf(scenario.Steps)}
}

type scenarioPlayer struct {
	rig
	turns uint64
	// due holds the scheduled tools, by the turn at which they succeed.
	due map[uint64][]string
}

func startScenario(s *Suite, skill string) (player, outcome, error) {
	r, err := s.newRig(skill)
	p := &scenarioPlayer{rig: r}
	return p, p.finish(), err
}

func (p *scenarioPlayer) play(e, _ event) outcome {
	if step := e.(*spec.ScenarioStep); strings.HasPrefix(step.Kind, "expect_") {
		p.expect(step)
	} else {
		p.act(step)
	}
	return p.finish()
}

func (p *scenarioPlayer) act(step *spec.ScenarioStep) {
	switch step.Kind {
	case "turn", "uncounted_turn":
		p.endTurn(step.Kind == "turn")
	case "user":
		p.take(p.machine.Heard(step.User))
		p.endTurn(true)
	case "latch":
		p.take(p.machine.Latch())
	case "interrupt":
		p.take(p.machine.Interrupted())
	case "set":
		p.take(p.machine.Set(map[string]any{step.Set.Key: step.Set.Value}))
	case "remove":
		p.take(p.machine.Remove(step.Remove.Key))
	case "tool_ok":
		p.endCall(step.ToolOK, true)
		p.endTurn(true)
	case "tool_failed":
		p.endCall(step.ToolFailed, false)
	case "tool_result":
		p.endCall(step.ToolResult.Tool, step.ToolResult.OK)
	case "schedule_tool":
		if p.due == nil {
			p.due = map[uint64][]string{}
		}
		turn := p.turns + uint64(max(step.ScheduleTool.After, 1))
		p.due[turn] = append(p.due[turn], step.ScheduleTool.Tool)
	default:
		p.failf("there is no step called '%s'", step.Kind)
	}
}

func (p *scenarioPlayer) endCall(tool string, ok bool) {
	if ok {
		p.take(p.machine.ToolSucceeded(tool, nil))
	} else {
		p.take(p.machine.ToolFailed(tool))
	}
}

func (p *scenarioPlayer) endTurn(counted bool) {
	p.turns++
	for _, tool := range p.due[p.turns] {
		p.endCall(tool, true)
	}
	delete(p.due, p.turns)
	p.take(p.machine.Turn(counted))
}

func (p *scenarioPlayer) expect(step *spec.ScenarioStep) {
	switch step.Kind {
	case "expect_active":
		p.expectActive(step.ExpectActive)
	case "expect_done":
		p.expectDone(step.ExpectDone)
	case "expect_idle":
		p.expectIdle()
	case "expect_allowed":
		p.expectAllowed(step.ExpectAllowed)
	case "expect_denied":
		p.expectBlocked(step.ExpectDenied)
	case "expect_slot":
		p.expectState(step.ExpectSlot.Key, step.ExpectSlot.Value)
	case "expect_complete":
		p.expectComplete(true)
	default:
		p.failf("there is no step called '%s'", step.Kind)
	}
}

func (p *scenarioPlayer) label(e event) string {
	step := e.(*spec.ScenarioStep)
	operand := step.User + step.ToolOK + step.ToolFailed + step.ExpectAllowed + step.ExpectDenied // at most one is set
	switch step.Kind {
	case "set":
		operand = step.Set.Key
	case "remove":
		operand = step.Remove.Key
	case "expect_slot":
		operand = step.ExpectSlot.Key
	case "tool_result":
		operand = fmt.Sprintf("%s, ok %t", step.ToolResult.Tool, step.ToolResult.OK)
	case "schedule_tool":
		operand = fmt.Sprintf("%s, after %d", step.ScheduleTool.Tool, step.ScheduleTool.After)
	case "expect_active":
		operand = strings.Join(step.ExpectActive, ", ")
	case "expect_done":
		operand = strings.Join(step.ExpectDone, ", ")
	}
	if operand == "" {
		return step.Kind
	}
	return step.Kind + ": " + operand
}
