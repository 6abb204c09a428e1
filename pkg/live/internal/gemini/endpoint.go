// Package gemini speaks to Google's Live and generateContent APIs, on Google AI and on Vertex.
// It knows the wire and what each model accepts, and nothing of how a call is governed.
package gemini

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"cloud.google.com/go/auth"
	"cloud.google.com/go/auth/credentials"
)

// ErrNoCredentials is what Configure returns when the environment names no way to sign in.
var ErrNoCredentials = errors.New("no Gemini credentials: set GEMINI_API_KEY, or GOOGLE_GENAI_USE_VERTEXAI=true and GOOGLE_CLOUD_PROJECT, in the environment or in .env")

// client follows no redirect, which would carry the key to another host.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Endpoint is a platform and the credentials for it. It is safe for concurrent use.
type Endpoint struct {
	Vertex bool

	base        url.URL // with the scheme http or https
	modelPrefix string
	secret      string // the key, or a token that was given
	credentials func() (*auth.Credentials, error)
	budgetless  sync.Map // the extraction models that refused a thinking budget
}

// Configure reads the usual variables. It makes no request.
func Configure(getenv func(string) string) (*Endpoint, error) {
	first := func(names ...string) (value string) {
		for _, name := range names {
			value = cmp.Or(value, strings.TrimSpace(getenv(name)))
		}
		return value
	}
	on := func(name string) bool { return first(name) == "1" || strings.EqualFold(first(name), "true") }
	if !on("GOOGLE_GENAI_USE_VERTEXAI") && !on("GOOGLE_GENAI_USE_ENTERPRISE") {
		e := &Endpoint{modelPrefix: "models/", secret: first("GEMINI_API_KEY", "GOOGLE_GENAI_API_KEY", "GOOGLE_API_KEY")}
		if e.secret == "" {
			return nil, ErrNoCredentials
		}
		return e, e.setBase(cmp.Or(first("GOOGLE_GEMINI_BASE_URL"), "https://generativelanguage.googleapis.com"))
	}
	project, location := first("GOOGLE_CLOUD_PROJECT"), cmp.Or(first("GOOGLE_CLOUD_LOCATION"), "us-central1")
	if project == "" {
		return nil, ErrNoCredentials
	}
	if strings.Trim(location, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return nil, fmt.Errorf("GOOGLE_CLOUD_LOCATION is %q, which is no location such as us-central1", location)
	}
	e := &Endpoint{
		Vertex: true, secret: first("GOOGLE_ACCESS_TOKEN"),
		modelPrefix: fmt.Sprintf("projects/%s/locations/%s/publishers/google/models/", project, location),
		credentials: sync.OnceValues(func() (*auth.Credentials, error) {
			return credentials.DetectDefault(&credentials.DetectOptions{Scopes: []string{"https://www.googleapis.com/auth/cloud-platform"}})
		}),
	}
	return e, e.setBase(cmp.Or(first("GOOGLE_VERTEX_BASE_URL", "GOOGLE_GEMINI_BASE_URL"), "https://"+vertexHost(location)))
}

func vertexHost(location string) string {
	switch location {
	case "global":
		return "aiplatform.googleapis.com"
	case "us", "eu":
		return "aiplatform." + location + ".rep.googleapis.com"
	}
	return location + "-aiplatform.googleapis.com"
}

func (e *Endpoint) setBase(text string) error {
	base, err := url.Parse(text)
	if err == nil {
		base.Scheme = map[string]string{"http": "http", "ws": "http", "https": "https", "wss": "https"}[base.Scheme]
	}
	if err != nil || base.Scheme == "" || base.Host == "" {
		return fmt.Errorf("the base URL %q must be like https://HOST or http://HOST:PORT", text)
	}
	e.base = *base
	return nil
}

func (e *Endpoint) modelPath(model string) string {
	if strings.HasPrefix(model, "projects/") {
		return model
	}
	return e.modelPrefix + strings.TrimPrefix(model, "models/")
}

func (e *Endpoint) liveURL() string {
	if e.Vertex {
		return e.base.JoinPath("ws/google.cloud.aiplatform.v1beta1.LlmBidiService/BidiGenerateContent").String()
	}
	return e.base.JoinPath("ws/google.ai.generativelanguage.v1beta.GenerativeService.BidiGenerateContent").String()
}

func (e *Endpoint) generateURL(model string) string {
	version := "v1beta"
	if e.Vertex {
		version = "v1beta1"
	}
	return e.base.JoinPath(version, e.modelPath(model)+":generateContent").String()
}

// header signs one request. Default credentials renew their token when it is near its end.
func (e *Endpoint) header(ctx context.Context) (http.Header, error) {
	if !e.Vertex {
		return http.Header{"X-Goog-Api-Key": {e.secret}}, nil
	}
	if e.secret != "" {
		return http.Header{"Authorization": {"Bearer " + e.secret}}, nil
	}
	found, err := e.credentials()
	if err != nil {
		return nil, &Failure{Text: "no Vertex credentials: set GOOGLE_ACCESS_TOKEN, or run 'gcloud auth application-default login': " + err.Error()}
	}
	token, err := found.Token(ctx)
	if err != nil {
		return nil, &Failure{Text: "getting a Vertex token: " + err.Error(), Transient: true}
	}
	return http.Header{"Authorization": {"Bearer " + token.Value}}, nil
}
