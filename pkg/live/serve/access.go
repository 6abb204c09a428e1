package serve

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"

	"github.com/adk/adk/internal/loopback"
	"github.com/adk/adk/pkg/live"
)

type role int

const (
	stranger role = iota
	caller
	application
)

func (s *Server) hasTokens() bool { return s.options.Token != "" || s.options.AppToken != "" }

func (s *Server) roleOf(r *http.Request) role {
	token, inHeader := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !inHeader {
		token = r.URL.Query().Get("token") // a browser cannot set a WebSocket's headers
	}
	switch {
	case matches(token, s.options.AppToken):
		return application
	case matches(token, s.options.Token):
		return caller
	case !s.hasTokens() && loopback.IsHost(r.Host): // any other host may be a page that has pointed its own name here
		return caller
	}
	return stranger
}

func matches(given, token string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(token))
	return token != "" && subtle.ConstantTimeCompare(a[:], b[:]) == 1
}

func (s *Server) unauthorized(w http.ResponseWriter) *refusal {
	if !s.hasTokens() {
		return &refusal{http.StatusForbidden, "forbidden", "without a token, the server answers only to a loopback host"}
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	return &refusal{http.StatusUnauthorized, "unauthorized", "this needs a valid token"}
}

func (s *Server) serveMetrics(w http.ResponseWriter, r *http.Request) {
	if role := s.roleOf(r); role == stranger || role == caller && s.options.AppToken != "" {
		refused := s.unauthorized(w)
		http.Error(w, refused.message, refused.status)
		return
	}
	s.metrics.handler.ServeHTTP(w, r)
}

// mayOnlySpeak is a list of what is allowed, so that an input added later is refused until it is named here.
func mayOnlySpeak(in live.Input) bool { return in.Err != nil || in.User != "" || in.Audio != nil }

// speechOnly returns what a caller may see of an event.
func speechOnly(event live.Event) (shown live.Event, ok bool) {
	switch event.Type {
	case live.EventUser, live.EventAgent, live.EventAudio, live.EventInterrupted:
		return event, true
	case live.EventReady:
		return live.Event{Type: event.Type, Session: event.Session, Resumed: event.Resumed}, true
	case live.EventEnd:
		return live.Event{Type: event.Type, Reason: event.Reason}, true
	}
	return event, false
}
