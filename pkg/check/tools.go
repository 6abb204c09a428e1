package check

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/adk/adk/pkg/internal/schema"
	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

const (
	longestToolName = 128 // Gemini's limit
	portableName    = 64  // that of most other models and MCP clients
)

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

func isWordCharacter(r rune) bool { return isLetter(r) || '0' <= r && r <= '9' || r == '_' }

// isToolName reports whether Gemini accepts name for a function.
func isToolName(name string) bool {
	return name != "" && len(name) <= longestToolName && (isLetter(rune(name[0])) || name[0] == '_') &&
		!strings.ContainsFunc(name, func(r rune) bool { return !isWordCharacter(r) && !strings.ContainsRune(".:-", r) })
}

// isSkillName is the narrower rule for skills and their tools, which are joined as SKILL__TOOL.
func isSkillName(name string) bool {
	return name != "" && isLetter(rune(name[0])) && !strings.Contains(name, toolset.Separator) &&
		!strings.ContainsFunc(name, func(r rune) bool { return !isWordCharacter(r) })
}

func (s *scope) acceptsName(name string) bool {
	if s.skill != nil {
		return isSkillName(name)
	}
	return isToolName(name)
}

func (s *scope) toolDeclarations() {
	first := make(map[string]spec.Origin, len(s.Tools))
	for i := range s.Tools {
		tool := &s.Tools[i]
		s.unique(first, tool.Name, tool.Origin, ruleDuplicateTool, "tool")
		s.toolName(tool)
		if tool.HTTP != nil && tool.MCP != "" {
			s.report(onKey(tool.At("mcp").Fault(ruleTwoBindings, "tool '%s' has both 'http' and 'mcp'; keep one", tool.Name)), nil)
		}
		parameters := tool.Parameters
		if s.skill != nil {
			parameters = s.skill.Tools[i].Parameters // as written
		}
		if parameters != nil {
			s.jsonSchema(tool.At("parameters"), parameters, "'parameters' of tool", tool.Name)
		}
	}
}

// unique reports a record whose name an earlier one has. An exact copy can simply go.
func (s *scope) unique(first map[string]spec.Origin, name string, record spec.Origin, rule, what string) {
	earlier, repeated := first[name]
	if !repeated {
		first[name] = record
		return
	}
	s.report(record.At("name").Fault(rule, "%s '%s' is already declared at %s", what, name, earlier.Pointer()), offer(func() *Fix {
		if !jsondoc.Equal(earlier.Node().Value(), record.Node().Value()) {
			return nil
		}
		return newFix(false, "remove this exact copy", jsondoc.Remove(record.Pointer()))
	}))
}

func (s *scope) toolName(tool *spec.Tool) {
	at, fix := tool.At("name"), offer(func() *Fix { return s.renameTool(tool) })
	switch {
	case s.skill != nil && !isSkillName(tool.Name):
		s.report(at.Fault(ruleInvalidToolName, "'%s' cannot name a skill's tool; %s", tool.Name, skillNameForm), fix)
	case s.skill != nil:
		if joined := toolset.Qualified(s.skill.Name, tool.Name); len(joined) > portableName {
			s.fail(at, ruleInvalidToolName, "the model knows this tool as '%.200s', which is longer than %d characters", joined, portableName)
		}
	case !isToolName(tool.Name):
		s.report(at.Fault(ruleInvalidToolName, "Gemini refuses the tool name '%s'; use a letter or '_', then letters, digits "+
			"and any of '_.:-', %d characters at most", tool.Name, longestToolName), fix)
	case len(tool.Name) > portableName:
		s.warn(at, ruleLongToolName, "this name has %d characters; many models and MCP clients refuse more than %d", len(tool.Name), portableName)
	}
}

var separatorRun = regexp.MustCompile(`[^A-Za-z0-9]+`)

// acceptableName derives a name that both rules for names accept and that is not taken.
func acceptableName(name, kind string, taken map[string]bool) (string, bool) {
	stem := strings.Trim(separatorRun.ReplaceAllString(name, "_"), "_")
	if stem == "" {
		return "", false
	}
	if !isLetter(rune(stem[0])) {
		stem = kind + "_" + stem
	}
	stem = strings.TrimRight(stem[:min(len(stem), portableName)], "_")
	return stem, !taken[stem]
}

// renameTool changes a tool's declaration and every use of it.
func (s *scope) renameTool(tool *spec.Tool) *Fix {
	name, ok := acceptableName(tool.Name, "tool", s.declared)
	if !ok {
		return nil
	}
	patch := []jsondoc.Op{jsondoc.Replace(tool.At("name").Pointer(), name)}
	parts := append([]any{s.Agent}, s.scriptsOutside()...)
	for _, fragment := range sortedKeys(s.Fragments) {
		parts = append(parts, s.Fragments[fragment])
	}
	for _, part := range parts {
		spec.Refs(part, func(ref spec.Ref) {
			if ref.Kind == "tool" && ref.Name == tool.Name {
				patch = append(patch, jsondoc.Replace(ref.Pointer(), name))
			}
		})
	}
	s.Conversation.EachStage(func(stage *spec.Stage) {
		for _, resolve := range stage.Resolve {
			if resolve.Resolver == "" && resolve.Slot == tool.Name {
				patch = append(patch, jsondoc.Add(resolve.Pointer()+"/resolver", name))
			}
		}
	})
	// An MCP server knows the tool by its present name.
	return newFix(tool.MCP != "", fmt.Sprintf("rename it '%s' everywhere", name), patch...)
}

// scriptsOutside returns the root's scripts that may name a skill's tools.
func (s *scope) scriptsOutside() (scripts []any) {
	if s.skill == nil {
		return nil
	}
	for i := range s.root.Tests {
		if test := &s.root.Tests[i]; test.Skill == s.Name {
			scripts = append(scripts, test)
		}
	}
	for i := range s.root.Scenarios {
		if scenario := &s.root.Scenarios[i]; scenario.Skill == s.Name {
			scripts = append(scripts, scenario)
		}
	}
	return append(scripts, s.root.TaskScenarios)
}

func (s *scope) jsonSchema(at spec.Origin, value any, what, owner string) {
	for _, problem := range schema.Check(value) {
		fault := at.Below(problem.Pointer).Fault(ruleInvalidSchema, "%s '%.128s' is no usable JSON Schema: %s", what, owner, problem.Reason)
		if problem.Known != nil && fault.Node().Kind == jsondoc.String {
			s.report(fault, s.unknownChoice(fault.Among(problem.Known)))
		} else {
			s.report(fault, nil)
		}
	}
}
