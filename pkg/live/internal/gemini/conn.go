package gemini

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"
)

const (
	connectTimeout = 10 * time.Second
	setupTimeout   = 15 * time.Second
	writeTimeout   = 10 * time.Second
	maxFrame       = 16 << 20
)

// ErrBadFrame marks a message that could not be read. The connection stays usable.
var ErrBadFrame = errors.New("the provider sent a message that cannot be read")

// Failure says why a connection or a request ended.
type Failure struct {
	Text string
	// Transient means that the same request may work later.
	Transient bool
	status    int // of an HTTP reply
}

func (f *Failure) Error() string { return f.Text }

// Transient reports whether what failed with err is worth trying again unchanged.
func Transient(err error) bool {
	failure, ok := errors.AsType[*Failure](err)
	return ok && failure.Transient
}

// explain turns the end of a connection into a Failure.
func explain(err error) *Failure {
	closed, ok := errors.AsType[websocket.CloseError](err)
	if !ok {
		return &Failure{Text: "the connection to the provider was lost (1006): " + err.Error(), Transient: true}
	}
	meaning, transient := "closed the connection", true
	switch closed.Code {
	case websocket.StatusNormalClosure, websocket.StatusGoingAway:
		meaning = "ended the connection, as it does at its time limit"
	case websocket.StatusInvalidFramePayloadData, websocket.StatusMessageTooBig:
		meaning, transient = "refused the setup, a message or the resumption handle", false
	case websocket.StatusPolicyViolation:
		meaning, transient = "refused by policy: check the model's name and the key's permissions", false
		if reason := strings.ToLower(closed.Reason); strings.Contains(reason, "idle") || strings.Contains(reason, "inactiv") || strings.Contains(reason, "aborted") {
			meaning, transient = "closed an idle connection", true
		}
	case websocket.StatusInternalError:
		meaning = "had a fault, or a deadline or quota ran out"
	}
	return &Failure{Text: strings.TrimSuffix(fmt.Sprintf("the provider %s (%d): %s", meaning, closed.Code, closed.Reason), ": "), Transient: transient}
}

// rejected describes an HTTP reply that is not the one wanted.
func rejected(reply *http.Response) *Failure {
	body, _ := io.ReadAll(io.LimitReader(reply.Body, 4<<10))
	var parsed struct {
		Error struct {
			Message string `json:"message"`
		} `json:"error"`
	}
	if json.Unmarshal(body, &parsed) == nil && parsed.Error.Message != "" {
		body = []byte(parsed.Error.Message)
	}
	return &Failure{
		Text:      fmt.Sprintf("the provider answered %s: %.300s", reply.Status, strings.TrimSpace(string(body))),
		Transient: reply.StatusCode == http.StatusTooManyRequests || reply.StatusCode >= 500, status: reply.StatusCode,
	}
}

// Conn is one Live connection. One goroutine may receive while another sends.
//
// Sending returns no error: a write that fails closes the connection, and Receive says why.
type Conn struct {
	socket   *websocket.Conn
	model    Model
	vertex   bool
	watchdog *time.Timer // ends a write that the peer does not take
}

// Connect opens a session, and returns once the server has accepted its setup.
func (e *Endpoint) Connect(ctx context.Context, session Session) (*Conn, error) {
	socket, err := e.dial(ctx)
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(maxFrame)
	c := &Conn{socket: socket, model: session.Model, vertex: e.Vertex}
	c.watchdog = time.AfterFunc(writeTimeout, c.abort)
	c.send(e.setup(session))
	ctx, cancel := context.WithTimeout(ctx, setupTimeout)
	defer cancel()
	for {
		message, err := c.receive(ctx)
		if err != nil {
			c.abort()
			return nil, err
		}
		if message.SetupComplete != nil {
			return c, nil
		}
	}
}

func (e *Endpoint) dial(ctx context.Context) (*websocket.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	header, err := e.header(ctx)
	if err != nil {
		return nil, err
	}
	socket, reply, err := websocket.Dial(ctx, e.liveURL(), &websocket.DialOptions{HTTPClient: client, HTTPHeader: header})
	switch {
	case err == nil:
		return socket, nil
	case reply != nil && reply.Body != nil:
		return nil, rejected(reply)
	}
	return nil, &Failure{Text: fmt.Sprintf("cannot reach %s: %v", e.base.Host, err), Transient: true}
}

// Receive waits for a message. Any error but ErrBadFrame is a *Failure, and the last.
func (c *Conn) Receive() (*Message, error) { return c.receive(context.Background()) }

func (c *Conn) receive(ctx context.Context) (*Message, error) {
	_, frame, err := c.socket.Read(ctx)
	if err != nil {
		return nil, explain(err)
	}
	return decode(frame)
}

// Close says goodbye, and waits briefly for the server's answer.
func (c *Conn) Close() { _ = c.socket.Close(websocket.StatusNormalClosure, "") }

func (c *Conn) abort() { _ = c.socket.CloseNow() }

func (c *Conn) send(message any) {
	c.watchdog.Reset(writeTimeout)
	defer c.watchdog.Stop()
	frame, err := json.Marshal(message, lenient, json.Deterministic(true))
	if err != nil {
		c.abort()
		return
	}
	// After a failed write the reader must still get the server's close frame, which has the reason.
	_ = c.socket.Write(context.Background(), websocket.MessageText, frame)
}

// Turns adds to the conversation and, with reply, has the model answer.
func (c *Conn) Turns(reply bool, turns ...Content) {
	content := object{"turnComplete": reply}
	if len(turns) > 0 {
		content["turns"] = turns
	}
	c.send(object{"clientContent": content})
}

// Audio sends 16 kHz PCM from the microphone.
func (c *Conn) Audio(pcm []byte) {
	c.send(object{"realtimeInput": object{"audio": Blob{"audio/pcm;rate=16000", pcm}}})
}

// EndAudio says that the microphone is off. It is for sessions in which the server detects speech.
func (c *Conn) EndAudio() { c.send(object{"realtimeInput": object{"audioStreamEnd": true}}) }

// Activity marks the start or the end of the caller's speech, in sessions in which the server does not detect it.
func (c *Conn) Activity(speaking bool) {
	edge := "activityEnd"
	if speaking {
		edge = "activityStart"
	}
	c.send(object{"realtimeInput": object{edge: object{}}})
}

// Respond answers calls, in one message.
func (c *Conn) Respond(responses []Response) {
	var message struct {
		ToolResponse struct {
			Responses []functionResponse `json:"functionResponses"`
		} `json:"toolResponse"`
	}
	for _, response := range responses {
		message.ToolResponse.Responses = append(message.ToolResponse.Responses, response.onWire(c.model))
	}
	c.send(&message)
}

// Instruct replaces the system instruction by way of a turn, which any model takes.
func (c *Conn) Instruct(instruction string) {
	switch {
	case c.model.IgnoresInstructions:
		c.Turns(false, ModelTurn(instruction))
	case c.vertex:
		c.Turns(false, textContent("system", instruction))
	default:
		c.Turns(false, UserTurn("System instruction update, which replaces your previous instructions: "+instruction))
	}
}

// Update replaces the instruction unless that is empty, and the tools unless they are nil.
func (c *Conn) Update(instruction string, functions []Function) {
	update := object{}
	if instruction != "" {
		update["systemInstruction"] = textContent("", instruction)
	}
	if len(functions) > 0 {
		update["tools"] = object{"tools": declare(c.model, functions)}
	} else if functions != nil {
		update["tools"] = object{}
	}
	c.send(object{"contextUpdate": update})
}
