package binding

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/jsondoc"
)

// secrets holds the variables that the operator allowed.
type secrets struct {
	values map[string]string
	masker *strings.Replacer // nil if there is nothing to hide
}

func readSecrets(names []string) secrets {
	s := secrets{values: map[string]string{}}
	var spellings []string
	for _, name := range names {
		value := os.Getenv(name)
		if s.values[name] = value; value != "" {
			quoted := jsondoc.Compact(value)
			spellings = append(spellings, value, escape(value), url.QueryEscape(value), url.PathEscape(value), quoted[1:len(quoted)-1])
		}
	}
	// Longest first, so that a secret which begins with another is hidden whole.
	slices.SortFunc(spellings, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, spelling := range spellings {
		pairs = append(pairs, spelling, "[secret]")
	}
	if pairs != nil {
		s.masker = strings.NewReplacer(pairs...)
	}
	return s
}

func (s secrets) read(name string) (string, error) {
	switch value, allowed := s.values[name]; {
	case !allowed:
		return "", fmt.Errorf("the tool reads {env.%s}, which needs --allow-env %s", name, name)
	case value == "":
		return "", fmt.Errorf("the tool reads {env.%s}, and that variable is not set", name)
	default:
		return value, nil
	}
}

func (s secrets) mask(text string) string {
	if s.masker == nil {
		return text
	}
	return s.masker.Replace(text)
}

func (s secrets) maskValue(value any) any {
	if s.masker == nil {
		return value
	}
	switch value := value.(type) {
	case string:
		return s.mask(value)
	case json.Number:
		if masked := s.mask(string(value)); masked != string(value) {
			return masked
		}
	case []any:
		for i := range value {
			value[i] = s.maskValue(value[i])
		}
	case map[string]any:
		masked := make(map[string]any, len(value))
		for key, member := range value {
			masked[s.mask(key)] = s.maskValue(member)
		}
		return masked
	}
	return value
}

func (s secrets) maskError(err error) error { return maskedError{s.mask(err.Error()), err} }

type maskedError struct {
	text  string
	cause error
}

func (e maskedError) Error() string { return e.text }

func (e maskedError) Unwrap() error { return e.cause }
