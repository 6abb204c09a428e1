package sim

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/spec"
	"github.com/adk/adk/pkg/task"
)

// fixtures are what a step says that extractors and a tool will do. Each is removed as it is used.
type fixtures struct {
	results   map[string]any
	errors    map[string]string
	toolError *string
}

// job is a service's request, with the fixtures that it has claimed.
type job struct {
	task.Effect
	results  map[string]any
	failures map[string]error
}

// hold says which work a step defers.
type hold struct{ tools, jobs bool }

func (p *taskPlayer) loadFixtures(step *spec.TaskStep) {
	p.fixtures = fixtures{maps.Clone(step.Extraction), maps.Clone(step.ExtractionErrors), step.ToolError}
	for _, name := range slices.Sorted(maps.Keys(step.ExtractionErrors)) {
		if _, both := step.Extraction[name]; both {
			p.failf("the extractor '%s' has both a result and an error", name)
			delete(p.fixtures.results, name)
		}
	}
}

func (p *taskPlayer) reportUnusedFixtures() {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(p.fixtures.results)), slices.Sorted(maps.Keys(p.fixtures.errors))) {
		p.failf("unused controlled extraction '%s': no extractor of that name ran in this step%s", name, p.deferred())
	}
	if p.fixtures.toolError != nil {
		p.failf("unused tool_error: no tool ran in this step%s", p.deferred())
	}
}

// perform does what effects ask, and what follows from that, until nothing is ready.
func (p *taskPlayer) perform(effects []task.Effect, held hold) {
	for ; len(effects) > 0; effects = effects[1:] {
		switch effect := effects[0]; effect.Kind {
		case task.RunTool:
			if held.tools {
				p.tools[effect.Operation.ID] = effect
			} else {
				effects = append(effects, p.runTool(effect)...)
			}
		case task.Extract, task.Project, task.Ingest, task.Remember:
			if j := p.claimFixtures(effect); held.jobs {
				p.jobs[effect.Owner.Operation] = j
			} else {
				effects = append(effects, p.runJob(j)...)
			}
		case task.Context:
			p.note("Context", effect)
		case task.Prompt:
			p.note("Prompt", effect)
		case task.Error:
			p.note("Error", effect)
			p.failf("a service of %s failed: %s", effect.Owner.Task, effect.Text)
		default: // the rest only report what the runtime's status shows
		}
	}
}

func (p *taskPlayer) note(kind string, effect task.Effect) {
	p.services = append(p.services, ServiceEffect{effect.Owner, map[string]string{kind: effect.Text}})
}

func (p *taskPlayer) runTool(effect task.Effect) []task.Effect {
	id, failure := effect.Operation.ID, p.fixtures.toolError
	if !p.runtime.Begin(id) {
		return nil
	}
	if p.fixtures.toolError = nil; failure != nil {
		return p.runtime.ToolFailed(id, *failure)
	}
	return p.runtime.ToolSucceeded(id, effect.Tool.MockResult())
}

func (p *taskPlayer) claimFixtures(effect task.Effect) job {
	j := job{effect, map[string]any{}, map[string]error{}}
	for _, extraction := range effect.Extractions {
		name := extraction.Extractor.Name
		if result, given := p.fixtures.results[name]; given {
			j.results[name] = result
		} else if message, given := p.fixtures.errors[name]; given {
			j.failures[name] = errors.New(message)
		} else if said := lastSaid(extraction.Window); len(strings.Fields(said)) >= wordsThatNeedAFixture {
			p.failf("missing controlled extraction '%s': it would read %q, so give its result in \"extraction\"", name, said)
		}
		delete(p.fixtures.results, name)
		delete(p.fixtures.errors, name)
	}
	return j
}

// wordsThatNeedAFixture lets a script say "um" without spelling out that nothing was found.
const wordsThatNeedAFixture = 3

func lastSaid(window []engine.Exchange) string {
	for _, exchange := range slices.Backward(window) {
		if strings.TrimSpace(exchange.User) != "" {
			return exchange.User
		}
	}
	return ""
}

func (p *taskPlayer) runJob(j job) []task.Effect {
	if j.Kind != task.Extract {
		return p.runtime.Recalled(j.Owner, p.memory[j.Skill.Name], nil)
	}
	effects := p.runtime.Extracted(j.Owner, j.results, j.failures)
	// The errors that the script asked for come first, and are no fault of the spec.
	scripted := min(len(j.failures), len(effects))
	for _, effect := range effects[:scripted] {
		p.note("Error", effect)
	}
	return effects[scripted:]
}

func (p *taskPlayer) finishTool(id string) {
	effect, held := p.tools[id]
	if !held {
		p.failf("no deferred invocation '%s'%s", id, p.deferred())
		return
	}
	delete(p.tools, id)
	p.perform(p.runTool(effect), hold{})
}

func (p *taskPlayer) finishJob(id string) {
	j, held := p.jobs[id]
	if !held {
		p.failf("no deferred service '%s'%s", id, p.deferred())
		return
	}
	delete(p.jobs, id)
	p.perform(p.runJob(j), hold{})
}

// deferred ends a message with the work that is being held, if there is any.
func (p *taskPlayer) deferred() string {
	ids := slices.Concat(slices.Sorted(maps.Keys(p.tools)), slices.Sorted(maps.Keys(p.jobs)))
	if len(ids) == 0 {
		return ""
	}
	return "; deferred: " + brief(ids, ", ", func(id string) string { return id })
}
