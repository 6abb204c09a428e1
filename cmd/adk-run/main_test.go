package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/adk/adk/cmd/internal/clitest"
	"github.com/adk/adk/internal/livetest"
)

// mechanic plays the model of examples/bike-shop.json, and tries to book whenever the caller speaks.
var mechanic = livetest.Script{
	Reply: func(s *livetest.Session, heard string) {
		switch {
		case !s.Declares("book_repair") || !s.Knows("model: Hello"):
			s.Say("Hello there.")
		case !s.Knows("tool quote_repair"):
			s.Call("quote_repair", `{"problem":"brake"}`)
			fallthrough
		default:
			s.Say(fmt.Sprint("Ticket ", s.Call("book_repair", `{"problem":"brake","day":"Friday"}`)["ticket"], " after ", heard))
		}
	},
	Extract: func(x livetest.Extraction) (int, string) {
		if x.LastSaid() == "Yes" {
			return http.StatusOK, `{"agrees":true}`
		}
		return http.StatusOK, `{"problem":"brake","day":"Friday"}`
	},
}

// Scripts find a Live server at $LIVE_URL, which takes the key $LIVE_KEY, and at $TOOL_URL a tool that echoes its request.
func TestScripts(t *testing.T) {
	server := livetest.Start(t, mechanic)
	tool := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/broken" {
			w.WriteHeader(http.StatusInternalServerError)
		}
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, `{"uri":%q,"token":%q,"body":%q}`, r.RequestURI, r.Header.Get("Authorization"), body)
	}))
	t.Cleanup(tool.Close)
	params := clitest.Params(t)
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("LIVE_URL", server.URL)
		env.Setenv("LIVE_KEY", livetest.Secret)
		env.Setenv("TOOL_URL", tool.URL)
		return setup(env)
	}
	testscript.Run(t, params)
}
