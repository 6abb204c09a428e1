package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/keys"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// A dialect is what the placeholders of one kind of template may be.
type dialect struct {
	supplied func(name string) bool
	// names lists what is supplied, for suggestions.
	names func() []string
	// choices is set for {key?yes:no}.
	choices bool
}

func (s *scope) placeholders() {
	ground := dialect{s.supplied, s.written.Sorted, true}
	for _, flow := range s.flows {
		for i := range flow.Steps {
			s.template(flow.Steps[i].At("ground"), ground)
		}
	}
	s.Conversation.EachStage(func(stage *spec.Stage) { s.template(stage.At("ground"), ground) })
	keys.Effects(s.Agent, func(effect *spec.Effect) { s.template(effect.At("remember"), s.bindingDialect(nil)) })
	for i := range s.Tools {
		if tool := &s.Tools[i]; tool.HTTP != nil {
			binding := s.bindingDialect(tool)
			for _, member := range []string{"url", "headers", "body"} {
				if tool.HTTP.Has(member) {
					s.templatesIn(tool.HTTP.At(member), binding)
				}
			}
		}
	}
	if s.Conversation != nil {
		s.idempotencyKeys()
	}
}

// takes reports whether the model may pass a tool this argument.
func takes(tool *spec.Tool, name string) bool {
	_, listed := keys.Properties(tool.Parameters)[name]
	return listed || !listsAll(tool.Parameters) || tool.MCP != "" && tool.Parameters == nil
}

// bindingDialect has {state.KEY} and, in the binding of a tool, {args.NAME} and {env.NAME}.
func (s *scope) bindingDialect(tool *spec.Tool) dialect {
	return dialect{
		supplied: func(placeholder string) bool {
			source, name, _ := strings.Cut(placeholder, ".")
			return source == "state" && s.supplied(name) || tool != nil && (source == "args" && takes(tool, name) || source == "env" && name != "")
		},
		names: func() (names []string) {
			if tool != nil {
				for _, name := range sortedKeys(keys.Properties(tool.Parameters)) {
					names = append(names, "args."+name)
				}
			}
			for _, key := range s.written.Sorted() {
				names = append(names, "state."+key)
			}
			return names
		},
	}
}

func (s *scope) idempotencyKeys() {
	var tools map[string]*spec.Tool
	for _, policy := range s.Conversation.Policies {
		if policy.IdempotencyKey == "" {
			continue
		}
		if tools == nil {
			tools = map[string]*spec.Tool{}
			for i := range s.Tools {
				tools[s.Tools[i].Name] = &s.Tools[i]
			}
		}
		if tool := tools[policy.Tool]; tool != nil {
			s.template(policy.At("idempotency_key"), dialect{
				supplied: func(name string) bool { return takes(tool, name) || s.supplied(name) },
				names:    func() []string { return append(sortedKeys(keys.Properties(tool.Parameters)), s.written.Sorted()...) },
			})
		}
	}
}

func (s *scope) templatesIn(at spec.Origin, d dialect) {
	s.template(at, d)
	for _, member := range at.Members() {
		s.templatesIn(member, d)
	}
	if node := at.Node(); node.Kind == jsondoc.Array {
		for i := range node.Children {
			s.templatesIn(at.Index(i), d)
		}
	}
}

// split separates the name in a placeholder from what follows it.
func (d dialect) split(placeholder string) (name, rest string) {
	if i := strings.IndexByte(placeholder, '?'); i >= 0 && d.choices {
		placeholder, rest = placeholder[:i], placeholder[i:]
	}
	return strings.TrimSpace(placeholder), rest
}

// template checks the value at a place, if it is a string.
func (s *scope) template(at spec.Origin, d dialect) {
	if at.Node().Kind != jsondoc.String || !strings.Contains(at.Node().Text, "{") {
		return
	}
	seen := map[string]bool{}
	state.Expand(at.Node().Text, func(placeholder string) string {
		if name, _ := d.split(placeholder); !d.supplied(name) && !seen[name] {
			seen[name] = true
			fault := at.Fault(ruleUnsuppliedPlaceholder, "nothing supplies the placeholder {%.80s}", name).AsWarning()
			s.report(fault, func() advice { return s.adviseOnPlaceholder(at, name, d) })
		}
		return ""
	})
}

func (s *scope) adviseOnPlaceholder(at spec.Origin, name string, d dialect) advice {
	names := d.names()
	// The right name with no source, or with one where none belongs, comes before any slip.
	meant := slices.DeleteFunc(slices.Clone(names), func(known string) bool {
		return known != "args."+name && known != "state."+name && "state."+known != name && "args."+known != name
	})
	if len(meant) == 0 {
		meant, _ = s.nearest(name, names)
	}
	if len(meant) != 1 {
		return advice{meant: meant}
	}
	text, whole := state.Expand(at.Node().Text, func(placeholder string) string {
		if found, rest := d.split(placeholder); found == name {
			placeholder = meant[0] + rest
		}
		return "{" + placeholder + "}"
	})
	if !whole || strings.ContainsAny(meant[0], "{}?") || strings.TrimSpace(meant[0]) != meant[0] {
		return advice{meant: meant}
	}
	key := strings.TrimPrefix(name, "state.")
	_, declared := s.State[key]
	writerSlipped := declared && !s.written.Has(key) && meant[0] != "args."+name
	description := fmt.Sprintf("change {%s} to {%s}", name, meant[0])
	return advice{meant, newFix(writerSlipped || doubtful(name, meant[0]), description, jsondoc.Replace(at.Pointer(), text))}
}
