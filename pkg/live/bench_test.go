package live_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/adk/adk/internal/livetest"
	"github.com/adk/adk/pkg/live"
)

// BenchmarkToolRoundTrip has one server send a tool call, by turns, to a call and to a client
// that only echoes it. It reports the median time to each answer.
func BenchmarkToolRoundTrip(b *testing.B) {
	ctx, sockets := context.Background(), make(chan *websocket.Conn)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { sockets <- must(websocket.Accept(w, r, nil)) }))
	defer server.Close()
	go func() {
		client, _, err := websocket.Dial(ctx, server.URL, nil)
		for err == nil {
			var frame []byte
			if _, frame, err = client.Read(ctx); err == nil {
				err = client.Write(ctx, websocket.MessageText, frame)
			}
		}
	}()
	echo := <-sockets
	defer func() { _ = echo.CloseNow() }()

	env := map[string]string{"GOOGLE_GEMINI_BASE_URL": server.URL, "GEMINI_API_KEY": livetest.Secret}
	agent := open(b, string(must(os.ReadFile("../../examples/bike-shop.json"))), live.Options{Getenv: func(name string) string { return env[name] }})
	results := 0
	running, stop := context.WithCancel(ctx)
	done := make(chan error)
	go func() {
		done <- agent.Run(running, make(chan live.Input), live.CallOptions{OnEvent: func(event live.Event) {
			if event.Type == live.EventToolResult {
				results++
			}
		}})
	}()
	call := <-sockets
	read := func(socket *websocket.Conn) {
		if _, _, err := socket.Read(ctx); err != nil {
			b.Fatal(err)
		}
	}
	read(call)
	must(0, call.Write(ctx, websocket.MessageBinary, []byte(`{"setupComplete":{}}`)))
	read(call) // the posture
	read(call) // the greeting

	times, sent := map[*websocket.Conn][]time.Duration{}, 0
	for b.Loop() {
		for _, socket := range []*websocket.Conn{call, echo} {
			for range 100 {
				sent++
				frame := fmt.Appendf(nil, `{"toolCall":{"functionCalls":[{"id":"c%d","name":"quote_repair","args":{"problem":"flat tyre"}}]}}`, sent)
				began := time.Now()
				must(0, socket.Write(ctx, websocket.MessageBinary, frame))
				read(socket)
				times[socket] = append(times[socket], time.Since(began))
			}
		}
	}
	call.CloseRead(ctx)
	stop()
	if err := <-done; results != sent/2 {
		b.Fatalf("%d of %d calls ran: %v", results, sent/2, err)
	}
	for unit, socket := range map[string]*websocket.Conn{"call-µs": call, "echo-µs": echo} {
		slices.Sort(times[socket])
		b.ReportMetric(float64(times[socket][len(times[socket])/2])/1000, unit)
	}
}

// BenchmarkLongCall reports the live heap after 1,000 and after 10,000 turns, each with a tool
// call, an extraction, a reply and a journal entry.
func BenchmarkLongCall(b *testing.B) {
	server := livetest.Start(b, livetest.Script{Lax: true, NoHandles: true, Reply: func(s *livetest.Session, heard string) {
		s.Call("quote_repair", `{"problem":"flat tyre"}`)
		s.Say("You said " + heard)
	}})
	agent := open(b, string(must(os.ReadFile("../../examples/bike-shop.json"))), live.Options{Getenv: server.Getenv})
	journal := must(os.OpenFile(os.DevNull, os.O_WRONLY, 0))
	defer journal.Close()
	for b.Loop() {
		inputs, turns := make(chan live.Input), 0
		go func() {
			defer close(inputs)
			for i := range 10_000 {
				inputs <- live.Input{User: fmt.Sprint("This is turn ", i)}
			}
		}()
		must(0, agent.Run(b.Context(), inputs, live.CallOptions{Journal: journal, OnEvent: func(event live.Event) {
			if event.Type != live.EventUser {
				return
			}
			if turns++; turns == 1000 || turns == 10_000 {
				var stats runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&stats)
				b.ReportMetric(float64(stats.HeapAlloc+stats.StackInuse)/1024, fmt.Sprint("KiB-at-", turns))
			}
		}}))
	}
}
