// Package serve holds a live call on each WebSocket connection, with the events of package live.
// docs/serve.md describes the routes. A server keeps nothing of its own but in its Sessions,
// so any number of replicas can share the work.
package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/coder/websocket"

	"github.com/adk/adk/pkg/live"
)

// Options configure a Server. Only Agents is required.
type Options struct {
	// Agents are served at /call/NAME and, if there is only one, at /call.
	Agents map[string]Source
	// Sessions keeps the calls' snapshots. Nil means in this process.
	Sessions *live.Sessions
	// Memory keeps facts about the users that the application names. Any other call forgets at its end.
	Memory *live.MemoryFile

	// Token admits a caller, who may only speak. AppToken admits the application, which may send
	// any event and name the user. With neither, anyone who asks for a loopback host is a caller.
	Token, AppToken string
	// Origins are the host patterns of other sites whose pages may connect.
	Origins []string
	// SpeechOnly keeps from callers the events that show instructions, tools and state.
	SpeechOnly bool

	// MaxCalls is 1,000 unless given, MaxFrame 1 MiB, and Idle, the longest that a peer may send nothing, 5 minutes.
	MaxCalls int
	MaxFrame int64
	Idle     time.Duration

	// Logf is told of failures that are not the peer's business.
	Logf func(format string, args ...any)
}

// Server is an http.Handler.
type Server struct {
	options Options
	mux     *http.ServeMux
	agents  map[string]*versions
	metrics *metrics

	mu       sync.Mutex
	calls    map[string]*connection // by session id
	admitted int
	draining bool
	running  sync.WaitGroup
}

// New opens the current version of each agent, so that a mistake shows at the start.
func New(ctx context.Context, options Options) (*Server, error) {
	if options.Token != "" && options.Token == options.AppToken {
		return nil, errors.New("the callers' token must differ from the application's")
	}
	options.MaxCalls, options.MaxFrame = cmp.Or(options.MaxCalls, 1000), cmp.Or(options.MaxFrame, 1<<20)
	options.Idle = cmp.Or(options.Idle, 5*time.Minute)
	if options.Logf == nil {
		options.Logf = func(string, ...any) {}
	}
	s := &Server{options: options, mux: http.NewServeMux(), agents: map[string]*versions{}, metrics: newMetrics(), calls: map[string]*connection{}}
	for name, source := range options.Agents {
		s.agents[name] = newVersions(source)
		first, _, err := s.agents[name].current(ctx)
		if err != nil {
			s.closeAgents()
			return nil, err
		}
		if len(options.Agents) == 1 {
			s.options.Sessions = cmp.Or(s.options.Sessions, first.agent.Sessions())
		}
		s.agents[name].release(first)
	}
	if s.options.Sessions == nil {
		s.options.Sessions, _ = live.OpenSessions("")
	}
	s.mux.HandleFunc("GET /call", s.answer)
	s.mux.HandleFunc("GET /call/{name}", s.answer)
	s.mux.HandleFunc("GET /healthz", s.health)
	s.mux.HandleFunc("GET /metrics", s.serveMetrics)
	return s, nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

func (s *Server) health(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	draining := s.draining
	s.mu.Unlock()
	if draining {
		http.Error(w, "draining", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

// Drain refuses new calls and waits for the others. When ctx ends it cuts off those that are
// left, each saved so that it can resume elsewhere. It then closes the agents.
func (s *Server) Drain(ctx context.Context) {
	s.mu.Lock()
	s.draining = true
	s.mu.Unlock()
	ended := make(chan struct{})
	go func() {
		s.running.Wait()
		close(ended)
	}()
	// A call that was admitted before the drain may register after it, so this repeats.
	for deadline := ctx.Done(); ; {
		select {
		case <-ended:
			s.closeAgents()
			return
		case <-deadline:
			s.cutOff()
			time.Sleep(50 * time.Millisecond)
		}
	}
}

func (s *Server) cutOff() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.calls {
		c.hangUp(farewell{"drained", websocket.StatusServiceRestart, "the server is stopping; resume the session"}, drainGrace)
	}
}

func (s *Server) closeAgents() {
	for _, agent := range s.agents {
		agent.close()
	}
}

// answer takes a call, or says why not in plain HTTP.
func (s *Server) answer(w http.ResponseWriter, r *http.Request) {
	if refused := s.take(w, r); refused != nil {
		s.metrics.refused.WithLabelValues(refused.reason).Inc()
		http.Error(w, refused.message, refused.status)
	}
}

type refusal struct {
	status          int
	reason, message string
}

func (s *Server) take(w http.ResponseWriter, r *http.Request) *refusal {
	role := s.roleOf(r)
	name, found := s.agentName(r.PathValue("name"))
	query, err := url.ParseQuery(r.URL.RawQuery)
	user := query.Get("user")
	switch {
	case role == stranger:
		return s.unauthorized(w)
	case !found:
		return &refusal{http.StatusNotFound, "no_agent", "no such agent; connect to /call/NAME"}
	case role != application && query.Has("user"):
		return &refusal{http.StatusForbidden, "forbidden", "only the application may name the user"}
	case err != nil: // or a session or a user would be dropped in silence
		return &refusal{http.StatusBadRequest, "bad_query", "the query cannot be read"}
	case !utf8.ValidString(user) || user != "" && strings.TrimSpace(user) == "":
		return &refusal{http.StatusBadRequest, "bad_query", "a user's id is UTF-8, and not blank"}
	case !strings.EqualFold(r.Header.Get("Upgrade"), "websocket"):
		return &refusal{http.StatusUpgradeRequired, "no_websocket", "a call is a WebSocket connection"}
	}
	if refused := s.admit(); refused != nil {
		w.Header().Set("Retry-After", "1")
		return refused
	}
	defer s.leave()
	return s.hold(w, r, name, role)
}

func (s *Server) agentName(asked string) (name string, found bool) {
	for name := range s.agents {
		if name == asked || asked == "" && len(s.agents) == 1 {
			return name, true
		}
	}
	return "", false
}

func (s *Server) admit() *refusal {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.draining:
		return &refusal{http.StatusServiceUnavailable, "draining", "the server is stopping"}
	case s.admitted >= s.options.MaxCalls:
		return &refusal{http.StatusServiceUnavailable, "full", fmt.Sprintf("the server has its limit of %d calls", s.options.MaxCalls)}
	}
	s.admitted++
	s.running.Add(1)
	return nil
}

func (s *Server) leave() {
	s.mu.Lock()
	s.admitted--
	s.mu.Unlock()
	s.running.Done()
}
