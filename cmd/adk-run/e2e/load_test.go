//go:build linux

package e2e_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/adk/adk/internal/livetest"
)

const (
	concurrentCalls = 500
	turnsPerCall    = 20
	turnInterval    = 500 * time.Millisecond
)

type latencies struct {
	mu   sync.Mutex
	seen []time.Duration
}

func (l *latencies) time(work func()) {
	start := time.Now()
	work()
	elapsed := time.Since(start)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.seen = append(l.seen, elapsed)
}

func (l *latencies) p99() float64 {
	slices.Sort(l.seen)
	return l.seen[len(l.seen)*99/100].Seconds() * 1000
}

// crowd connects every call, and then has each take its turns on a schedule of its own.
func crowd(b *testing.B, url string, turn func(call *peer, number int)) {
	calls := make([]*peer, concurrentCalls)
	for i := range calls {
		calls[i] = dial(b, url)
	}
	start := time.Now()
	var talking sync.WaitGroup
	for i, call := range calls {
		talking.Go(func() {
			for number := range turnsPerCall {
				time.Sleep(time.Until(start.Add(time.Duration(number)*turnInterval + turnInterval*time.Duration(i)/concurrentCalls)))
				turn(call, number)
			}
		})
	}
	talking.Wait()
	for _, call := range calls {
		_ = call.socket.CloseNow()
	}
}

// BenchmarkServe reports the server's peak memory, and the 99th percentile of a mock tool's round
// trip as the model sees it, beside that of an echo. It fails if any event is lost or out of order.
func BenchmarkServe(b *testing.B) {
	var tool, echo latencies
	d := newDesk(b, build(b))
	d.writeText("agent.json", `{"tools":[{"name":"look"}],"flow":{"steps":[{"id":"a","posture":"Help.","allow":["look"],"done":{"is_true":"over"}}]}}`)
	d.useProvider(livetest.Start(b, livetest.Script{Lax: true, Reply: func(s *livetest.Session, heard string) {
		tool.time(func() { s.Call("look", `{}`) })
		s.Say("Answer to " + heard)
	}}))
	server, url := d.serve("agent.json")
	crowd(b, url, func(call *peer, number int) {
		question := fmt.Sprintf("question %d.", number)
		call.say(`{"user":"` + question + `"}`).await(`"text":"` + question)
		call.await(`"type":"tool_result"`)
		call.await("Answer to " + question)
	})
	must(0, server.process.Process.Signal(syscall.SIGTERM))
	must(0, server.process.Wait())

	bare := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket := must(websocket.Accept(w, r, nil))
		for kind, frame, err := socket.Read(b.Context()); err == nil; kind, frame, err = socket.Read(b.Context()) {
			_ = socket.Write(b.Context(), kind, frame)
		}
	}))
	defer bare.Close()
	crowd(b, strings.Replace(bare.URL, "http", "ws", 1), func(call *peer, _ int) {
		echo.time(func() { call.say(`{"toolCall":{"functionCalls":[{"id":"1","name":"look","args":{}}]}}`).await("look") })
	})
	b.ReportMetric(float64(server.process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MiB")
	b.ReportMetric(tool.p99(), "tool-p99-ms")
	b.ReportMetric(echo.p99(), "echo-p99-ms")
}
