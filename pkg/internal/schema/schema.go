// Package schema checks users' JSON Schemas and validates values against them.
//
// gojsonschema does the validating, but is never shown the user's text. It gets a copy
// with only the keywords that assert something, and with references that were resolved
// here, so it has no file or URL to fetch. Whatever would overflow its stack, take
// exponential time or make it panic is refused first.
package schema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xeipuuv/gojsonschema"
)

const (
	maxTargets  = 1000    // places that references lead to
	maxExpanded = 100_000 // subschemas, with every reference written out
	maxEntries  = 10_000  // in one enum, required or properties, which the library searches linearly
	maxWork     = 1_000_000
	maxReasons  = 5
)

// Problem is one reason why a value is no usable schema.
type Problem struct {
	// Pointer is relative to the schema.
	Pointer string
	Reason  string
	// Known lists the names that could stand there.
	Known []string
}

func (p Problem) Error() string {
	if p.Pointer == "" {
		return p.Reason
	}
	return p.Pointer + ": " + p.Reason
}

// Check returns the problems of a schema, sorted by pointer. With none, Compile succeeds.
// Like every value here, it has the types that jsondoc.Node.Value returns.
func Check(schema any) []Problem {
	in := inspect(schema)
	if in.problems == nil && in.intricate {
		_, in.problems = in.compile()
	}
	return in.problems
}

// Schema validates values. It is safe for concurrent use.
type Schema struct {
	root     *part
	compiled *gojsonschema.Schema
}

// Compile prepares a schema. A nil one accepts every value. The error is a Problem.
func Compile(schema any) (*Schema, error) {
	if schema == nil {
		schema = true
	}
	in := inspect(schema)
	if in.problems != nil {
		return nil, in.problems[0]
	}
	compiled, problems := in.compile()
	if problems != nil {
		return nil, problems[0]
	}
	return compiled, nil
}

func (in *inspector) compile() (*Schema, []Problem) {
	root, text := in.rebuild()
	if problem := root.measure(); problem != nil {
		return nil, []Problem{*problem}
	}
	loader := gojsonschema.NewSchemaLoader()
	loader.AutoDetect = false
	compiled, err := loader.Compile(gojsonschema.NewRawLoader(text))
	if err != nil {
		return nil, []Problem{{Reason: err.Error()}}
	}
	return &Schema{root, compiled}, nil
}

// Validate returns nil if the schema accepts value, or else the first few reasons why not.
// "format" is a note for the model, and is not enforced.
func (s *Schema) Validate(value any) error {
	if number, found := hugeNumber(value); found {
		return fmt.Errorf("the number %.40s is out of range", number)
	}
	if budget := maxWork; !s.root.affords(value, &budget) {
		return fmt.Errorf("validating the value would pass the limit of %d steps", maxWork)
	}
	result, err := s.compiled.Validate(gojsonschema.NewRawLoader(value))
	if err != nil || result.Valid() {
		return err
	}
	var reasons []string
	for _, failure := range result.Errors() {
		reason := failure.Description()
		if field := failure.Field(); field != gojsonschema.STRING_CONTEXT_ROOT && !strings.HasPrefix(reason, field+" ") {
			reason = field + ": " + reason
		}
		reasons = append(reasons, reason)
	}
	slices.Sort(reasons) // the library visits properties in no fixed order
	reasons = slices.Compact(reasons)
	if more := len(reasons) - maxReasons; more > 0 {
		reasons = append(reasons[:maxReasons], fmt.Sprintf("and %d more", more))
	}
	return errors.New(strings.Join(reasons, "; "))
}

func sortProblems(problems []Problem) []Problem {
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(strings.Compare(a.Pointer, b.Pointer), strings.Compare(a.Reason, b.Reason))
	})
	return slices.CompactFunc(problems, func(a, b Problem) bool { return a.Error() == b.Error() })
}
