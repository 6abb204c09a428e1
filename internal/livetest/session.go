package livetest

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/coder/websocket"
	"google.golang.org/genai"
)

// Session is one connection, as the model sees it. Once it has closed, a method that sends or
// waits ends the goroutine of the script that called it.
type Session struct {
	Setup *genai.LiveClientSetup

	server    *Server
	socket    *websocket.Conn
	vertex    bool
	closed    chan struct{}
	prompts   chan func()
	responses chan *genai.FunctionResponse

	mu         sync.Mutex
	context    []string
	declared   map[string]*genai.FunctionDeclaration
	open       map[string]string // the name of each call that may be answered, by id
	calls      int
	lastHeard  string
	leavesOpen bool
}

// message is a client's frame. The SDK sends realtimeInput from a type of its own.
type message struct {
	genai.LiveClientMessage
	RealtimeInput *genai.LiveSendRealtimeInputParameters `json:"realtimeInput,omitempty"`
}

func (s *Server) accept(w http.ResponseWriter, r *http.Request, vertex bool) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	socket.SetReadLimit(16 << 20)
	session := &Session{
		server: s, socket: socket, vertex: vertex, closed: make(chan struct{}), open: map[string]string{},
		prompts: make(chan func(), 1024), responses: make(chan *genai.FunctionResponse, 64),
	}
	s.mu.Lock()
	s.sessions = append(s.sessions, session)
	s.mu.Unlock()
	var playing sync.WaitGroup
	playing.Go(func() {
		for {
			select {
			case play := <-session.prompts:
				play()
			case <-session.closed:
				return
			}
		}
	})
	session.read()
	close(session.closed)
	session.Drop()
	playing.Wait()
}

func (s *Session) read() {
	for {
		kind, frame, err := s.socket.Read(context.Background())
		if err != nil || !s.server.passes() {
			return
		}
		var m message
		if s.server.script.Lax {
			err = json.Unmarshal(frame, &m)
		} else {
			s.server.mu.Lock()
			s.server.received = append(s.server.received, string(frame))
			s.server.mu.Unlock()
			err = s.judge(kind, frame, &m)
		}
		if err != nil {
			s.server.t.Errorf("livetest: %v, in %.2000s", err, frame)
			s.Close(websocket.StatusInvalidFramePayloadData, "Request contains an invalid argument.")
			return
		}
		s.take(&m)
	}
}

func (s *Session) take(m *message) {
	script := &s.server.script
	switch {
	case m.Setup != nil:
		s.begin(m.Setup)
	case m.ContextUpdate != nil && m.ContextUpdate.Tools != nil:
		s.declare(m.ContextUpdate.Tools.Tools)
	case m.ClientContent != nil:
		for _, turn := range m.ClientContent.Turns {
			s.remember(turn.Role, textOf(turn))
		}
		if m.ClientContent.TurnComplete {
			s.queueReply()
		}
	case m.RealtimeInput != nil && m.RealtimeInput.Text != "":
		s.remember("user", m.RealtimeInput.Text)
		s.queueReply()
	case m.RealtimeInput != nil && m.RealtimeInput.Audio != nil && script.Audio != nil:
		s.prompts <- func() { script.Audio(s, m.RealtimeInput.Audio.Data) }
	case m.ToolResponse != nil:
		for _, response := range m.ToolResponse.FunctionResponses {
			s.responses <- response
		}
	}
}

func (s *Session) begin(setup *genai.LiveClientSetup) {
	s.Setup = setup
	s.declare(setup.Tools)
	if judge := s.server.script.Setup; judge != nil {
		if code, reason := judge(setup); code != 0 {
			s.Close(code, reason)
			return
		}
	}
	if resumption := setup.SessionResumption; resumption != nil && resumption.Handle != "" {
		s.server.mu.Lock()
		saved, known := s.server.handles[resumption.Handle]
		s.server.mu.Unlock()
		if !known {
			s.Close(websocket.StatusInvalidFramePayloadData, "Invalid session handle.")
			return
		}
		s.mu.Lock()
		s.context, s.open = slices.Clone(saved.context), maps.Clone(saved.open)
		s.mu.Unlock()
	}
	s.prompts <- func() { s.Send(`{"setupComplete":{}}`) }
}

func (s *Session) declare(tools []*genai.Tool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.declared = map[string]*genai.FunctionDeclaration{}
	for _, tool := range tools {
		for _, function := range tool.FunctionDeclarations {
			s.declared[function.Name] = function
		}
	}
}

