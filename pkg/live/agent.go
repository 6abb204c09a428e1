package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/engine"
	"github.com/adk/adk/pkg/internal/schema"
	"github.com/adk/adk/pkg/live/internal/binding"
	"github.com/adk/adk/pkg/live/internal/gemini"
	"github.com/adk/adk/pkg/spec"
	"github.com/adk/adk/pkg/task"
)

var (
	// ErrMockCommit is wrapped by Open under Options.RefuseMockCommits.
	ErrMockCommit = errors.New("a commit tool is still a mock")
	// ErrNotAllowed is wrapped by Open when Options.AllowCommand refuses an MCP command,
	// or the spec names an extraction model by a path that it may not use.
	ErrNotAllowed = binding.ErrNotAllowed
)

// Agent is a spec that is ready to take calls. It is safe for concurrent use.
type Agent struct {
	spec    *spec.Agent
	runtime *spec.Runtime // never nil
	program *engine.Program
	skills  *task.Program // nil for a spec without them
	options Options

	endpoint *gemini.Endpoint // nil under StreamModel
	model    gemini.Model
	denoise  []string
	bindings *binding.Set
	sessions *Sessions
	tools    map[string]*tool
	sorted   []*tool
	// results validates what extractors return, by their schema's place in the document.
	results map[spec.Origin]*schema.Schema
	notes   []string // warnings for the start of each call
}

// Open prepares a program, which should be that of a valid check.Report, and starts the MCP
// servers whose tools it must list. It does not yet contact the provider.
func Open(ctx context.Context, program *engine.Program, options Options) (*Agent, error) {
	if program == nil {
		return nil, errors.New("the spec has errors, so it has no program to run")
	}
	if options.Getenv == nil {
		options.Getenv = os.Getenv
	}
	options.ToolTimeout = cmp.Or(options.ToolTimeout, binding.DefaultTimeout)
	a := &Agent{spec: program.Agent(), runtime: cmp.Or(program.Agent().Runtime, &spec.Runtime{}), program: program, options: options}
	if err := errors.Join(a.chooseModel(), a.compileSkills(), a.compileExtractors(), a.openSessions()); err != nil {
		return nil, err
	}
	if err := a.bind(ctx); err != nil {
		return nil, err
	}
	err := a.collectTools()
	if err == nil {
		err = a.checkTools()
	}
	if err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

// Close stops the agent's MCP servers. Its calls must have ended.
func (a *Agent) Close() { a.bindings.Close() }

// Warnings says what the sandbox disabled, and which settings have no effect. Each call repeats them as events.
func (a *Agent) Warnings() []string { return slices.Clone(a.notes) }

// Hears reports whether the agent's calls take audio.
func (a *Agent) Hears() bool { return a.endpoint != nil }

// Speaks reports whether they give it.
func (a *Agent) Speaks() bool { return a.Hears() && a.spec.Modality == "audio" }

func (a *Agent) chooseModel() (err error) {
	getenv := a.options.Getenv
	name := cmp.Or(a.options.Model, getenv("GEMINI_LIVE_MODEL"), getenv("GEMINI_MODEL"), DefaultModel)
	if name == StreamModel {
		a.model.Name = name
		return nil
	}
	if a.endpoint, err = gemini.Configure(getenv); err != nil {
		return err
	}
	a.model = a.endpoint.Model(name)
	a.notes = gemini.Dropped(a.model, a.spec)
	return nil
}

func (a *Agent) bind(ctx context.Context) (err error) {
	options := a.options
	a.findDenoiser()
	limits := binding.Options{Dir: options.ToolsDir, AllowEnv: options.AllowEnv, AllowCommand: options.AllowCommand, Timeout: options.ToolTimeout}
	if options.Sandbox {
		limits.Sandbox = binding.SandboxFromEnv()
	}
	if a.bindings, err = binding.Open(ctx, a.spec, limits); err != nil {
		return err
	}
	a.notes = append(a.notes, a.bindings.Disabled()...)
	return nil
}

func (a *Agent) compileSkills() error {
	if len(a.spec.Skills) == 0 {
		return nil
	}
	var faults spec.Faults
	a.skills, faults = task.Compile(a.spec)
	return faults.Err()
}

func (a *Agent) compileExtractors() (err error) {
	extractors := slices.Clone(a.spec.Extract)
	for i := range a.spec.Skills {
		extractors = append(extractors, a.spec.Skills[i].Extract...)
	}
	if err := a.checkModelName(cmp.Or(a.spec.Models, &spec.Models{}).Extraction); err != nil {
		return err
	}
	a.results = map[spec.Origin]*schema.Schema{}
	for _, extractor := range extractors {
		if err := a.checkModelName(extractor.Model); err != nil {
			return err
		}
		if a.results[extractor.Origin], err = schema.Compile(withoutRequired(extractor.Schema)); err != nil {
			return fmt.Errorf("the schema of the extractor '%s': %w", extractor.Name, err)
		}
	}
	return nil
}

// checkTools judges the tools as a whole, now that those of MCP servers are known.
func (a *Agent) checkTools() error {
	for _, name := range slices.Sorted(maps.Keys(a.options.Tools)) {
		if a.tools[name] == nil || a.tools[name].source == nil {
			return fmt.Errorf("there is a function for the tool '%s', which the spec does not declare", name)
		}
	}
	var mocks []string
	for _, tool := range a.sorted {
		if tool.commits && tool.mock {
			mocks = append(mocks, tool.Name)
		}
	}
	if a.options.RefuseMockCommits && mocks != nil {
		return fmt.Errorf("%w: %s", ErrMockCommit, strings.Join(mocks, ", "))
	}
	return a.checkListed()
}

// checkListed finds a name that was left for an MCP server to supply, and that none did.
// Were it a misspelling, the real tool would run with no gate.
func (a *Agent) checkListed() (err error) {
	if len(a.spec.MCP) == 0 || len(a.bindings.Disabled()) > 0 {
		return nil
	}
	for _, section := range []any{a.spec.Flow, a.spec.Conversation} {
		spec.Refs(section, func(ref spec.Ref) {
			if ref.Kind == "tool" && a.tools[ref.Name] == nil && err == nil {
				err = fmt.Errorf("the spec names the tool '%s', which it does not declare and no MCP server lists", ref.Name)
			}
		})
	}
	return err
}

func (a *Agent) instruction() string {
	if strings.TrimSpace(a.spec.Instruction) == "" {
		return "Follow the conversation flow you are given."
	}
	return a.spec.Instruction
}
