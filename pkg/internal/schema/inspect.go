package schema

import (
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/adk/adk/pkg/jsondoc"
)

// An inspector checks the shape of a schema. Unlike the metaschema, it can say where a
// problem is, and it costs less than parsing the schema did.
type inspector struct {
	root      any
	path      []string
	problems  []Problem
	intricate bool
	// targets holds what each reference leads to, by the text of the reference.
	targets map[string]any
	visited int
	pending []string
}

func inspect(schema any) *inspector {
	in := &inspector{root: schema, path: make([]string, 0, 8)}
	in.schema(schema)
	in.visited = 0
	for i := 0; i < len(in.pending) && in.problems == nil; i++ {
		in.path, _ = pathOf(in.pending[i])
		in.schema(in.targets[in.pending[i]])
		if len(in.pending) > maxTargets || in.visited > maxExpanded {
			in.problems = []Problem{{Reason: fmt.Sprintf(
				"its references pass the limit of %d targets or %d subschemas", maxTargets, maxExpanded)}}
		}
	}
	in.problems = sortProblems(in.problems)
	return in
}

func (in *inspector) problem(format string, args ...any) {
	pointer := ""
	for _, token := range in.path {
		pointer = jsondoc.JoinPointer(pointer, token)
	}
	in.problems = append(in.problems, Problem{Pointer: pointer, Reason: fmt.Sprintf(format, args...)})
}

// at inspects a value one level down.
func (in *inspector) at(token string, value any, inspect func(*inspector, any)) {
	in.path = append(in.path, token)
	inspect(in, value)
	in.path = in.path[:len(in.path)-1]
}

func (in *inspector) is(value any, want jsondoc.Kind) bool {
	kind := jsondoc.KindOf(value)
	if kind != want {
		in.problem("'%s' must be %s, not %s", in.path[len(in.path)-1], want, kind)
	}
	return kind == want
}

func (in *inspector) schema(value any) {
	in.visited++
	switch value := value.(type) {
	case bool:
	case map[string]any:
		for name, member := range value {
			if k := keywords[name]; k.operand != unknown {
				in.intricate = in.intricate || !k.plain
				in.path = append(in.path, name)
				in.operand(k.operand, member)
				in.path = in.path[:len(in.path)-1]
			}
		}
	default:
		in.problem("a schema must be an object, not %s", jsondoc.KindOf(value))
	}
}

func (in *inspector) operand(kind operand, value any) {
	switch kind {
	case note:
		in.is(value, jsondoc.String)
	case flag:
		in.is(value, jsondoc.Bool)
	case number, bound, count:
		in.number(kind, value)
	case constant:
		in.literal(value)
	case expression:
		in.expression(value)
	case reference:
		in.reference(value)
	case typeNames:
		in.typeNames(value)
	case names:
		in.distinct(value, (*inspector).name)
	case values:
		in.distinct(value, (*inspector).literal)
	case one, oneOrList, list:
		if _, many := value.([]any); kind == list || kind == oneOrList && many {
			in.elements(value, (*inspector).schema)
		} else {
			in.schema(value)
		}
	default:
		in.members(kind, value)
	}
}

func (in *inspector) typeNames(value any) {
	if _, many := value.([]any); many {
		in.distinct(value, (*inspector).typeName)
	} else {
		in.typeName(value)
	}
}

func (in *inspector) typeName(value any) {
	if name, _ := value.(string); !slices.Contains(types, name) {
		in.problem("%.80s is not a type; it is one of %s", jsondoc.Compact(value), strings.Join(types, ", "))
		in.problems[len(in.problems)-1].Known = types
	}
}

func (in *inspector) name(value any) {
	if kind := jsondoc.KindOf(value); kind != jsondoc.String {
		in.problem("a property's name must be a string, not %s", kind)
	}
}

func (in *inspector) literal(value any) {
	if number, found := hugeNumber(value); found {
		in.problem("the number %.40s is out of range", number)
	}
}

func (in *inspector) number(kind operand, value any) {
	if kind == bound && jsondoc.KindOf(value) == jsondoc.Bool || !in.is(value, jsondoc.Number) {
		return
	}
	in.literal(value)
	if kind == count {
		if _, err := strconv.ParseUint(string(value.(json.Number)), 10, 63); err != nil {
			in.problem("'%s' must be a whole number from 0 up", in.path[len(in.path)-1])
		}
	}
}

func (in *inspector) expression(value any) {
	if in.is(value, jsondoc.String) {
		if _, err := regexp.Compile(value.(string)); err != nil {
			in.problem("the pattern is no RE2 regular expression: %v", err)
		}
	}
}

func (in *inspector) within(entries int) bool {
	if entries > maxEntries {
		in.problem("%d entries pass the limit of %d", entries, maxEntries)
	}
	return entries <= maxEntries
}

func (in *inspector) elements(value any, inspect func(*inspector, any)) []any {
	elements, _ := value.([]any)
	if !in.is(value, jsondoc.Array) || !in.within(len(elements)) {
		return nil
	}
	for i, element := range elements {
		in.at(strconv.Itoa(i), element, inspect)
	}
	return elements
}

func (in *inspector) distinct(value any, inspect func(*inspector, any)) {
	seen := map[string]bool{}
	for _, element := range in.elements(value, inspect) {
		text, isString := element.(string)
		if !isString {
			in.intricate = true // the library knows that 1.0 repeats 1
		} else if seen[text] {
			in.problem("'%s' is listed twice", text)
		}
		seen[text] = seen[text] || isString
	}
}

func (in *inspector) members(kind operand, value any) {
	members, _ := value.(map[string]any)
	if !in.is(value, jsondoc.Object) || !in.within(len(members)) {
		return
	}
	for name, member := range members {
		if kind == patternTable {
			in.at(name, name, (*inspector).expression)
		}
		if needed, isList := member.([]any); isList && kind == dependencyTable {
			in.at(name, needed, func(in *inspector, needed any) { in.elements(needed, (*inspector).name) })
		} else {
			in.at(name, member, (*inspector).schema)
		}
	}
}

func (in *inspector) reference(value any) {
	ref, _ := value.(string)
	if _, known := in.targets[ref]; !in.is(value, jsondoc.String) || known {
		return
	}
	if _, inside := pathOf(ref); !inside {
		in.problem("only a reference inside the schema, such as #/definitions/NAME, is allowed")
		return
	}
	target := Resolve(in.root, ref)
	if target == nil {
		in.problem("the reference '%s' leads nowhere", ref)
		return
	}
	if in.targets == nil {
		in.targets = map[string]any{}
	}
	in.targets[ref], in.pending = target, append(in.pending, ref)
}

// Resolve returns the part of a schema that a reference leads to, or nil.
func Resolve(root any, ref string) any {
	path, inside := pathOf(ref)
	if !inside {
		return nil
	}
	for _, token := range path {
		root = child(root, token)
	}
	return root
}

func pathOf(ref string) (path []string, inside bool) {
	fragment, inside := strings.CutPrefix(ref, "#")
	pointer, err := url.PathUnescape(fragment)
	if !inside || err != nil {
		return nil, false
	}
	return jsondoc.SplitPointer(pointer)
}

func child(value any, token string) any {
	if elements, ok := value.([]any); ok {
		if i, isIndex := jsondoc.ArrayIndex(token); isIndex && i < len(elements) {
			return elements[i]
		}
	}
	members, _ := value.(map[string]any)
	return members[token]
}
