package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/internal/toolset"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

const skillNameForm = "use a letter, then letters, digits and single underscores"

// taskPrefixes begin the keys that a task keeps for itself.
var taskPrefixes = []string{state.Task, state.Flow, state.Derived}

// skillsBesideRoot checks how skills stand among the root's other sections.
func (s *scope) skillsBesideRoot() {
	if len(s.Skills) == 0 {
		if len(s.TaskScenarios) > 0 {
			s.report(onKey(s.At("task_scenarios").Fault(ruleTaskScenariosWithoutSkills, "task_scenarios require skills")), nil)
		}
		return
	}
	var pipeline []string
	for name, at := range s.Members() {
		switch name {
		case "flow", "conversation", "memory", "steps", "stages":
			if s.Has(name) {
				pipeline = append(pipeline, name)
			}
		case "phases", "tools", "mcp", "extract", "computed", "watch", "patterns", "use_fragments", "state":
			if len(at.Node().Children) > 0 {
				pipeline = append(pipeline, name)
			}
		}
	}
	if pipeline != nil {
		s.report(onKey(s.At(pipeline[0]).Fault(ruleSkillsWithPipeline,
			"a spec with skills has no session-level pipeline; move %s into a skill", quoted(pipeline, "and"))), nil)
	}
	first := make(map[string]spec.Origin, len(s.Skills))
	for i := range s.Skills {
		s.unique(first, s.Skills[i].Name, s.Skills[i].Origin, ruleDuplicateSkill, "skill")
	}
}

// skillRules applies the rules that only skills have.
func (s *scope) skillRules() {
	if !isSkillName(s.Name) {
		s.report(s.At("name").Fault(ruleInvalidSkillName, "this cannot name a skill; %s", skillNameForm), offer(s.renameSkill))
	}
	if blank(s.Version) {
		s.report(s.At("version").Fault(ruleBlankVersion, "the version is blank"), offer(func() *Fix {
			return newFix(false, "call it version 1", jsondoc.Replace(s.At("version").Pointer(), "1"))
		}))
	}
	for i := range s.skill.Tools {
		s.skillTool(&s.skill.Tools[i])
	}
	s.contracts()
	s.skillKeys()
	s.skillExtractors()
	if s.Conversation != nil {
		s.skillConversation()
	}
	if len(s.Tests) > 0 && s.Flow == nil && s.Conversation == nil {
		s.report(onKey(s.At("tests").Fault(ruleTestsWithoutFlow, "tests need a 'flow' or a 'conversation'; a task scenario needs neither")), nil)
	}
}

func (s *scope) renameSkill() *Fix {
	taken := map[string]bool{}
	for i := range s.root.Skills {
		taken[s.root.Skills[i].Name] = true
	}
	name, ok := acceptableName(s.Name, "skill", taken)
	if !ok {
		return nil
	}
	patch := []jsondoc.Op{jsondoc.Replace(s.At("name").Pointer(), name)}
	spec.Refs(s.root, func(ref spec.Ref) {
		if ref.Kind == "skill" && ref.Name == s.Name {
			patch = append(patch, jsondoc.Replace(ref.Pointer(), name))
		}
	})
	return newFix(false, fmt.Sprintf("rename it '%s' everywhere", name), patch...)
}

// notInSkills reports a member that tasks do not run. Removing one that only paces the call is safe.
func (s *scope) notInSkills(record spec.Origin, member string, onlyPaces bool) {
	at := record.At(member)
	s.report(onKey(at.Fault(ruleNotInSkills, "'%s' is not available inside a skill", member)), offer(func() *Fix {
		return newFix(!onlyPaces, "remove it", jsondoc.Remove(at.Pointer()))
	}))
}

func (s *scope) skillTool(tool *spec.SkillTool) {
	if tool.Background {
		s.notInSkills(tool.Origin, "background", true)
	}
	if tool.Scheduling != "" {
		s.notInSkills(tool.Origin, "scheduling", true)
	}
	if s.Memory != nil && toolset.IsMemory(tool.Name) {
		s.fail(tool.At("name"), ruleDuplicateTool, "memory already adds the tool '%s'", tool.Name)
	}
	if tool.Effect.Kind == "commit" {
		s.idempotencyArgument(tool)
	}
}

// idempotencyArgument checks that a commit's key can be added to its parameters.
// What makes them no schema at all is reported as that.
func (s *scope) idempotencyArgument(tool *spec.SkillTool) {
	name := tool.Effect.IdempotencyArgument
	if blank(name) {
		s.fail(tool.Effect.At("idempotency_argument"), ruleIdempotencyArgument, "commit '%s' must name its idempotency argument", tool.Name)
		return
	}
	for _, part := range []struct{ pointer, want string }{{"", "object"}, {jsondoc.JoinPointer("/properties", name), "string"}} {
		node := tool.Node().Find("/parameters" + part.pointer)
		at := tool.Below("/parameters" + part.pointer).At("type")
		if stated := node.Member("type"); stated != nil && stated.Text != part.want || node != nil && node.Kind == jsondoc.Bool {
			s.fail(at, ruleIdempotencyArgument, "commit '%s' takes its key in the string argument '%s', so this must have the type %s", tool.Name, name, part.want)
		}
	}
}