func (s *Session) remember(role, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if role == "user" {
		s.lastHeard = text
	}
	if !s.server.script.Lax {
		s.context = append(s.context, role+": "+text)
	}
}

func (s *Session) queueReply() {
	s.mu.Lock()
	heard := s.lastHeard
	s.mu.Unlock()
	s.prompts <- func() {
		s.leavesOpen = false
		if reply := s.server.script.Reply; reply != nil {
			reply(s, heard)
		} else {
			s.Say("OK.")
		}
		if !s.leavesOpen {
			s.EndTurn()
		}
	}
}

// Context returns all that the model has been told and has said, a "ROLE: TEXT" each.
// A resumed session has that of its handle too.
func (s *Session) Context() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.context)
}

// Knows reports whether some line of Context contains text.
func (s *Session) Knows(text string) bool {
	return slices.ContainsFunc(s.Context(), func(line string) bool { return strings.Contains(line, text) })
}

// Declares reports whether the model now has a tool.
func (s *Session) Declares(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.declared[name] != nil
}

// Closed is closed when the connection is.
func (s *Session) Closed() <-chan struct{} { return s.closed }

// Send writes a frame, in binary as Google does. Calls in it may then be answered.
func (s *Session) Send(frame string) {
	if !s.server.script.Lax {
		s.track(frame)
	}
	if !s.server.passes() {
		s.Drop()
	}
	if s.socket.Write(context.Background(), websocket.MessageBinary, []byte(frame)) != nil {
		runtime.Goexit()
	}
}

// Say speaks: a little sound, and its transcript in two fragments.
func (s *Session) Say(text string) {
	s.remember("model", text)
	first, rest, _ := strings.Cut(text, " ")
	s.Send(fmt.Sprintf(`{"serverContent":{"modelTurn":{"parts":[{"inlineData":{"mimeType":"audio/pcm;rate=24000","data":"AAAAAA=="}}]},"outputTranscription":{"text":%s}}}`, quote(first)))
	s.Send(fmt.Sprintf(`{"serverContent":{"outputTranscription":{"text":%s}}}`, quote(" "+rest)))
}

// Hear transcribes the caller.
func (s *Session) Hear(text string) {
	s.remember("user", text)
	s.Send(fmt.Sprintf(`{"serverContent":{"inputTranscription":{"text":%s}}}`, quote(text)))
}

// Ask calls a tool under an id, and does not wait. args is JSON.
func (s *Session) Ask(id, name, args string) {
	s.Send(fmt.Sprintf(`{"toolCall":{"functionCalls":[{"id":%s,"name":%s,"args":%s}]}}`, quote(id), quote(name), args))
}

// Response waits for the next answer to a call.
func (s *Session) Response() *genai.FunctionResponse {
	select {
	case response := <-s.responses:
		if !s.server.script.Lax {
			text, _ := json.Marshal(response.Response)
			s.remember("tool "+response.Name, string(text))
		}
		return response
	case <-s.closed:
		runtime.Goexit()
		return nil
	}
}

// Call is Ask and then Response. As with Google, a new session numbers its calls afresh.
func (s *Session) Call(name, args string) map[string]any {
	s.calls++
	s.Ask(fmt.Sprint("call-", s.calls), name, args)
	return s.Response().Response
}

// LeaveOpen keeps the turn from ending when Reply returns.
func (s *Session) LeaveOpen() { s.leavesOpen = true }

// EndTurn ends the model's turn, and offers a handle if the client asked for them.
func (s *Session) EndTurn() {
	s.Send(`{"serverContent":{"generationComplete":true}}`)
	s.mu.Lock()
	saved := checkpoint{s, slices.Clone(s.context), maps.Clone(s.open)}
	s.mu.Unlock()
	s.Send(`{"serverContent":{"turnComplete":true}}`)
	if s.server.script.NoHandles || s.Setup.SessionResumption == nil {
		return
	}
	s.server.mu.Lock()
	handle := fmt.Sprint("handle-", len(s.server.handles)+1)
	s.server.handles[handle] = saved
	s.server.mu.Unlock()
	s.Send(fmt.Sprintf(`{"sessionResumptionUpdate":{"newHandle":%q,"resumable":true}}`, handle))
}

// Close ends the connection with a close frame.
func (s *Session) Close(code websocket.StatusCode, reason string) { _ = s.socket.Close(code, reason) }

// Drop ends the connection as a lost network does.
func (s *Session) Drop() { _ = s.socket.CloseNow() }
