package sim

import (
	"errors"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

var taskForm = form{
	kind:     KindTaskScenario,
	stops:    true,
	embedded: func(agent *spec.Agent) []Case { return casesOf(agent.TaskScenarios, taskScenario) },
	read:     readAs(taskScenario),
	readOne:  func(node *jsondoc.Node) (event, spec.Faults) { return spec.Decode[spec.TaskStep](node) },
	start:    startTasks,
}

func taskScenario(scenario *spec.TaskScenario) Case {
	return Case{Kind: KindTaskScenario, Name: scenario.Name, origin: scenario.Origin, events: eventsOf(scenario.Steps)}
}

// startTasks fails the scenario, so that one which was not played never counts as passed.
func startTasks(*Suite, string) (player, outcome, error) {
	return nil, outcome{}, errors.New("this build cannot replay task scenarios")
}
