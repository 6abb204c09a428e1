package studio_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/adk/adk/pkg/studio"
)

func ExampleHandler() {
	server := httptest.NewServer(studio.Handler(studio.Options{}))
	defer server.Close()

	page, err := http.Get(server.URL + "/studio")
	if err != nil {
		panic(err)
	}
	defer page.Body.Close()
	fmt.Println(page.Status, page.Header.Get("Content-Type"))
	// Output: 200 OK text/html; charset=utf-8
}
