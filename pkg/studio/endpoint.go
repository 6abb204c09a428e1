package studio

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/adk/adk/internal/plainjson"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/plan"
)

// maxBody limits a request, and a message of a live call.
const maxBody = 8 << 20

// request has the members of every request. Each endpoint reads those that it needs.
type request struct {
	ctx context.Context
	// Text is the document as it stands in the editor, so it need not be JSON.
	Text      string          `json:"text"`
	Base      string          `json:"base"`
	Decisions plan.Decisions  `json:"decisions"`
	Patch     json.RawMessage `json:"patch"`
	Edit      graphEdit       `json:"edit"`
	Answer    plan.Answer     `json:"answer"`
	Case      int             `json:"case"`
	Script    json.RawMessage `json:"script"`
	Language  string          `json:"language"`
	Name      string          `json:"name"`
	Message   string          `json:"message"`
	Label     string          `json:"label"`
	Version   string          `json:"version"`
	Expected  string          `json:"expected"`
}

func (r *request) document() (*jsondoc.Document, error) { return jsondoc.Parse([]byte(r.Text)) }

// An endpoint's answer is sent as JSON, unless it is a download.
type endpoint func(*request) (any, error)

type download struct {
	mediaType string
	data      []byte
}

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	asked, err := readRequest(w, r)
	if err != nil {
		refuse(w, err)
		return
	}
	answer, err := e(asked)
	switch file, isDownload := answer.(download); {
	case err != nil:
		refuse(w, err)
	case isDownload:
		w.Header().Set("Content-Type", file.mediaType)
		_, _ = w.Write(file.data) // the browser has gone
	default:
		reply(w, http.StatusOK, answer)
	}
}

func readRequest(w http.ResponseWriter, r *http.Request) (*request, error) {
	asked := &request{ctx: r.Context()}
	if r.Method != http.MethodPost {
		return asked, nil
	}
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody)).Decode(asked)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, failure(http.StatusRequestEntityTooLarge, "a request may hold at most %d MiB", maxBody>>20)
	}
	if err != nil {
		return nil, failure(http.StatusBadRequest, "the request cannot be read: %v", err)
	}
	return asked, nil
}

// statusError has its own HTTP status. Any other error is a problem with the document.
type statusError struct {
	error
	status int
}

func failure(status int, format string, args ...any) error {
	return statusError{fmt.Errorf(format, args...), status}
}

func refuse(w http.ResponseWriter, err error) {
	status := http.StatusUnprocessableEntity
	if known, ok := errors.AsType[statusError](err); ok {
		status = known.status
	}
	reply(w, status, map[string]string{"error": err.Error()})
}

func reply(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = encode(w, value) // the browser has gone
}

func encode(w io.Writer, value any) error {
	return plainjson.NewEncoder(w).Encode(value)
}
