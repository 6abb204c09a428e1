package check

import (
	"fmt"
	"slices"

	"github.com/adk/adk/pkg/internal/amend"
	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

func (s *scope) unknownTools() {
	s.Conversation.EachStage(s.unknownResolvers)
	if len(s.Skills) > 0 {
		return
	}
	if len(s.MCP) > 0 {
		if len(s.Tools) > 0 && s.hasSteps() {
			s.report(onKey(s.At("mcp").Fault(ruleUncheckedTools,
				"an MCP server may add any tool, so a misspelt tool name in this spec goes unnoticed")).AsWarning(), nil)
		}
		return
	}
	for _, use := range s.toolUses {
		if s.declared[use.Name] || fieldOf(use.Origin) == "resolver" {
			continue
		}
		fault := use.Fault(ruleUnknownTool, "tool '%s' is not declared", use.Name)
		fault.Warning = len(s.Tools) == 0
		s.report(fault, func() advice { return s.adviseOnTool(fault, use.Name) })
	}
}

func (s *scope) unknownResolvers(stage *spec.Stage) {
	for _, resolve := range stage.Resolve {
		name := resolve.Tool()
		if s.declared[name] {
			continue
		}
		at := resolve.At("resolver")
		if resolve.Resolver == "" {
			at = resolve.At("slot")
		}
		fault := at.Fault(ruleUnknownResolver, "slot '%s' is resolved by tool '%s', which is not declared", resolve.Slot, name)
		s.report(fault, func() advice {
			meant, _ := s.nearest(name, sortedKeys(s.declared))
			if len(meant) != 1 {
				return advice{meant: meant}
			}
			set := jsondoc.Add(resolve.Pointer()+"/resolver", meant[0])
			return advice{meant, newFix(doubtful(name, meant[0]), fmt.Sprintf("resolve it with '%s'", meant[0]), set)}
		})
	}
}

func (s *scope) adviseOnTool(fault spec.Fault, name string) advice {
	meant, searched := s.nearest(name, sortedKeys(s.declared))
	switch {
	case len(meant) == 1:
		isAtom := fieldOf(fault.Origin) == "called_ok"
		if isAtom && !s.spend(len(s.toolUses)) {
			return advice{meant: meant}
		}
		awaited := isAtom && slices.ContainsFunc(s.toolUses, func(use spec.Ref) bool {
			return use.Name == meant[0] && fieldOf(use.Origin) == "called_ok"
		})
		return advice{meant, rename(fault, name, meant[0], awaited || doubtful(name, meant[0]))}
	case !searched, s.misspelt["tools"], s.misspelt["mcp"], !s.spend(len(s.doc.Text)):
		return advice{meant: meant}
	case toolset.IsMemory(name):
		return advice{meant, s.enableMemory()}
	}
	return advice{meant, s.declareTools(name)}
}

// declareTools adds a stub for name. A spec's first tool turns on the checking of all
// names, so then every other one is declared with it.
func (s *scope) declareTools(name string) *Fix {
	names := []string{name}
	if len(s.Tools) == 0 {
		names = s.undeclaredTools()
	}
	const stubCost = 5000 // each diagnostic prints them all
	if !s.spend(stubCost*len(names)) || slices.ContainsFunc(names, func(name string) bool { return !s.acceptsName(name) || toolset.IsMemory(name) }) {
		return nil
	}
	stubs := make([]any, len(names))
	for i, name := range names {
		stubs[i] = s.stub(name)
	}
	add := jsondoc.Add(s.Pointer()+"/tools", stubs)
	if len(stubs) == 1 {
		add = amend.Append(s.Origin, "tools", stubs[0])
	}
	return newFix(s.skill != nil || s.mayHideASlip(names), "declare "+quoted(names, "and"), s.atRoot(add)...)
}

func (s *scope) undeclaredTools() (names []string) {
	seen := map[string]bool{}
	for _, use := range s.toolUses {
		if !s.declared[use.Name] && !seen[use.Name] {
			names, seen[use.Name] = append(names, use.Name), true
		}
	}
	return names
}

// stub declares a tool. In a skill it is a commit, which cannot run unapproved.
func (s *scope) stub(name string) any {
	tool := spec.Tool{Name: name}
	if s.skill == nil {
		return spec.Encode(tool)
	}
	return spec.Encode(spec.SkillTool{Tool: tool, Effect: spec.ToolEffect{Kind: "commit", IdempotencyArgument: "request_id"}})
}

// mayHideASlip reports whether one of names is only ever restricted or awaited while
// another tool could be the one meant. Declaring it would leave that one without its gate.
func (s *scope) mayHideASlip(names []string) bool {
	offered := map[string]bool{}
	for _, use := range s.toolUses {
		if field := fieldOf(use.Origin); field == "allow" || field == "ambient" || field == "tools" || field == "compensate_with" {
			offered[use.Name] = true
		}
	}
	allUsed := len(s.unusedDeclarations()) == 0
	s.Conversation.EachStage(func(stage *spec.Stage) {
		if stage.Commit != nil && len(stage.Allow) == 0 && allUsed {
			offered[stage.Commit.Tool] = true
		}
	})
	candidates := sortedKeys(offered)
	return slices.ContainsFunc(names, func(name string) bool {
		if offered[name] || len(s.Tools) > 0 {
			return !offered[name]
		}
		meant, searched := s.nearest(name, candidates)
		return len(meant) > 0 || !searched
	})
}

func (s *scope) unusedTools() {
	if !s.compiled || !s.hasSteps() {
		return
	}
	for _, tool := range s.unusedDeclarations() {
		s.warn(tool.At("name"), ruleUnusedTool,
			"no step or constraint names tool '%s', so every allow list blocks it and nothing else does", tool.Name)
	}
}

// unusedDeclarations returns the tools that are at most awaited.
func (s *scope) unusedDeclarations() (unused []*spec.Tool) {
	named := make(map[string]bool, len(s.Tools))
	for _, use := range s.toolUses {
		if fieldOf(use.Origin) != "called_ok" {
			named[use.Name] = true
		}
	}
	s.Conversation.EachStage(func(stage *spec.Stage) {
		for _, resolve := range stage.Resolve {
			named[resolve.Tool()] = true
		}
	})
	for i := range s.Tools {
		if !named[s.Tools[i].Name] {
			unused = append(unused, &s.Tools[i])
		}
	}
	return unused
}
