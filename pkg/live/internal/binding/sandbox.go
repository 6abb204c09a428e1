package binding

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/spec"
)

const (
	allowHTTPVariable = "FLOW_STUDIO_ALLOW_HTTP"
	allowMCPVariable  = "FLOW_STUDIO_ALLOW_MCP"
)

// Sandbox lists the bindings that a spec which is not trusted may use. The zero value lists none.
type Sandbox struct {
	// HTTP holds URL prefixes, and MCP whole entries.
	HTTP, MCP []string
}

// SandboxFromEnv reads the operator's two comma-separated lists.
func SandboxFromEnv() *Sandbox {
	list := func(variable string) (entries []string) {
		for entry := range strings.SplitSeq(os.Getenv(variable), ",") {
			if entry = strings.TrimSpace(entry); entry != "" {
				entries = append(entries, entry)
			}
		}
		return entries
	}
	return &Sandbox{HTTP: list(allowHTTPVariable), MCP: list(allowMCPVariable)}
}

var errNotListed = errors.New(allowHTTPVariable + " does not list the URL")

// admit accepts a URL under a listed prefix. A nil sandbox accepts all.
func (b *Sandbox) admit(target *url.URL) error {
	if b == nil {
		return nil
	}
	// Servers differ on dot segments, escaped or not, and on backslashes, so none of those is admitted.
	segments := strings.FieldsFunc(target.Path, func(r rune) bool { return r == '/' || r == '\\' || r == ';' })
	if target.User != nil || slices.Contains(segments, "..") {
		return errNotListed
	}
	for _, entry := range b.HTTP {
		prefix, err := url.Parse(entry)
		if err == nil && origin(prefix) == origin(target) &&
			strings.HasPrefix(target.EscapedPath()+"/", strings.TrimSuffix(prefix.EscapedPath(), "/")+"/") {
			return nil
		}
	}
	return errNotListed
}

func origin(u *url.URL) string {
	defaultPorts := map[string]string{"http": "80", "https": "443"}
	return u.Scheme + " " + strings.ToLower(u.Hostname()) + " " + cmp.Or(u.Port(), defaultPorts[u.Scheme])
}

func (b *Sandbox) admitMCP(entry string) error {
	if !slices.Contains(b.MCP, strings.TrimSpace(entry)) {
		return fmt.Errorf("%s does not list '%s'", allowMCPVariable, strings.TrimSpace(entry))
	}
	return nil
}

// admitTool judges a binding as written. Its real URL is judged again at every request.
func (b *Sandbox) admitTool(tool *spec.Tool) error {
	if strings.TrimSpace(tool.MCP) != "" {
		return b.admitMCP(tool.MCP)
	}
	readsEnv := false
	request, err := newRequest(tool.HTTP, func(source, _ string) (string, error) {
		readsEnv = readsEnv || source == "env"
		return "x", nil
	}, nil)
	switch {
	case readsEnv:
		return errors.New("the sandbox reads no {env.NAME}")
	case err != nil:
		return err
	}
	return b.admit(request.URL)
}

// confine mocks the tools that the sandbox does not admit, and returns the top-level servers that it does.
func (s *Set) confine(agent *spec.Agent) (entries []string) {
	for _, entry := range agent.MCP {
		if err := s.options.Sandbox.admitMCP(entry); err != nil {
			s.disabled = append(s.disabled, fmt.Sprintf("an MCP server and its tools are left out: %v", err))
		} else {
			entries = append(entries, entry)
		}
	}
	eachTool(agent, func(tool *spec.Tool, name string) {
		if !isBound(tool) {
			return
		}
		if err := s.options.Sandbox.admitTool(tool); err != nil {
			s.mock(tool, name, err.Error())
		}
	})
	return entries
}

func (s *Set) mockCommits(agent *spec.Agent) {
	mockIfCommit := func(tool *spec.Tool, name string) {
		if s.commits.has(tool) && !s.IsMock(tool) {
			s.mock(tool, name, "another binding is disabled, and a mock's answer must not open a real commit")
		}
	}
	eachTool(agent, mockIfCommit)
	for i := range s.listed {
		mockIfCommit(&s.listed[i], s.listed[i].Name)
	}
}

func (s *Set) mock(tool *spec.Tool, name, why string) {
	s.mocked[identify(tool)] = true
	s.disabled = append(s.disabled, fmt.Sprintf("'%s' runs as a mock: %s", name, why))
}
