package bundle

import (
	"fmt"
	"maps"
	"slices"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// Change is one difference between two specs, in the terms of their owner.
type Change struct {
	// Action is added, removed, changed or reordered.
	Action string `json:"action"`
	// Kind is stage, tool, gate, digression, skill, fragment, or field for all else.
	Kind string `json:"kind"`
	// Name has the names of what encloses the thing and then its own, such as "confirm commit".
	Name string `json:"name"`
	// Fields are the members that differ in a stage, tool, digression, skill or fragment.
	Fields []string `json:"fields,omitempty"`
	// Before and After are a gate's two forms, as compact JSON.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// Changes says which stages, tools and gates differ between two specs, valid or not.
// It is empty exactly when jsondoc.Diff is.
func Changes(from, to *jsondoc.Document) []Change {
	var c comparison
	for _, field := range c.members("", wrapped(from), wrapped(to), "spec") {
		c = append(c, Change{Action: "changed", Kind: "field", Name: field})
	}
	if len(c) == 0 && !jsondoc.Equal(from.Root.Value(), to.Root.Value()) {
		c = append(c, Change{Action: "changed", Kind: "field", Name: "the form of the document"})
	}
	return c
}

func wrapped(doc *jsondoc.Document) any {
	if whole, err := doc.Apply(spec.Wrap(doc.Root)); err == nil {
		doc = whole
	}
	return doc.Root.Value()
}

// roles says, for each kind of record, what its notable members hold. A gate is
// whatever decides when a tool may run or a stage is passed.
var roles = map[string]map[string]string{
	"spec":       {"tools": "tool", "flow": "graph", "conversation": "graph", "skills": "skill", "fragments": "fragment", "use_fragments": "gate"},
	"skill":      {"tools": "tool", "flow": "graph", "conversation": "graph"},
	"tool":       {"effect": "gate"},
	"graph":      graphRoles,
	"fragment":   graphRoles,
	"digression": {"stages": "stage", "trigger": "gate", "require": "gate", "resume": "gate"},
	"stage": {
		"commit": "gate", "gate": "gate", "allow": "gate", "deny": "gate", "after": "gate",
		"join": "gate", "done": "gate", "next": "gate", "terminal": "gate", "verbatim": "gate",
	},
}

var graphRoles = map[string]string{
	"steps": "stage", "stages": "stage", "overlays": "digression",
	"constraints": "gates", "policies": "gates", "ambient": "gate", "confirm_tools": "gate", "require": "gate",
}

type comparison []Change

// members reports the notable members of a record, and returns the names of the others that differ.
func (c *comparison) members(scope string, from, to any, kind string) (others []string) {
	before, _ := from.(map[string]any)
	after, _ := to.(map[string]any)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		a, b, reported := before[key], after[key], len(*c)+len(others)
		if jsondoc.Equal(a, b) {
			continue
		}
		switch role := roles[kind][key]; role {
		case "":
		case "gate":
			c.gate(scope+key, a, b)
		case "gates":
			c.gates(scope+key, a, b)
		case "graph":
			for _, field := range c.members(scope, a, b, role) {
				others = append(others, key+"."+field)
			}
		default:
			c.records(scope, key, a, b, role)
		}
		if len(*c)+len(others) == reported {
			others = append(others, key)
		}
	}
	return others
}

func actionOf(from, to any) string {
	switch {
	case from == nil:
		return "added"
	case to == nil:
		return "removed"
	}
	return "changed"
}

func (c *comparison) gate(name string, from, to any) {
	change := Change{Action: actionOf(from, to), Kind: "gate", Name: name}
	if from != nil {
		change.Before = jsondoc.Compact(from)
	}
	if to != nil {
		change.After = jsondoc.Compact(to)
	}
	*c = append(*c, change)
}

// gates compares lists whose entries have no names.
func (c *comparison) gates(name string, from, to any) {
	for _, entry := range missingFrom(to, from) {
		c.gate(name, entry, nil)
	}
	for _, entry := range missingFrom(from, to) {
		c.gate(name, nil, entry)
	}
}

// missingFrom returns the entries of other that list lacks.
func missingFrom(list, other any) []any {
	have, _ := list.([]any)
	wanted, _ := other.([]any)
	present := map[string]bool{}
	for _, entry := range have {
		present[jsondoc.Compact(entry)] = true
	}
	return slices.DeleteFunc(slices.Clone(wanted), func(entry any) bool { return present[jsondoc.Compact(entry)] })
}

// records pairs the entries of two collections by name.
func (c *comparison) records(scope, key string, from, to any, kind string) {
	oldNames, before := byName(from)
	newNames, after := byName(to)
	removed := slices.DeleteFunc(slices.Clone(oldNames), func(name string) bool { return after[name] != nil })
	for _, name := range slices.Concat(removed, newNames) {
		a, b := before[name], after[name]
		var inner comparison
		change := Change{Action: actionOf(a, b), Kind: kind, Name: scope + name}
		if fields := inner.members(scope+name+" ", a, b, kind); change.Action == "changed" {
			change.Fields = fields
		}
		if change.Action != "changed" || len(change.Fields) > 0 {
			*c = append(*c, change)
		}
		*c = append(*c, inner...)
	}
	oldOrder := slices.DeleteFunc(oldNames, func(name string) bool { return after[name] == nil })
	newOrder := slices.DeleteFunc(newNames, func(name string) bool { return before[name] == nil })
	if !slices.Equal(oldOrder, newOrder) {
		*c = append(*c, Change{Action: "reordered", Kind: "field", Name: scope + key})
	}
}

// byName indexes an object, or a list of records. One whose name is missing or taken goes by its place.
func byName(collection any) ([]string, map[string]any) {
	if object, ok := collection.(map[string]any); ok {
		return slices.Sorted(maps.Keys(object)), object
	}
	list, _ := collection.([]any)
	names, records := make([]string, len(list)), map[string]any{}
	for i, entry := range list {
		record, _ := entry.(map[string]any)
		name, ok := record["id"].(string)
		if !ok {
			name, _ = record["name"].(string)
		}
		if name == "" || records[name] != nil {
			name = fmt.Sprintf("%s#%d", name, i)
		}
		names[i], records[name] = name, entry
	}
	return names, records
}
