package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

func (s *scope) defaults() {
	tables := []map[string]spec.StateField{s.State}
	if s.skill != nil {
		tables = []map[string]spec.StateField{s.skill.Inputs, s.skill.Outputs, s.skill.State}
	}
	for _, table := range tables {
		for _, key := range sortedKeys(table) {
			field := table[key]
			kind := jsondoc.KindOf(field.Default)
			if field.Default == nil || state.Fits(field.Default, field) {
				continue
			}
			fault := field.At("default").Fault(ruleDefaultType, "'%s' has the type %s, but its default is %s", key, field.Type, kind)
			fault.Warning = s.skill == nil
			s.report(fault, offer(func() *Fix { return s.unquote(key, field) }))
		}
	}
}

// unquote repairs a default such as "4" or "false".
func (s *scope) unquote(key string, field spec.StateField) *Fix {
	text, _ := field.Default.(string)
	doc, err := jsondoc.Parse([]byte(text))
	if err != nil || !state.Fits(doc.Root.Value(), field) {
		return nil
	}
	isRead := slices.ContainsFunc(s.reads, func(r read) bool { return r.key == key })
	return newFix(isRead, "remove the quotes", jsondoc.Replace(field.At("default").Pointer(), doc.Root.Value()))
}

func (s *scope) undeclaredKeys() {
	if len(s.State) == 0 {
		return
	}
	for _, key := range s.written.Sorted() {
		name := strings.TrimPrefix(key, state.Derived)
		if _, declared := s.State[name]; declared || s.written.Has(state.Derived+name) && s.written.Has(name) {
			continue
		}
		write := s.written[key]
		fault := write.Fault(ruleUndeclaredKey, "the key '%s' is written, but 'state' does not declare it", key).AsWarning()
		fault.OnKey = write.OnKey
		s.report(fault, func() advice { return s.adviseOnWrite(fault, key) })
	}
}

func (s *scope) adviseOnWrite(fault spec.Fault, key string) advice {
	unwritten := slices.DeleteFunc(sortedKeys(s.State), func(name string) bool {
		return s.written.Has(name) && s.written[name].Origin != s.State[name].Origin // a default aside
	})
	meant, searched := s.nearest(key, unwritten)
	switch {
	case len(meant) == 1 && fieldOf(fault.Origin) != "field" && fault.Node().Parent.Key != "properties":
		return advice{meant, rename(fault, key, meant[0], true)} // the declaration may be the misspelt one
	case len(meant) > 0, !searched, s.misspelt["state"], !s.canListen(key):
		return advice{meant: meant}
	}
	declare := jsondoc.Add(jsondoc.JoinPointer(s.Pointer(), "state", key), map[string]any{})
	if !s.Has("state") {
		declare = jsondoc.Add(s.Pointer()+"/state", map[string]any{key: map[string]any{}})
	}
	return advice{fix: newFix(false, fmt.Sprintf("declare '%s'", key), declare)}
}
