// Package livetest is a scripted Gemini server on loopback, for tests and benchmarks.
//
// It is strict. Every frame must decode into the types of Google's SDK with no field left over,
// and must keep the protocol's rules and the limits of its model. A breach fails the test, and
// closes the connection with 1007 as the real service would.
package livetest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"
	"google.golang.org/genai"
)

// Secret is the only key, and the only token, that the server takes.
const Secret = "dummy-secret"

const (
	googlePath = "/ws/google.ai.generativelanguage.v1beta.GenerativeService.BidiGenerateContent"
	vertexPath = "/ws/google.cloud.aiplatform.v1beta1.LlmBidiService/BidiGenerateContent"
)

// Script says how the server behaves. Its functions may run at the same time for different sessions.
type Script struct {
	// Reply plays the model's turn each time one is asked for. heard is the latest text in the
	// caller's role. The turn ends when it returns. Nil says "OK."
	Reply func(s *Session, heard string)
	// Audio is given each chunk from the microphone.
	Audio func(s *Session, pcm []byte)
	// Extract answers generateContent. It returns the text of the model's answer, or with any
	// status but 200 that of an error. Nil finds nothing.
	Extract func(x Extraction) (status int, text string)
	// Setup may refuse a connection by returning a close code other than 0.
	Setup func(setup *genai.LiveClientSetup) (code websocket.StatusCode, reason string)
	// NoHandles keeps the server from offering resumption, which it otherwise does after each turn.
	NoHandles bool
	// CutAt, if positive, drops the connection in place of this frame, counting both directions from 1.
	CutAt int
	// Lax neither checks nor keeps frames, so that a benchmark measures the client.
	Lax bool
}

// Extraction is a generateContent request.
type Extraction struct {
	Model, Instruction, Prompt string
	Config                     *genai.GenerationConfig
}

// Server serves the Live socket and generateContent, for both Google AI and Vertex.
type Server struct {
	// URL is for GOOGLE_GEMINI_BASE_URL.
	URL    string
	t      testing.TB
	script Script

	mu       sync.Mutex
	frames   int
	received []string
	sessions []*Session
	handles  map[string]checkpoint
}

// checkpoint is what a resumption handle stands for.
type checkpoint struct {
	from    *Session
	context []string
	open    map[string]string
}

// Start runs a server until the test ends.
func Start(t testing.TB, script Script) *Server {
	s := &Server{t: t, script: script, handles: map[string]checkpoint{}}
	var serving sync.WaitGroup
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		serving.Add(1)
		defer serving.Done()
		s.serve(w, r)
	}))
	t.Cleanup(func() {
		listener.Close()
		for _, session := range s.Sessions() {
			session.Drop()
		}
		serving.Wait()
	})
	s.URL = listener.URL
	return s
}

// Getenv gives the settings that point a client here, on Google AI, and no others.
func (s *Server) Getenv(name string) string {
	return map[string]string{"GOOGLE_GEMINI_BASE_URL": s.URL, "GEMINI_API_KEY": Secret}[name]
}

// VertexGetenv is Getenv for Vertex.
func (s *Server) VertexGetenv(name string) string {
	return map[string]string{
		"GOOGLE_GEMINI_BASE_URL": s.URL, "GOOGLE_GENAI_USE_VERTEXAI": "True", "GOOGLE_CLOUD_PROJECT": "test-project", "GOOGLE_ACCESS_TOKEN": Secret,
	}[name]
}

// Received returns every frame that clients have sent.
func (s *Server) Received() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}

// Sessions returns a session for each connection so far.
func (s *Server) Sessions() []*Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.sessions)
}

// Frames counts the frames in both directions.
func (s *Server) Frames() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.frames
}

// passes counts a frame, and reports whether it gets through.
func (s *Server) passes() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.frames++
	return s.frames != s.script.CutAt
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	vertex := r.URL.Path == vertexPath || strings.HasPrefix(r.URL.Path, "/v1beta1/projects/")
	switch {
	case vertex && r.Header.Get("Authorization") != "Bearer "+Secret, !vertex && r.Header.Get("X-Goog-Api-Key") != Secret:
		fail(w, http.StatusForbidden, "API key not valid")
	case r.URL.Path == googlePath || r.URL.Path == vertexPath:
		s.accept(w, r, vertex)
	case r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, ":generateContent") && (vertex || strings.HasPrefix(r.URL.Path, "/v1beta/models/")):
		s.generate(w, r)
	default:
		s.t.Errorf("livetest: there is nothing at %s %s", r.Method, r.URL)
		http.NotFound(w, r)
	}
}

func fail(w http.ResponseWriter, status int, message string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"error":{"code":%d,"message":%s}}`, status, quote(message))
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text)
	return quoted
}

func (s *Server) generate(w http.ResponseWriter, r *http.Request) {
	var request struct {
		SystemInstruction *genai.Content          `json:"systemInstruction"`
		Contents          []*genai.Content        `json:"contents"`
		GenerationConfig  *genai.GenerationConfig `json:"generationConfig"`
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	if err := decodeStrictly(body, &request); err != nil || len(request.Contents) != 1 {
		s.t.Errorf("livetest: a bad generateContent request: %v: %s", err, body)
		fail(w, http.StatusBadRequest, "bad request")
		return
	}
	status, text := http.StatusOK, "{}"
	if s.script.Extract != nil {
		model := strings.TrimSuffix(r.URL.Path[strings.LastIndex(r.URL.Path, "/")+1:], ":generateContent")
		status, text = s.script.Extract(Extraction{model, textOf(request.SystemInstruction), textOf(request.Contents[0]), request.GenerationConfig})
	}
	if status != http.StatusOK {
		fail(w, status, text)
		return
	}
	fmt.Fprintf(w, `{"candidates":[{"content":{"role":"model","parts":[{"text":%s}]},"finishReason":"STOP"}]}`, quote(text))
}

// LastSaid returns the caller's latest line in the prompt.
func (x Extraction) LastSaid() string {
	line, _, _ := strings.Cut(x.Prompt[strings.LastIndex(x.Prompt, "\nUser: ")+1:], "\n")
	return strings.TrimPrefix(line, "User: ")
}

func textOf(content *genai.Content) (text string) {
	if content != nil {
		for _, part := range content.Parts {
			text += part.Text
		}
	}
	return text
}
