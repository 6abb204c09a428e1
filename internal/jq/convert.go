package jq

import (
	"encoding/json"
	"fmt"

	"github.com/itchyny/gojq"

	"github.com/adk/adk/pkg/jsondoc"
)

// A converter copies gojq's values into ours. It counts their size as text,
// because a program can share one value many times over at no cost to itself.
type converter struct{ size int }

func (c *converter) convert(value any, depth int) (any, error) {
	if c.size++; c.size > jsondoc.MaxBytes {
		return nil, errTooLarge
	}
	switch value := value.(type) {
	case nil, bool:
		c.size += len("null")
		return value, nil
	case string:
		return value, c.count(value)
	case json.Number:
		return value, c.count(string(value))
	case []any:
		return c.array(value, depth+1)
	case map[string]any:
		return c.object(value, depth+1)
	}
	text, err := gojq.Marshal(value) // an int, a float or a big integer; NaN is null
	if err != nil || string(text) == "null" {
		return nil, err
	}
	return json.Number(text), c.count(string(text))
}

var (
	errTooLarge = fmt.Errorf("the jq program's output is larger than the limit of %d MiB", jsondoc.MaxBytes>>20)
	errTooDeep  = fmt.Errorf("the jq program's output is nested deeper than the limit of %d levels", jsondoc.MaxDepth)
)

func (c *converter) count(text string) error {
	if c.size += len(text); c.size > jsondoc.MaxBytes {
		return errTooLarge
	}
	return nil
}

func (c *converter) array(from []any, depth int) (_ any, err error) {
	if depth > jsondoc.MaxDepth {
		return nil, errTooDeep
	}
	to := make([]any, len(from))
	for i, element := range from {
		if to[i], err = c.convert(element, depth); err != nil {
			return nil, err
		}
	}
	return to, nil
}

func (c *converter) object(from map[string]any, depth int) (_ any, err error) {
	if depth > jsondoc.MaxDepth {
		return nil, errTooDeep
	}
	to := make(map[string]any, len(from))
	for key, member := range from {
		c.size += len(key)
		if to[key], err = c.convert(member, depth); err != nil {
			return nil, err
		}
	}
	return to, nil
}
