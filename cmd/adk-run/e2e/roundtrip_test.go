//go:build unix

package e2e_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/adk/adk/internal/livetest"
)

// With this variable set, the test binary is a client that only echoes.
const echoVariable = "ADK_TEST_ECHO_URL"

func TestMain(m *testing.M) {
	url, ctx := os.Getenv(echoVariable), context.Background()
	if url == "" {
		m.Run()
		return
	}
	socket, _, err := websocket.Dial(ctx, url, nil)
	for err == nil {
		var frame []byte
		if _, frame, err = socket.Read(ctx); err == nil {
			err = socket.Write(ctx, websocket.MessageText, frame)
		}
	}
}

// BenchmarkToolRoundTrip plays the provider to two processes by turns: adk-run, and an echo.
// It reports the median time from a tool call to each one's answer.
func BenchmarkToolRoundTrip(b *testing.B) {
	ctx, sockets := b.Context(), make(chan *websocket.Conn)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { sockets <- must(websocket.Accept(w, r, nil)) }))
	defer server.Close()
	connected := func(process *exec.Cmd) *websocket.Conn {
		must(process.StdinPipe()) // held open, so that the call goes on
		must(0, process.Start())
		b.Cleanup((&peer{process: process}).kill)
		return <-sockets
	}
	read := func(socket *websocket.Conn) []byte {
		_, frame, err := socket.Read(ctx)
		return must(frame, err)
	}
	echoing := exec.Command(os.Args[0])
	echoing.Env = []string{echoVariable + "=" + server.URL}
	echo := connected(echoing)

	d := newDesk(b, build(b))
	d.writeText("agent.json", string(must(os.ReadFile("../../../examples/bike-shop.json"))))
	d.env = []string{"GOOGLE_GEMINI_BASE_URL=" + server.URL, "GEMINI_API_KEY=" + livetest.Secret}
	call := connected(d.command("adk-run agent.json"))
	read(call)
	must(0, call.Write(ctx, websocket.MessageBinary, []byte(`{"setupComplete":{}}`)))
	read(call) // the posture
	read(call) // the greeting

	times, sent := map[*websocket.Conn][]time.Duration{}, 0
	for b.Loop() {
		for socket, want := range map[*websocket.Conn]string{call: `"price"`, echo: "flat tyre"} {
			for range 100 {
				sent++
				frame := fmt.Appendf(nil, `{"toolCall":{"functionCalls":[{"id":"c%d","name":"quote_repair","args":{"problem":"flat tyre"}}]}}`, sent)
				began := time.Now()
				must(0, socket.Write(ctx, websocket.MessageBinary, frame))
				answer := read(socket)
				times[socket] = append(times[socket], time.Since(began))
				d.expect(string(answer), want)
			}
		}
	}
	for unit, socket := range map[string]*websocket.Conn{"call-µs": call, "echo-µs": echo} {
		slices.Sort(times[socket])
		b.ReportMetric(float64(times[socket][len(times[socket])/2])/1000, unit)
	}
}
