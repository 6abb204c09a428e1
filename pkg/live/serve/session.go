package serve

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/coder/websocket"

	"github.com/adk/adk/pkg/live"
)

var errNoSession = &refusal{http.StatusNotFound, "no_session", "no such session; connect without one to begin a call"}

// hold runs an admitted call to its end.
func (s *Server) hold(w http.ResponseWriter, r *http.Request, name string, role role) *refusal {
	session, held, refused := s.prepare(r.Context(), name, r.URL.Query())
	if refused != nil {
		return refused
	}
	defer s.agents[name].release(held)
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{OriginPatterns: s.options.Origins})
	if err != nil {
		s.metrics.refused.WithLabelValues("handshake").Inc()
		return nil // Accept has answered
	}
	c := newConnection(s, socket, name, role)
	defer s.unregister(session.ID(), c)
	s.register(session.ID(), c)
	options, err := s.callOptions(c.ctx, held.agent, session)
	if err != nil {
		s.options.Logf("%s: %v", name, err)
		_ = socket.Close(websocket.StatusInternalError, "the call cannot be set up now")
		return nil
	}
	c.run(held.agent, options)
	return nil
}

func (s *Server) callOptions(ctx context.Context, agent *live.Agent, session *live.Session) (options live.CallOptions, err error) {
	options.Session = session
	if session.Resumed() { // its former call may have gone on until just now
		options.Session, err = s.options.Sessions.Open(ctx, session.ID())
	}
	if err == nil && s.options.Memory != nil && session.User != "" && agent.UsesMemory() {
		options.Memory, err = agent.Memory(s.options.Memory, session.User)
	}
	return options, err
}

// prepare finds a call's session and its version. Only the server makes ids, so none can be guessed.
func (s *Server) prepare(ctx context.Context, name string, query url.Values) (*live.Session, *version, *refusal) {
	session, err := s.options.Sessions.Open(ctx, query.Get("session"))
	switch {
	case errors.Is(err, live.ErrSessionID) || err == nil && query.Has("session") && !session.Resumed():
		return nil, nil, errNoSession
	case err != nil:
		return nil, nil, s.unavailable(name, err)
	case session.Resumed():
		held, refused := s.resume(ctx, name, session, query)
		return session, held, refused
	}
	held, stale, err := s.agents[name].current(ctx)
	if err != nil {
		return nil, nil, s.unavailable(name, err)
	}
	if stale != nil {
		s.metrics.stale.WithLabelValues(name).Inc()
		s.options.Logf("%s: %v; still serving %s", name, stale, held.name)
	}
	session.Source, session.User = name+"\n"+held.name, query.Get("user")
	return session, held, nil
}

func (s *Server) resume(ctx context.Context, name string, session *live.Session, query url.Values) (*version, *refusal) {
	pinned, ours := strings.CutPrefix(session.Source, name+"\n")
	switch {
	case !ours:
		return nil, errNoSession
	case query.Has("user") && query.Get("user") != session.User:
		return nil, &refusal{http.StatusForbidden, "forbidden", "the session is another user's"}
	}
	held, err := s.agents[name].acquire(ctx, pinned)
	if err != nil {
		return nil, s.unavailable(name, err)
	}
	return held, nil
}

func (s *Server) unavailable(name string, err error) *refusal {
	s.options.Logf("%s: %v", name, err)
	return &refusal{http.StatusServiceUnavailable, "unavailable", "the call cannot be set up now"}
}

// register waits for any call that this process has under the same id: a peer whose network
// dropped is often back before its old socket is seen to be dead.
func (s *Server) register(id string, c *connection) {
	s.mu.Lock()
	former := s.calls[id]
	s.calls[id] = c
	s.mu.Unlock()
	if former != nil {
		former.hangUp(takenOver, toolGrace)
		context.AfterFunc(c.ctx, former.cancel) // a drain no longer finds it among the calls
		<-former.done
	}
}

func (s *Server) unregister(id string, c *connection) {
	c.cancel()
	close(c.done)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.calls[id] == c {
		delete(s.calls, id)
	}
}
