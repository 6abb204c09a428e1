package studio_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/adk/adk/examples"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/studio"
)

type object = map[string]any

var plain = studio.Handler(studio.Options{})

func bikeShop() string {
	text, _ := examples.Get("bike-shop")
	return string(text)
}

func marshal(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func serve(handler http.Handler, method, url, body string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequest(method, url, strings.NewReader(body)))
	return response
}

// post asks an endpoint, and requires a status.
func post(t *testing.T, handler http.Handler, name string, body object, status int) *jsondoc.Node {
	t.Helper()
	response := serve(handler, "POST", "http://localhost/studio/api/"+name, marshal(body))
	if response.Code != status {
		t.Fatalf("%s: status %d, want %d: %s", name, response.Code, status, response.Body)
	}
	return parse(t, response.Body.String())
}

func parse(t *testing.T, text string) *jsondoc.Node {
	t.Helper()
	doc, err := jsondoc.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return doc.Root
}

// expect compares the value at a pointer with JSON. Empty JSON means that there is none.
func expect(t *testing.T, root *jsondoc.Node, pointer, want string) {
	t.Helper()
	got := ""
	if node := root.Find(pointer); node != nil {
		got = jsondoc.Compact(node.Value())
	}
	if want != "" {
		want = jsondoc.Compact(parse(t, want).Value())
	}
	if got != want {
		t.Errorf("%s is %s, want %s", pointer, got, want)
	}
}
