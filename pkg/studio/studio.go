// Package studio serves the Studio, an editor for specs that runs in a browser.
//
// The browser holds the document and sends it with each request. The server holds every rule,
// and answers with the packages, and so the JSON, of the commands.
// The requests under /studio/api/ belong to the embedded editor, and change with it.
package studio

import (
	"embed"
	"io/fs"
	"net/http"

	"github.com/adk/adk/pkg/bundle"
	"github.com/adk/adk/pkg/spec"
)

//go:embed web/dist
var build embed.FS

// Options say what the Studio may touch. With the zero value, it touches nothing.
type Options struct {
	// File, if set, is the spec that the editor starts with and saves to.
	File File
	// Store, if set, keeps versions.
	Store *bundle.Store
	// Model is the model of a live call, as in live.Options. Without credentials the user plays it.
	Model string

	getenv func(name string) string // lets a test choose the provider
}

// File is where a spec is kept.
type File interface {
	// Path tells this file from any other.
	Path() string
	// Open returns the present text, which is empty if there is none yet, and the way to replace it.
	Open() (text string, save func(text string) error, err error)
}

type server struct{ Options }

// Handler serves the editor at /studio and /flows. It answers only requests that are addressed to
// this machine, but asks for no credentials, so it must listen on a loopback address.
func Handler(options Options) http.Handler {
	s, mux := &server{options}, http.NewServeMux()
	pages, _ := fs.Sub(build, "web/dist") // fails only for a malformed name
	for _, path := range []string{"/studio", "/studio/{$}", "/flows", "/flows/{$}"} {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, pages, "index.html") })
	}
	mux.Handle("GET /studio/assets/{name}", http.StripPrefix("/studio", http.FileServerFS(pages)))
	mux.Handle("GET /{$}", http.RedirectHandler("/studio", http.StatusFound))
	mux.Handle("GET /api/flows/schema", endpoint(func(*request) (any, error) { return download{"application/json", spec.Schema()}, nil }))

	mux.Handle("GET /studio/api/workspace", endpoint(s.workspace))
	mux.HandleFunc("GET /studio/api/run", s.run)
	for name, answer := range map[string]endpoint{
		"example": example, "import": importText, "save": s.save,
		"analyze": analyze, "patch": applyPatch, "edit": editGraph, "answer": answerQuestion, "conversation": convert,
		"test": test, "trace": trace, "prove": proveSpec, "project": project, "zip": zipProject,
		"versions": s.stored(listVersions), "push": s.stored(push), "open": s.stored(openVersion), "label": s.stored(label),
	} {
		mux.Handle("POST /studio/api/"+name, answer)
	}
	return localOnly(mux)
}
