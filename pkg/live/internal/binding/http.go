package binding

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

const (
	maxRedirects = 10
	excerptBytes = 500
)

// gatewayFaults come from a proxy that lost or gave up on the server behind it. The last two are Cloudflare's.
var gatewayFaults = []int{http.StatusBadGateway, http.StatusGatewayTimeout, 520, 524}

// singleUse carries commits. On a connection that it has used before, net/http sends
// some requests again if no reply comes, and a commit must go out once.
var singleUse = sync.OnceValue(func() *http.Transport {
	return &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}
})

func newRequest(binding *spec.HTTP, fill filler, args map[string]any) (*http.Request, error) {
	target, err := fill.url(binding.URL)
	if err != nil {
		return nil, err
	}
	method := strings.ToUpper(cmp.Or(binding.Method, http.MethodGet))
	content, err := fill.value(binding.Body)
	if err != nil {
		return nil, err
	}
	if content == nil && slices.Contains([]string{http.MethodPost, http.MethodPut, http.MethodPatch}, method) {
		content = args
	}
	var body io.Reader
	if content != nil {
		body = strings.NewReader(jsondoc.Compact(content))
	}
	request, err := http.NewRequest(method, target.String(), body)
	if err != nil {
		return nil, err
	}
	if content != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	for name, template := range binding.Headers {
		value, err := fill.text(template)
		if err != nil {
			return nil, err
		}
		if strings.ContainsAny(value, "\r\n\x00") {
			return nil, fmt.Errorf("the header '%s' cannot hold a line break", name)
		}
		request.Header.Set(name, value)
	}
	return request, nil
}

func (s *Set) callHTTP(ctx context.Context, tool *spec.Tool, v values) (any, error) {
	request, err := newRequest(tool.HTTP, v.fill, v.args)
	if err != nil {
		return nil, err
	}
	if err := s.options.Sandbox.admit(request.URL); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	client := &http.Client{CheckRedirect: s.checkRedirect}
	if s.commits.has(tool) {
		client.Transport = singleUse()
	}
	response, err := client.Do(request.WithContext(ctx))
	if err != nil {
		if failed, ok := errors.AsType[*url.Error](err); ok {
			err = failed.Err // the URL may hold what the model should not hear
		}
		if err = s.explain(ctx, err); connected.Load() {
			return nil, unknownOutcome(err)
		}
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return nil, s.refusal(response)
	}
	body, err := io.ReadAll(limited(response.Body))
	if err != nil {
		return nil, unknownOutcome(s.explain(ctx, err))
	}
	return parseOr(body, map[string]any{"status": json.Number(strconv.Itoa(response.StatusCode)), "body": validText(body)}), nil
}

func (s *Set) checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return fmt.Errorf("more than %d redirects", maxRedirects)
	}
	if err := s.options.Sandbox.admit(next.URL); err != nil {
		return fmt.Errorf("redirected, and %w", err)
	}
	if origin(next.URL) != origin(via[0].URL) {
		// The spec's headers, and the URL that Referer would repeat, may hold secrets meant for the first host.
		next.Header = http.Header{"Content-Type": next.Header["Content-Type"]}
	}
	return nil
}

// refusal describes a reply that is not 2xx.
func (s *Set) refusal(response *http.Response) error {
	const enough = 64 << 10 // well past the excerpt, so that no secret is cut before it is masked
	body, _ := io.ReadAll(io.LimitReader(response.Body, enough))
	text := strings.TrimSpace(s.Mask(string(body)))
	err := fmt.Errorf("HTTP %d: %s", response.StatusCode, validText([]byte(text[:min(len(text), excerptBytes)])))
	// A gateway that gave up, or a failure to fetch the page that a request led to, says nothing of the request itself.
	if slices.Contains(gatewayFaults, response.StatusCode) || ledElsewhere(response) {
		return unknownOutcome(err)
	}
	return err
}

// ledElsewhere reports whether a redirect came before a response, other than those that ask for the same request again.
func ledElsewhere(response *http.Response) bool {
	for earlier := response.Request.Response; earlier != nil; earlier = earlier.Request.Response {
		if earlier.StatusCode != http.StatusTemporaryRedirect && earlier.StatusCode != http.StatusPermanentRedirect {
			return true
		}
	}
	return false
}

func validText(text []byte) string { return strings.ToValidUTF8(string(text), "\uFFFD") }

// parseOr returns text as JSON if it is JSON, and otherwise fallback.
func parseOr(text []byte, fallback any) any {
	doc, err := jsondoc.Parse(text)
	if err != nil {
		return fallback
	}
	return doc.Root.Value()
}

// limited fails a body that passes maxReply.
func limited(body io.ReadCloser) io.ReadCloser {
	return limitedBody{http.MaxBytesReader(nil, body, maxReply)}
}

type limitedBody struct{ io.ReadCloser }

func (b limitedBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		err = errTooLarge
	}
	return n, err
}

var errTooLarge = fmt.Errorf("the reply is larger than the limit of %d MiB", maxReply>>20)
