package task

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/spec"
)

// checkContract checks a task's input or output, and returns it as an object.
func checkContract(fields map[string]spec.StateField, value any) (map[string]any, error) {
	object, isObject := value.(map[string]any)
	if !isObject {
		return nil, errors.New("contract expects an object")
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if _, known := fields[name]; !known {
			return nil, fmt.Errorf("unknown contract field '%s'", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		field := fields[name]
		switch member, given := object[name]; {
		case given && !state.Fits(member, field):
			return nil, fmt.Errorf("field '%s' has the wrong type; it must be of type %s", name, field.Type)
		case !given && field.Default == nil:
			return nil, fmt.Errorf("required field '%s' is missing", name)
		}
	}
	return object, nil
}
