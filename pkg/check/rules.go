package check

import (
	"github.com/adk/adk/pkg/internal/conversation"
	"github.com/adk/adk/pkg/internal/flow"
	"github.com/adk/adk/pkg/spec"
)

const (
	ruleInvalidJSON                = "invalid_json"
	ruleNothingToRun               = "nothing_to_run"
	ruleNoInitialPhase             = "no_initial_phase"
	ruleUnknownTool                = "unknown_tool"
	ruleUnknownResolver            = "unknown_resolver"
	ruleDuplicateTool              = "duplicate_tool"
	ruleInvalidToolName            = "invalid_tool_name"
	ruleLongToolName               = "long_tool_name"
	ruleTwoBindings                = "two_bindings"
	ruleInvalidSchema              = "invalid_schema"
	ruleUncheckedTools             = "unchecked_tools"
	ruleUnusedTool                 = "unused_tool"
	ruleSecretInHeader             = "secret_in_header"
	ruleMisspeltRedaction          = "misspelt_redaction"
	ruleUnsuppliedPlaceholder      = "unsupplied_placeholder"
	ruleUnwrittenKey               = "unwritten_key"
	ruleUnwrittenOperand           = "unwritten_operand"
	ruleUndeclaredKey              = "undeclared_key"
	ruleReservedKey                = "reserved_key"
	ruleDefaultType                = "default_type"
	ruleDuplicateExtractor         = "duplicate_extractor"
	ruleUnknownPromotedField       = "unknown_promoted_field"
	ruleUnfilledSlot               = "unfilled_slot"
	ruleRememberWithoutMemory      = "remember_without_memory"
	ruleMergeWithoutJoin           = "merge_without_join"
	ruleCollectedConsent           = "collected_consent"
	ruleComputedConsent            = "computed_consent"
	ruleStaleResult                = "stale_result"
	ruleUnguidedStep               = "unguided_step"
	ruleThoughtsWithoutBudget      = "thoughts_without_budget"
	ruleClientWithoutDenoise       = "client_without_denoise"
	ruleGateWithoutDenoise         = "gate_without_denoise"
	ruleUnusedVAD                  = "unused_vad"
	ruleLongTurnHold               = "long_turn_hold"
	ruleSlowInterruption           = "slow_interruption"
	ruleSessionWithoutPersistence  = "session_without_persistence"
	ruleScriptUnknownName          = "script_unknown_name"
	ruleAssertsNothing             = "asserts_nothing"
	ruleUnknownRule                = "unknown_rule"
	ruleSkillsWithPipeline         = "skills_with_pipeline"
	ruleTaskScenariosWithoutSkills = "task_scenarios_without_skills"
	ruleDuplicateSkill             = "duplicate_skill"
	ruleInvalidSkillName           = "invalid_skill_name"
	ruleBlankVersion               = "blank_version"
	ruleNotInSkills                = "not_in_skills"
	ruleIdempotencyArgument        = "idempotency_argument"
	ruleUntypedField               = "untyped_field"
	ruleFieldConflict              = "field_conflict"
	rulePolicyWithoutCommit        = "policy_without_commit"
	ruleTestsWithoutFlow           = "tests_without_flow"
)

// A rule raises errors, warnings, or either by circumstance.
type rule struct {
	name    string
	raises  raises
	meaning string
}

type raises uint8

const (
	anError raises = iota
	aWarning
	either
)

