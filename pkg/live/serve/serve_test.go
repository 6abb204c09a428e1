package serve_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"runtime/pprof"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/live"
	"github.com/adk/adk/pkg/live/serve"
)

// book connects and asks for the booking. It returns the session's id once there is an answer or the socket closes.
func book(t *testing.T, url string) (session string) {
	socket, _, err := websocket.Dial(t.Context(), url, nil)
	if err != nil {
		t.Error(err)
		return ""
	}
	t.Cleanup(func() { _ = socket.CloseNow() })
	for {
		var event live.Event
		if wsjson.Read(t.Context(), socket, &event) != nil || event.Name == "book" {
			return session
		}
		if event.Type == live.EventReady {
			session = event.Session
			_ = socket.Write(t.Context(), websocket.MessageText, []byte(`{"call":{"name":"book"}}`))
		}
	}
}

// The command's tests run a built binary, so this is what the race detector sees of a server.
func TestRivalConnectionsBookOnceAndLeaveNothingRunning(t *testing.T) {
	const calls, rivals = 8, 4
	program := check.Text([]byte(`{"tools":[{"name":"book"}],"flow":{"steps":[{"id":"a","done":{"called_ok":"book"}}],"constraints":[{"once":"book"}]}}`)).Program
	var bookings, versions atomic.Int32
	tools := map[string]live.ToolFunc{"book": func(context.Context, live.Invocation) (any, error) { return bookings.Add(1), nil }}
	server, err := serve.New(t.Context(), serve.Options{AppToken: "app", Agents: map[string]serve.Source{"desk": {
		Version: func(context.Context) (string, error) { return fmt.Sprint(versions.Add(1) / 3), nil },
		Open: func(ctx context.Context, _ string) (*live.Agent, error) {
			return live.Open(ctx, program, live.Options{Model: live.StreamModel, Tools: tools})
		},
	}}})
	if err != nil {
		t.Fatal(err)
	}
	web := httptest.NewServer(server)
	defer web.Close()
	t.Run("calls", func(t *testing.T) {
		var peers sync.WaitGroup
		for range calls {
			peers.Go(func() {
				session := book(t, web.URL+"/call?token=app")
				for range rivals {
					peers.Go(func() { book(t, web.URL+"/call?token=app&session="+session) })
				}
			})
		}
		peers.Wait()
		now, cancel := context.WithCancel(t.Context())
		cancel()
		server.Drain(now)
	})
	if bookings.Load() != calls {
		t.Errorf("%d calls made %d bookings", calls, bookings.Load())
	}
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		var stacks strings.Builder
		_ = pprof.Lookup("goroutine").WriteTo(&stacks, 1)
		if !strings.Contains(stacks.String(), "pkg/live.") && !strings.Contains(stacks.String(), "pkg/live/serve.") {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("goroutines are left:\n%s", &stacks)
		}
	}
}
