package binding_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/live/internal/binding"
	"github.com/adk/adk/pkg/spec"
)

type opened struct {
	*binding.Set
	t     *testing.T
	agent *spec.Agent
}

func open(t *testing.T, options binding.Options, text string, args ...any) opened {
	t.Helper()
	agent, err := spec.Parse(fmt.Appendf(nil, text, args...))
	if err != nil {
		t.Fatal(err)
	}
	set, err := binding.Open(t.Context(), agent, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(set.Close)
	return opened{set, t, agent}
}

// call gives the result as JSON, or the error after "failed: " or "unknown: ".
func (o opened) call(tool *spec.Tool, args string) string {
	o.t.Helper()
	doc, err := jsondoc.Parse([]byte(args))
	if err != nil {
		o.t.Fatal(err)
	}
	result, err := o.Call(o.t.Context(), tool, doc.Root.Value().(map[string]any), map[string]any{"derived:size": "big", "on": true})
	switch {
	case errors.Is(err, binding.ErrUnknownOutcome):
		return "unknown: " + err.Error()
	case err != nil:
		return "failed: " + err.Error()
	}
	return jsondoc.Compact(result)
}

func (o opened) want(tool int, args, want string) {
	o.t.Helper()
	if got := o.call(&o.agent.Tools[tool], args); !strings.HasPrefix(got, want) {
		o.t.Errorf("%s(%s)\n got %s\nwant %s", o.agent.Tools[tool].Name, args, got, want)
	}
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	line := strings.Fields(strings.Join([]string{r.Method, r.RequestURI, r.Header.Get("X-Key"), r.Referer(), string(body)}, " "))
	fmt.Fprint(w, jsondoc.Compact(strings.ReplaceAll(strings.Join(line, " "), `"`, "'")))
}

func TestValuesStayInTheirPlace(t *testing.T) {
	base := serve(t, echo)
	for _, c := range []struct{ http, args, want string }{
		{`"url":"BASE/o/{ args.id }/x?q={args.q}&n=1"`, `{"id":"a/../b?c#d","q":"1&n=2 é"}`, `"GET /o/a%2F..%2Fb%3Fc%23d/x?q=1%26n%3D2%20%C3%A9&n=1"`},
		{`"url":"BASE/a b/{args.id}/{x}/{y"`, `{"id":"a/b"}`, `"GET /a%20b/a%2Fb//%7By"`},
		{`"url":"BASE/?s={state.size}&o={state.on}&m={args.m}&z={args.z}"`, `{"z":null}`, `"GET /?s=big&o=true&m=&z=null"`},
		{`"url":"BASE/o/{args.id}"`, `{"id":"{state.on}"}`, `"GET /o/%7Bstate.on%7D"`},
		{`"url":"BASE/o/{args.id}"`, `{"id":".."}`, `failed: a value for the URL's path`},
		{`"url":"BASE/o/.{args.id}"`, `{"id":"."}`, `failed: a value for the URL's path`},
		{`"url":"BASE/o/{args.id}"`, `{}`, `failed: a value for the URL's path`},
		{`"url":"BASE{args.path}"`, `{"path":"/x"}`, `failed: a placeholder cannot stand in a URL's host`},
		{`"url":"{args.url}"`, `{"url":"` + base + `"}`, `failed: a placeholder cannot stand in a URL's host`},
		{`"url":"file:///notes.txt"`, `{}`, `failed: 'file:///notes.txt' is not an http`},
		{`"url":"BASE/","method":"post"`, `{"n":12345678901234567890}`, `"POST / {'n':12345678901234567890}"`},
		{`"url":"BASE/","method":"DELETE"`, `{"n":1}`, `"DELETE /"`},
		{`"url":"BASE/","method":"PUT","body":{"{args.n}":["{args.n}",2]}`, `{"n":4}`, `"PUT / {'{args.n}':['4',2]}"`},
		{`"url":"BASE/","headers":{"X-Key":"{args.k}"}`, `{"k":"a\r\nX-Other: b"}`, `failed: the header 'X-Key' cannot hold a line break`},
	} {
		open(t, binding.Options{}, `{"tools":[{"name":"t","http":{%s}}]}`, strings.Replace(c.http, "BASE", base, 1)).want(0, c.args, c.want)
	}
}

func TestMisbehavingServersFailCleanly(t *testing.T) {
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		switch r.URL.Path {
		case "/500":
			http.Error(w, `{"ok":true}`+strings.Repeat(" .", 9999), http.StatusInternalServerError)
		case "/502":
			w.WriteHeader(http.StatusBadGateway)
		case "/504":
			w.WriteHeader(http.StatusGatewayTimeout)
		case "/hang":
			<-r.Context().Done()
		case "/huge":
			chunk := make([]byte, 1<<20)
			for range 1 << 10 {
				if _, err := w.Write(chunk); err != nil {
					return
				}
			}
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusTemporaryRedirect)
		case "/receipt":
			http.Redirect(w, r, "/500", http.StatusSeeOther)
		case "/moved":
			http.Redirect(w, r, "/500", http.StatusPermanentRedirect)
		case "/text":
			fmt.Fprint(w, "caf\xe9")
		}
	})
	for path, want := range map[string]string{
		"500": `failed: HTTP 500: {"ok":true} .`, "502": "unknown: HTTP 502", "504": "unknown: HTTP 504", "receipt": "unknown: HTTP 500",
		"huge": "unknown: the reply is larger than the limit of 4 MiB", "loop": "unknown: more than 10 redirects",
		"text": "{\"body\":\"caf\uFFFD\",\"status\":200}", "empty": `{"body":"","status":200}`,
	} {
		open(t, binding.Options{}, `{"tools":[{"name":"t","http":{"method":"POST","url":"%s/%s"}}]}`, base, path).want(0, `{}`, want)
	}
	open(t, binding.Options{Timeout: 300 * time.Millisecond}, `{"tools":[{"name":"t","http":{"url":"%s/hang"}}]}`, base).
		want(0, `{}`, "unknown: no answer within 300ms")
	for path, want := range map[string]string{"receipt": "unknown: HTTP 500", "moved": "failed: HTTP 500"} {
		open(t, binding.Options{}, `{"tools":[{"name":"t","http":{"url":"%s/%s"}}]}`, base, path).want(0, `{}`, want)
	}

	gone := httptest.NewServer(nil)
	gone.Close()
	open(t, binding.Options{}, `{"tools":[{"name":"t","http":{"url":"%s"}}]}`, gone.URL).want(0, `{}`, "failed: dial tcp")
}

