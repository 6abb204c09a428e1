package gen

import (
	"slices"
	"strings"

	"github.com/adk/adk/pkg/jsondoc"
)

// These read the keywords of one JSON Schema, which may be nil.

func textOf(node *jsondoc.Node) string {
	if node == nil || node.Kind != jsondoc.String {
		return ""
	}
	return node.Text
}

func childrenOf(node *jsondoc.Node) []*jsondoc.Node {
	if node == nil {
		return nil
	}
	return node.Children
}

// kindOf returns the one type other than null that a schema states or implies, or "".
func kindOf(schema *jsondoc.Node) (kind string, nullable bool) {
	var kinds []string
	for _, name := range append([]*jsondoc.Node{schema.Member("type")}, childrenOf(schema.Member("type"))...) {
		if kind := strings.ToLower(textOf(name)); kind == "null" {
			nullable = true
		} else if kind != "" {
			kinds = append(kinds, kind)
		}
	}
	if flag := schema.Member("nullable"); flag != nil && flag.Text == "true" {
		nullable = true
	}
	switch {
	case len(kinds) == 1:
		return kinds[0], nullable
	case kinds == nil && schema.Member("properties") != nil:
		return "object", nullable
	case kinds == nil && enumStrings(schema) != nil:
		return "string", slices.ContainsFunc(schema.Member("enum").Children, func(n *jsondoc.Node) bool { return n.Kind == jsondoc.Null })
	}
	return "", nullable
}

// enumStrings returns the values of an enum that has only strings, and perhaps null.
func enumStrings(schema *jsondoc.Node) []string {
	var values []string
	for _, value := range childrenOf(schema.Member("enum")) {
		if value.Kind == jsondoc.String {
			values = append(values, value.Text)
		} else if value.Kind != jsondoc.Null {
			return nil
		}
	}
	return distinct(values)
}

// soleAlternative sees through a wrapper such as {"anyOf": [SCHEMA, {"type": "null"}]}.
func soleAlternative(schema *jsondoc.Node) (only *jsondoc.Node, orNull bool) {
	for _, keyword := range combinators {
		for _, alternative := range childrenOf(schema.Member(keyword)) {
			switch {
			case strings.EqualFold(textOf(alternative.Member("type")), "null"):
				orNull = true
			case only != nil:
				return nil, false
			default:
				only = alternative
			}
		}
	}
	return only, orNull
}

var combinators = []string{"anyOf", "oneOf", "allOf"}

// isOpen reports whether an object's schema expects members that "properties" does not name.
func isOpen(schema *jsondoc.Node) bool {
	if additional := schema.Member("additionalProperties"); additional != nil && additional.Text != "false" {
		return true
	}
	has := func(keyword string) bool { return schema.Member(keyword) != nil }
	return !has("properties") || has("patternProperties") || has("if") || slices.ContainsFunc(combinators, has)
}

// fieldComment is a property's description, with the values of an enum that its type does not show.
func fieldComment(schema *jsondoc.Node) string {
	comment := textOf(schema.Member("description"))
	if enum := schema.Member("enum"); enum != nil && enumStrings(schema) == nil {
		comment += " One of " + jsondoc.Compact(enum.Value()) + "."
	}
	return comment
}