func (s *scope) contracts() {
	typed, defaulted := map[string]spec.StateField{}, map[string]spec.StateField{}
	for i, table := range []map[string]spec.StateField{s.skill.Inputs, s.skill.Outputs, s.skill.State} {
		for _, name := range sortedKeys(table) {
			field := table[name]
			earlier, seen := typed[name]
			switch isState := i == 2; {
			case field.Type == "" && !isState:
				s.report(onKey(field.Fault(ruleUntypedField, "the input or output '%s' needs a 'type'", name)), typeFix(field, earlier.Type))
			case seen && earlier.Type != field.Type:
				s.report(field.At("type").Fault(ruleFieldConflict, "'%s' has another type at %s", name, earlier.Pointer()), typeFix(field, earlier.Type))
			case !seen:
				typed[name] = field
			}
			if other, seen := defaulted[name]; seen && field.Default != nil && !jsondoc.Equal(other.Default, field.Default) {
				s.fail(field.At("default"), ruleFieldConflict, "'%s' has another default at %s", name, other.Pointer())
			} else if field.Default != nil {
				defaulted[name] = field
			}
		}
	}
}

// typeFix gives a field that has no type the one that it has elsewhere, or that of its default.
func typeFix(field spec.StateField, elsewhere string) func() advice {
	name := elsewhere
	if name == "" {
		name = state.TypeOf(field.Default)
	}
	if field.Type != "" || name == "" {
		return nil
	}
	return offer(func() *Fix {
		return newFix(false, "give it the type "+name, jsondoc.Add(field.Pointer()+"/type", name))
	})
}

func (s *scope) reservedInSkill(key string) bool {
	return s.skill != nil && (blank(key) || state.Under(key, taskPrefixes...))
}

func (s *scope) skillKeys() {
	report := func(key string, at spec.Origin, onKey bool) {
		fault := at.Fault(ruleReservedKey, "'%s' cannot be a key here: a task's keys are not blank, and do not start with %s", key, quoted(taskPrefixes, "or"))
		fault.OnKey = onKey
		s.report(fault, nil)
	}
	for _, key := range sortedKeys(s.State) {
		if s.reservedInSkill(key) {
			report(key, s.State[key].Origin, true)
		}
	}
	for _, key := range s.written.Sorted() {
		_, declared := s.State[key]
		write := s.written[key]
		isComputed := fieldOf(write.Origin) == "key" && !write.OnKey && strings.TrimPrefix(key, state.Derived) == write.Node().Text && key != write.Node().Text
		if s.reservedInSkill(key) && !declared && !isComputed {
			report(key, write.Origin, write.OnKey)
		}
	}
}

func (s *scope) skillExtractors() {
	for i := range s.Extract {
		extractor := &s.Extract[i]
		if extractor.Window == 0 {
			s.report(extractor.At("window").Fault(ruleNotInSkills, "a window of 0 shows extractor '%s' nothing", extractor.Name), offer(func() *Fix {
				return newFix(false, "use the default window", jsondoc.Remove(extractor.At("window").Pointer()))
			}))
		}
		if extractor.Trigger == "on_phase_change" {
			s.fail(extractor.At("trigger"), ruleNotInSkills, "a skill has no phases, so extractor '%s' would never run", extractor.Name)
		}
	}
}

func (s *scope) skillConversation() {
	s.Conversation.EachStage(func(stage *spec.Stage) {
		for _, member := range []string{"frame", "resolve", "verbatim", "timing"} {
			if stage.Has(member) && (member != "resolve" || len(stage.Resolve) > 0) {
				s.notInSkills(stage.Origin, member, member == "timing")
			}
		}
	})
	var reads []string
	for i := range s.skill.Tools {
		if tool := &s.skill.Tools[i]; tool.Effect.Kind != "commit" {
			reads = append(reads, tool.Name)
		}
	}
	slices.Sort(reads)
	for _, policy := range s.Conversation.Policies {
		if policy.Kind == "redact" {
			s.fail(policy.At("kind"), ruleNotInSkills, "a 'redact' policy is not available inside a skill")
		}
		_, isRead := slices.BinarySearch(reads, policy.Tool)
		if policy.Kind == "commit" && (isRead || policy.Tool == toolset.Recall || len(s.Tools) == 0 && !s.declared[policy.Tool]) {
			s.fail(policy.At("tool"), rulePolicyWithoutCommit, "a commit policy needs a tool whose effect is commit, and '%s' is none", policy.Tool)
		}
	}
}