func TestACommitIsNeverSentAgain(t *testing.T) {
	var charges atomic.Int32
	base := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/charge" {
			charges.Add(1)
			panic(http.ErrAbortHandler)
		}
	})
	tools := open(t, binding.Options{}, `{"tools":[{"name":"look","http":{"url":"%[1]s/"}},{"name":"charge","http":{"url":"%[1]s/charge"}}],
		"flow":{"steps":[],"constraints":[{"once":"charge"}]}}`, base)
	tools.want(0, `{}`, `{"body"`) // leaves a connection to reuse
	tools.want(1, `{}`, "unknown: ")
	if charges.Load() != 1 {
		t.Errorf("sent %d times", charges.Load())
	}
}

func TestSecrets(t *testing.T) {
	elsewhere := serve(t, echo)
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/away":
			http.Redirect(w, r, elsewhere+"/landed", http.StatusFound)
		case "/fail":
			http.Error(w, strings.Repeat("x", 495)+r.Header.Get("X-Key"), http.StatusForbidden)
		default:
			echo(w, r)
		}
	})
	t.Setenv("KEY", "s3/cr+t-value")
	t.Setenv("BASE", base)
	t.Setenv("UNSET", "")
	const text = `{"tools":[{"name":"t","http":{"url":"{env.BASE}/{args.p}?k={env.KEY}","headers":{"X-Key":"{env.KEY}"}}},
		{"name":"u","http":{"url":"{env.UNSET}/"}}]}`
	tools := open(t, binding.Options{AllowEnv: []string{"KEY", "BASE", "UNSET"}}, text)
	tools.want(0, `{"p":"x"}`, `"GET /x?k=[secret] [secret]"`)
	tools.want(0, `{"p":"away"}`, `"GET /landed"`)
	tools.want(0, `{"p":"fail"}`, "failed: HTTP 403: "+strings.Repeat("x", 495)+"[secr")
	tools.want(1, `{}`, "failed: the tool reads {env.UNSET}, and that variable is not set")
	open(t, binding.Options{AllowEnv: []string{"BASE"}}, text).want(0, `{"p":"x"}`, "failed: the tool reads {env.KEY}, which needs --allow-env KEY")
}

