package binding

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// startFactor lengthens the time-out for starting a server, since "go run ." may have to compile it.
const startFactor = 4

// credentialVariables are the model provider's credentials and the server's own tokens, which no tool server needs.
var credentialVariables = []string{
	"GEMINI_API_KEY", "GOOGLE_GENAI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_ACCESS_TOKEN", "GOOGLE_APPLICATION_CREDENTIALS",
	"ADK_TOKEN", "ADK_APP_TOKEN",
}

// Environ is the environment for a program that a call starts.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(credentialVariables, strings.ToUpper(name))
	})
}

func isURL(entry string) bool {
	return strings.HasPrefix(entry, "http://") || strings.HasPrefix(entry, "https://")
}

// server is the connection that all tools with one MCP entry share.
type server struct {
	turn    chan struct{} // a lock that a caller can stop waiting for
	session *session
	closed  bool
}

type session struct {
	*mcp.ClientSession
	lost atomic.Bool
}

var errClosed = errors.New("the call has ended")

// session connects on first use, and again if the server has gone.
func (s *Set) session(ctx context.Context, entry string) (*session, error) {
	entry = strings.TrimSpace(entry)
	s.mu.Lock()
	if !s.closed && s.servers[entry] == nil {
		s.servers[entry] = &server{turn: make(chan struct{}, 1)}
	}
	shared := s.servers[entry]
	s.mu.Unlock()
	if shared == nil {
		return nil, errClosed
	}
	select {
	case shared.turn <- struct{}{}:
		defer func() { <-shared.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if shared.closed {
		return nil, errClosed
	}
	if shared.session == nil || shared.session.lost.Load() {
		connected, err := s.connect(ctx, entry)
		if err != nil {
			return nil, err
		}
		fresh := &session{ClientSession: connected}
		shared.session = fresh
		go func() {
			_ = fresh.Wait() // the call in flight reports why
			fresh.lost.Store(true)
		}()
	}
	return shared.session, nil
}

func (v *server) close() {
	v.turn <- struct{}{}
	defer func() { <-v.turn }()
	if v.closed = true; v.session != nil {
		_ = v.session.Close() // a server that had to be killed is closed all the same
	}
}

func (s *Set) connect(ctx context.Context, entry string) (*mcp.ClientSession, error) {
	ctx, cancel := context.WithTimeout(ctx, startFactor*s.options.Timeout)
	defer cancel()
	client := mcp.NewClient(&mcp.Implementation{Name: "adk", Version: "1"}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	if isURL(entry) {
		httpClient := &http.Client{Transport: limitedTransport{}}
		if s.options.Sandbox != nil {
			httpClient.CheckRedirect = func(*http.Request, []*http.Request) error {
				return errors.New("the sandbox follows no redirect from an MCP server")
			}
		}
		return client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: entry, HTTPClient: httpClient, DisableStandaloneSSE: true}, nil)
	}
	words := strings.Fields(entry)
	if len(words) == 0 {
		return nil, errors.New("the entry is blank")
	}
	var complaints tail
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.Stderr, command.WaitDelay = s.options.Dir, &complaints, time.Second
	command.Env = Environ()
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: command, TerminateDuration: time.Second}, nil)
	if text := complaints.String(); err != nil && text != "" {
		return nil, fmt.Errorf("%w; it printed: %s", err, text)
	}
	return session, err
}

type limitedTransport struct{}

func (limitedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err == nil {
		response.Body = limited(response.Body)
	}
	return response, err
}

// tail keeps the end of a command's stderr, to explain a failed start.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(text []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, text...)
	t.text = t.text[max(0, len(t.text)-2*excerptBytes):]
	return len(text), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(validText(t.text))
}
