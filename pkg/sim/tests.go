package sim

import (
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

var testForm = form{
	kind:     KindTest,
	embedded: embeddedTests,
	read:     readAs(testCase),
	readOne:  func(node *jsondoc.Node) (event, spec.Faults) { return spec.Decode[spec.Event](node) },
	start:    startTest,
}

func testCase(test *spec.Test) Case {
	return Case{Kind: KindTest, Name: test.Name, Skill: test.Skill, origin: test.Origin, events: eventsOf(test.Script)}
}

func embeddedTests(agent *spec.Agent) []Case {
	cases := casesOf(agent.Tests, testCase)
	for i := range agent.Skills {
		skill := &agent.Skills[i]
		for _, c := range casesOf(skill.Tests, testCase) {
			c.Name = skill.Name + "/" + c.Name
			if c.Skill == "" {
				c.Skill = skill.Name
			}
			cases = append(cases, c)
		}
	}
	return cases
}

type testPlayer struct {
	rig
	// refused is set if the last event was a tool call that was not admitted.
	refused bool
}

func startTest(s *Suite, skill string) (player, outcome, error) {
	r, err := s.newRig(skill)
	if err != nil {
		return nil, outcome{}, err
	}
	p := &testPlayer{rig: r}
	p.take(p.machine.Latch())
	return p, p.finish(), nil
}

func (p *testPlayer) play(e, next event) outcome {
	p.refused = false
	switch line := e.(*spec.Event); line.Kind {
	case "user":
		p.take(p.machine.Turn(true))
	case "set":
		p.take(p.machine.Set(line.Set))
		p.take(p.machine.Latch())
	case "tool":
		p.call(line.Tool, expectsRefusal(e, next))
	case "expect":
		p.expect(line.Expect)
	default:
		p.failf("there is no event called '%s'", line.Kind)
	}
	return p.finish()
}

func (p *testPlayer) call(name string, mayBeRefused bool) {
	if p.refused = !p.machine.Admits(name); p.refused {
		if !mayBeRefused {
			p.failf("tool '%s' was blocked: %s", name, p.refusal(name))
		}
		return
	}
	var writes map[string]any
	if tool := p.program.Tool(name); tool != nil {
		writes = tool.SetState
	}
	p.take(p.machine.ToolSucceeded(name, writes))
}

// expectsRefusal reports whether next expects the tool that call calls to be blocked.
func expectsRefusal(call, next event) bool {
	following, _ := next.(*spec.Event)
	return following != nil && following.Expect != nil && slices.Contains(following.Expect.Blocked, call.(*spec.Event).Tool)
}

func (p *testPlayer) expect(want *spec.Expectation) {
	p.expectDone(want.Done)
	p.expectActive(want.Active)
	for _, tool := range want.Allowed {
		p.expectAllowed(tool)
	}
	for _, tool := range want.Blocked {
		p.expectBlocked(tool)
	}
	if len(want.State) > 0 {
		for _, key := range slices.Sorted(maps.Keys(want.State)) {
			p.expectState(key, want.State[key])
		}
	}
	if want.Complete != nil {
		p.expectComplete(*want.Complete)
	}
}

func (p *testPlayer) label(e event) string {
	line := e.(*spec.Event)
	switch line.Kind {
	case "user":
		return "user: " + line.User
	case "set":
		return "set: " + strings.Join(slices.Sorted(maps.Keys(line.Set)), ", ")
	case "tool":
		return "tool: " + line.Tool
	}
	return line.Kind
}