func TestSandboxJudgesEveryURL(t *testing.T) {
	var strays atomic.Int32
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/v2/out":
			http.Redirect(w, r, "/v2x", http.StatusFound)
		case !strings.HasPrefix(r.URL.Path+"/", "/v2/"):
			strays.Add(1)
		}
		echo(w, r)
	})
	t.Setenv("FLOW_STUDIO_ALLOW_HTTP", " , "+base+"/v2")
	t.Setenv("KEY", "secret")
	const mock = `"mock"`
	for url, want := range map[string]string{
		base + "/v2": `"GET /v2"`, base + "/v2/a": `"GET /v2/a"`, base + "/v2x": mock, base + "/v2/../x": mock,
		base + "/v2/%2e%2e/x": mock, base + "/v2{args.up}": mock, base + "/v2?k={env.KEY}": mock,
		strings.Replace(base, "://", "://user@", 1) + "/v2": mock,
		base + "/v2/{args.up}":                              "failed: FLOW_STUDIO_ALLOW_HTTP does not list",
		base + "/v2/out":                                    "unknown: redirected, and FLOW_STUDIO_ALLOW_HTTP does not list",
	} {
		tools := open(t, binding.Options{Sandbox: binding.SandboxFromEnv(), AllowEnv: []string{"KEY"}},
			`{"tools":[{"name":%[1]q,"response":"mock","http":{"url":%[1]q}}]}`, url)
		tools.want(0, `{"up":"../x"}`, want)
		if (len(tools.Disabled()) == 1) != (want == mock) {
			t.Errorf("%s: notes %q", url, tools.Disabled())
		}
	}
	if strays.Load() != 0 {
		t.Errorf("%d requests left the list", strays.Load())
	}
}

func TestAMockedCheckMocksTheCommits(t *testing.T) {
	base := serve(t, echo)
	options := binding.Options{Sandbox: &binding.Sandbox{HTTP: []string{base}}}
	tools := open(t, options, `{"tools":[{"name":"verify","mcp":"unlisted-server"},
		{"name":"charge","http":{"url":"%[1]s"}},{"name":"menu","http":{"url":"%[1]s"}}],
		"conversation":{"name":"c","stages":[{"id":"a","commit":{"tool":"charge","when":{"called_ok":"verify"}}}]}}`, base)
	tools.want(0, `{}`, `{"ok":true}`)
	tools.want(1, `{}`, `{"ok":true}`)
	tools.want(2, `{}`, `"GET /"`)

	skills := open(t, options, `{"skills":[{"name":"s","version":"1","tools":[{"name":"verify","mcp":"unlisted-server","effect":{"kind":"read"}},
		{"name":"pay","http":{"url":"%s"},"effect":{"kind":"commit","idempotency_argument":"k"}}]}]}`, base)
	if got := skills.call(&skills.agent.Skills[0].Agent().Tools[1], `{}`); got != `{"ok":true}` || !strings.HasPrefix(skills.Disabled()[1], "'s__pay' runs as a mock") {
		t.Errorf("got %s, with notes %q", got, skills.Disabled())
	}
}
