package binding

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/adk/adk/pkg/internal/state"
)

// A filler returns the text for {source.name}, where source is args, state or env.
type filler func(source, name string) (string, error)

// values is what one call's placeholders read.
type values struct {
	args, state map[string]any
	secrets     secrets
}

func (v values) fill(source, name string) (string, error) {
	if source == "env" {
		return v.secrets.read(name)
	}
	value, found := v.args[name]
	if source == "state" {
		if value, found = v.state[name]; !found && !strings.Contains(name, ":") {
			value, found = v.state[state.Derived+name]
		}
	}
	if !found {
		return "", nil
	}
	return state.Holding(value).Text(), nil
}

// text fills a template. Braced text that names no source becomes nothing.
func (fill filler) text(template string) (string, error) {
	var first error
	text, whole := state.Expand(template, func(placeholder string) string {
		source, name, dotted := strings.Cut(strings.TrimSpace(placeholder), ".")
		if !dotted || source != "args" && source != "state" && source != "env" {
			return ""
		}
		filled, err := fill(source, name)
		first = cmp.Or(first, err)
		return filled
	})
	if !whole {
		return "", fmt.Errorf("a template expands past the limit of %d MiB", state.MaxText>>20)
	}
	return text, first
}

// value fills every string inside a JSON value. Keys stay as they are.
func (fill filler) value(template any) (filled any, err error) {
	switch template := template.(type) {
	case string:
		return fill.text(template)
	case []any:
		elements := make([]any, len(template))
		for i := 0; i < len(template) && err == nil; i++ {
			elements[i], err = fill.value(template[i])
		}
		return elements, err
	case map[string]any:
		members := make(map[string]any, len(template))
		for key, member := range template {
			if members[key], err = fill.value(member); err != nil {
				break
			}
		}
		return members, err
	}
	return template, nil
}

// mark brackets each inserted value until its place in the URL is known. Escaping keeps it out of values.
const mark = "\x00"

// url fills a URL so that no value can change its host, its path segments or its other parameters.
func (fill filler) url(template string) (*url.URL, error) {
	template = strings.TrimSpace(template)
	isBase := strings.HasPrefix(template, "{") // only the operator's own variable may supply the start
	marked, err := filler(func(source, name string) (string, error) {
		text, err := fill(source, name)
		if isBase && source == "env" {
			isBase = false
			return text, err
		}
		isBase = false
		return mark + escape(text) + mark, err
	}).text(template)
	if err != nil {
		return nil, err
	}
	scheme, rest, _ := strings.Cut(marked, "://")
	hostEnd := strings.IndexAny(rest+"/", "/?#")
	host, rest := rest[:hostEnd], rest[hostEnd:]
	if strings.Contains(scheme+host, mark) {
		return nil, errors.New("a placeholder cannot stand in a URL's host; to set a base URL, begin with {env.NAME}")
	}
	if err := checkSegments(rest[:strings.IndexAny(rest+"?", "?#")]); err != nil {
		return nil, err
	}
	parsed, err := url.Parse(scheme + "://" + host + escapeLiterals(strings.ReplaceAll(rest, mark, "")))
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, fmt.Errorf("'%s' is not an http or https URL", template)
	}
	return parsed, nil
}

// checkSegments refuses the values that escaping cannot tame: /orders/{id} must not become /orders/ or /.
func checkSegments(path string) error {
	for segment := range strings.SplitSeq(path, "/") {
		text, _ := url.PathUnescape(strings.ReplaceAll(segment, mark, ""))
		if strings.Contains(segment, mark) && (text == "" || text == "." || text == "..") {
			return fmt.Errorf("a value for the URL's path cannot be missing, empty, '.' or '..', and here it is '%s'", text)
		}
	}
	return nil
}

// escape leaves only the characters that mean nothing anywhere in a URL.
func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// escapeLiterals escapes what an author typed that a URL cannot hold, such as a space.
// Left to itself, net/url would re-encode such a path from its decoded form, and a value's %2F would become a slash.
func escapeLiterals(text string) string {
	var escaped strings.Builder
	for _, b := range []byte(text) {
		if b <= ' ' || b > '~' || strings.IndexByte("\"<>\\^`{|}", b) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}