var rules = []rule{
	{ruleInvalidJSON, anError, "The text is not JSON."},
	{spec.RuleNotAnObject, anError, "The value is JSON, but not an object."},
	{spec.RuleNotASpec, anError, "The value is a test, a scenario or a decisions file."},
	{spec.RuleUnknownField, either, "A record has no such field. It is an error in a script, and where the nearest field governs."},
	{spec.RuleInvalidSpec, anError, "A value has the wrong type or form, or a required field is missing."},
	{spec.RuleUnsupported, anError, "The spec uses decision models or code written by the model, which adk does not run."},
	{spec.RuleMisplaced, aWarning, "A top-level steps or stages stands beside other fields of a spec."},
	{ruleNothingToRun, anError, "The spec has no steps, stages, phases or skills."},
	{conversation.RuleFlowAndConversation, anError, "A spec has a conversation, and also a flow or use_fragments."},
	{conversation.RuleNoStages, anError, "A conversation or a digression has no stages."},
	{conversation.RuleDuplicateDigression, anError, "Two digressions have one name. A safety_handoff policy takes the name safety."},
	{conversation.RuleBadRegex, anError, "A frame's regular expression is not valid RE2."},
	{flow.RuleDuplicateStep, anError, "Two steps or stages have one id."},
	{flow.RuleUnknownStep, anError, "An edge, guard or constraint names a step or stage that its flow does not have."},
	{flow.RuleNeverDone, aWarning, "A trigger or reset waits for a step that does not exist."},
	{flow.RuleNoCompletion, anError, "A step or stage is not terminal, and nothing says when it is done."},
	{flow.RuleCycle, anError, "Steps or stages wait for each other."},
	{flow.RuleUnguardedCommit, anError, "A tool that needs confirmation has no gate, or one that is always."},
	{flow.RuleUnknownFragment, anError, "use_fragments names a fragment that does not exist."},
	{flow.RuleEmptyNamespace, anError, "A fragment is used under an empty namespace."},
	{flow.RuleFragmentLimit, anError, "The spliced fragments pass the limit on their size."},
	{ruleNoInitialPhase, anError, "A spec has phases but no initial_phase."},
	{"unknown_phase", anError, "initial_phase or a transition names a phase that does not exist."},
	{"duplicate_phase", anError, "Two phases have one name."},
	{"state_only_guard", anError, "The guard of a phase or pattern uses called_ok or done."},
	{"pattern_duration", anError, "A pattern has both sustained_secs and turns, or neither."},
	{"duplicate_computed", anError, "Two computed values have one key."},
	{"computed_reads_itself", anError, "A computed value reads itself."},
	{"computed_cycle", anError, "Computed values read each other."},
	{ruleUnknownTool, either, "A tool is named but not declared. It is a warning while the spec declares no tools."},
	{ruleUnknownResolver, anError, "A slot's resolver is not a declared tool."},
	{ruleDuplicateTool, anError, "Two tools have one name."},
	{ruleInvalidToolName, anError, "Gemini would refuse a tool's name, or a skill cannot have a tool of that name."},
	{ruleLongToolName, aWarning, "A tool's name has more than 64 characters."},
	{ruleTwoBindings, anError, "A tool has both http and mcp."},
	{ruleInvalidSchema, anError, "A tool's parameters or an extractor's schema is no JSON Schema, or refers outside itself."},
	{ruleUncheckedTools, aWarning, "The spec adds whole MCP servers, so tool names cannot be checked."},
	{ruleUnusedTool, aWarning, "No step, stage or constraint names a declared tool."},
	{ruleSecretInHeader, aWarning, "An HTTP header holds a credential in plain text."},
	{ruleMisspeltRedaction, aWarning, "A redact policy names a key that nothing writes, and misses one spelt nearly alike."},
	{ruleUnsuppliedPlaceholder, aWarning, "Nothing supplies a placeholder in a URL, header, body, ground, note or idempotency key."},
	{ruleUnwrittenKey, aWarning, "A guard, handoff, phase, pattern or watcher reads a key that nothing writes."},
	{ruleUnwrittenOperand, aWarning, "A computed value reads a key that nothing in the spec writes."},
	{ruleUndeclaredKey, aWarning, "The spec declares its state, and writes a key that is not in it."},
	{ruleReservedKey, either, "A key belongs to the runtime. It is a warning when an extractor merely fails to write it."},
	{ruleDefaultType, either, "A default does not have its declared type. It is an error in a skill."},
	{ruleDuplicateExtractor, anError, "Two extractors have one name."},
	{ruleUnknownPromotedField, aWarning, "A promotion names a field that the extractor's schema lacks."},
	{ruleUnfilledSlot, aWarning, "A stage collects a slot that no extractor, frame, resolver or tool fills."},
	{ruleRememberWithoutMemory, anError, "A remember effect is used without memory."},
	{ruleMergeWithoutJoin, aWarning, "Several stages lead to one that does not say whether it waits for all of them."},
	{ruleCollectedConsent, aWarning, "A commit's yes is collected beside or before another slot, so correcting that slot does not withdraw it."},
	{ruleComputedConsent, aWarning, "A commit's gate reads its yes through a computed value, so a correction does not withdraw it."},
	{ruleStaleResult, aWarning, "A commit rests on a call that a correction does not repeat: only its gate, or the stage that collects the slot, waits for it."},
	{ruleUnguidedStep, aWarning, "A step has no posture, or a stage no say."},
	{ruleThoughtsWithoutBudget, aWarning, "include_thoughts is on without a thinking_budget."},
	{ruleClientWithoutDenoise, aWarning, "The client detects speech with no noise filter."},
	{ruleGateWithoutDenoise, aWarning, "A noise gate is set with no noise filter."},
	{ruleUnusedVAD, aWarning, "vad is set, but the client detects speech."},
	{ruleLongTurnHold, aWarning, "eot_hold_ms is above 1600."},
	{ruleSlowInterruption, aWarning, "min_interruption_ms is above 2000."},
	{ruleSessionWithoutPersistence, aWarning, "session_id is set without persistence."},
	{ruleScriptUnknownName, aWarning, "A script names a stage, tool, skill or extracted field that the spec does not have."},
	{ruleAssertsNothing, aWarning, "A script, or one of its expectations, cannot fail."},
	{ruleUnknownRule, aWarning, "$adk.ignore names something that has no warnings to ignore."},
	{ruleSkillsWithPipeline, anError, "A spec has both skills and tools, state or a flow of its own."},
	{ruleTaskScenariosWithoutSkills, anError, "A spec has task scenarios and no skills."},
	{ruleDuplicateSkill, anError, "Two skills have one name."},
	{ruleInvalidSkillName, anError, "A skill's name is not a letter followed by letters, digits and single underscores."},
	{ruleBlankVersion, anError, "A skill's version is blank."},
	{ruleNotInSkills, anError, "A skill uses something that only a spec without skills can."},
	{ruleIdempotencyArgument, anError, "A commit's idempotency argument is blank, or cannot be a string among its parameters."},
	{ruleUntypedField, anError, "A skill's input or output has no type."},
	{ruleFieldConflict, anError, "A skill declares one name with two types or two defaults."},
	{rulePolicyWithoutCommit, anError, "A commit policy in a skill names a tool whose effect is not commit."},
	{ruleTestsWithoutFlow, anError, "A skill has tests, but no flow or conversation to run them on."},
}

// codeValidation is the code of every rule that is not a code itself.
const codeValidation = "validation"

func codeOf(rule string) string {
	switch rule {
	case ruleInvalidJSON, spec.RuleNotAnObject, spec.RuleUnknownField, spec.RuleInvalidSpec, ruleUnknownTool, ruleUnwrittenKey:
		return rule
	}
	return codeValidation
}
