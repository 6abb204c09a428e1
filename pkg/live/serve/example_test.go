package serve_test

import (
	"context"
	"fmt"
	"net/http/httptest"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/live"
	"github.com/adk/adk/pkg/live/serve"
)

func Example() {
	ctx := context.Background()
	program := check.Text([]byte(`{"steps": [{"id": "hello", "terminal": true}]}`)).Program
	server, _ := serve.New(ctx, serve.Options{Agents: map[string]serve.Source{"greeter": {
		Open: func(ctx context.Context, _ string) (*live.Agent, error) {
			return live.Open(ctx, program, live.Options{Model: live.StreamModel})
		},
	}}})
	web := httptest.NewServer(server)
	defer web.Close()
	defer server.Drain(ctx)

	socket, _, _ := websocket.Dial(ctx, web.URL+"/call/greeter", nil)
	defer func() { _ = socket.CloseNow() }()
	var first live.Event
	_ = wsjson.Read(ctx, socket, &first)
	fmt.Println(first.Type, first.Session != "")
	// Output: ready true
}
