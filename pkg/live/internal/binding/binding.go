// Package binding runs a spec's tools: as mocks, over HTTP or on MCP servers.
// It knows nothing of gates, so whoever calls it must have asked the engine first.
package binding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/spec"
)

// Limits on one call.
const (
	DefaultTimeout = 30 * time.Second
	maxReply       = 4 << 20
)

// ErrUnknownOutcome marks a failure after which the tool may still have taken effect.
var ErrUnknownOutcome = errors.New("the outcome is unknown")

// Options are the operator's choices.
type Options struct {
	// Dir is where MCP commands start.
	Dir string
	// AllowEnv names the variables that {env.NAME} may read.
	AllowEnv []string
	// Sandbox, if set, turns every binding that it does not list into a mock.
	Sandbox *Sandbox
	// Timeout limits one call. Zero means DefaultTimeout.
	Timeout time.Duration
	// AllowCommand, if set, must accept every MCP command that the spec could start.
	AllowCommand func(command string) bool
}

// Set holds one spec's bindings. It is safe for concurrent use.
type Set struct {
	options  Options
	secrets  secrets
	commits  commits
	mocked   map[identity]bool
	disabled []string
	listed   []spec.Tool

	mu      sync.Mutex
	servers map[string]*server
	closed  bool
}

// identity tells tools apart by their binding, since a skill's tools are passed around as copies.
type identity struct {
	name, mcp string
	http      *spec.HTTP
}

func identify(tool *spec.Tool) identity { return identity{tool.Name, tool.MCP, tool.HTTP} }

func isBound(tool *spec.Tool) bool { return tool.HTTP != nil || strings.TrimSpace(tool.MCP) != "" }

// Open prepares an agent's bindings, and lists the tools of its top-level MCP servers.
// Other servers start when one of their tools is first called.
func Open(ctx context.Context, agent *spec.Agent, options Options) (*Set, error) {
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	s := &Set{options: options, commits: findCommits(agent), mocked: map[identity]bool{}, servers: map[string]*server{}}
	entries := agent.MCP
	if options.Sandbox != nil {
		entries = s.confine(agent)
	} else {
		s.secrets = readSecrets(options.AllowEnv)
	}
	if err := s.checkCommands(agent, entries); err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if err := s.list(ctx, agent, entry); err != nil {
			s.Close()
			return nil, s.secrets.maskError(fmt.Errorf("listing the tools of the MCP server '%s': %w", entry, err))
		}
	}
	if len(s.disabled) > 0 {
		s.mockCommits(agent)
	}
	return s, nil
}

// ErrNotAllowed is wrapped by Open when Options.AllowCommand refuses a command.
var ErrNotAllowed = errors.New("not allowed")

func (s *Set) checkCommands(agent *spec.Agent, entries []string) error {
	if s.options.AllowCommand == nil {
		return nil
	}
	entries = append([]string(nil), entries...)
	eachTool(agent, func(tool *spec.Tool, _ string) {
		if !s.IsMock(tool) {
			entries = append(entries, tool.MCP)
		}
	})
	for _, entry := range entries {
		if entry = strings.TrimSpace(entry); entry != "" && !isURL(entry) && !s.options.AllowCommand(entry) {
			return fmt.Errorf("%w: the spec would start the MCP command '%s', which the operator has not listed", ErrNotAllowed, entry)
		}
	}
	return nil
}

// eachTool visits the root's tools and the skills', with the name by which the model knows each.
func eachTool(agent *spec.Agent, visit func(tool *spec.Tool, name string)) {
	for i := range agent.Tools {
		visit(&agent.Tools[i], agent.Tools[i].Name)
	}
	for i := range agent.Skills {
		skill := &agent.Skills[i]
		for j := range skill.Tools {
			visit(&skill.Tools[j].Tool, toolset.Qualified(skill.Name, skill.Tools[j].Name))
		}
	}
}

// Listed returns the tools that top-level MCP servers add. A declared tool hides one of its name.
func (s *Set) Listed() []spec.Tool { return s.listed }

// Disabled says, a sentence each, what the sandbox turned into a mock or removed.
func (s *Set) Disabled() []string { return s.disabled }

// IsMock reports whether calling tool only returns its mock response.
func (s *Set) IsMock(tool *spec.Tool) bool { return !isBound(tool) || s.mocked[identify(tool)] }

// Call runs a tool. state supplies {state.KEY}. Secrets are masked in the result and the error.
func (s *Set) Call(ctx context.Context, tool *spec.Tool, args, state map[string]any) (result any, err error) {
	switch {
	case s.IsMock(tool):
		return tool.MockResult(), nil
	case strings.TrimSpace(tool.MCP) != "":
		result, err = s.callMCP(ctx, tool, args)
	default:
		result, err = s.callHTTP(ctx, tool, values{args, state, s.secrets})
	}
	if err != nil {
		return nil, s.secrets.maskError(err)
	}
	return s.secrets.maskValue(result), nil
}

// Mask hides the value of every allowed variable in text.
func (s *Set) Mask(text string) string { return s.secrets.mask(text) }

// Close ends the MCP sessions, and waits for their commands.
func (s *Set) Close() {
	s.mu.Lock()
	servers := s.servers
	s.servers, s.closed = nil, true
	s.mu.Unlock()
	var closing sync.WaitGroup
	for _, server := range servers {
		closing.Go(server.close)
	}
	closing.Wait()
}

// explain words the end of a call's time as such, rather than as whichever read it broke.
func (s *Set) explain(ctx context.Context, err error) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("no answer within %v", s.options.Timeout)
	}
	return err
}

func unknownOutcome(err error) error { return fmt.Errorf("%w, so %w", err, ErrUnknownOutcome) }
