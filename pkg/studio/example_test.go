package studio_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/adk/adk/pkg/studio"
)

func ExampleHandler() {
	server := httptest.NewServer(studio.Handler(studio.Options{}))
	defer server.Close()

	edit := `{"text": "{ \"name\":  \"a\" }", "patch": [{"op": "replace", "path": "/name", "value": "b"}]}`
	response, err := http.Post(server.URL+"/api/flows/patch", "application/json", strings.NewReader(edit))
	if err != nil {
		panic(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	fmt.Print(string(answer))
	// Output: {"text":"{ \"name\":  \"b\" }"}
}
