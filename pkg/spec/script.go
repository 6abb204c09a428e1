package spec

// Test is a script whose tool calls pass through the gates.
type Test struct {
	Origin `form:"script"`
	Name   string  `spec:"name,required" doc:"What the test shows."`
	Skill  string  `spec:"skill,nullable" ref:"skill" doc:"Runs the test against this skill."`
	Script []Event `spec:"script,required" doc:"The events, in order."`
}

// Event is one line of a test.
type Event struct {
	Variant `form:"script"`
	User    string         `spec:"user" doc:"A turn. The text is a label, and is not read."`
	Set     map[string]any `spec:"set" ref:"key" doc:"Writes state, as an extractor would, and completes whatever stages that allows."`
	Tool    string         `spec:"tool" ref:"tool" doc:"Calls a tool. A refusal fails the test unless the next event expects it blocked."`
	Expect  *Expectation   `spec:"expect" doc:"Checks the engine's status."`
}

// Expectation lists what must be so. It says nothing of what it leaves out.
type Expectation struct {
	Origin
	Done     []string       `spec:"done" ref:"stage" doc:"Steps or stages that must be done."`
	Active   []string       `spec:"active" ref:"stage" doc:"Steps or stages that must be active."`
	Allowed  []string       `spec:"allowed" ref:"tool" doc:"Tools that must be admitted."`
	Blocked  []string       `spec:"blocked" ref:"tool" doc:"Tools that must be refused."`
	State    map[string]any `spec:"state" ref:"key" doc:"Values that state must hold."`
	Complete *bool          `spec:"complete" doc:"Whether the flow must be complete."`
}

// Scenario is a script that drives the engine directly, and stops at its first failure.
type Scenario struct {
	Origin `form:"script"`
	Name   string         `spec:"name,required" doc:"What the scenario shows."`
	Skill  string         `spec:"skill,nullable" ref:"skill" doc:"Runs the scenario against this skill."`
	Steps  []ScenarioStep `spec:"steps,required" doc:"The steps, in order."`
}

// ScenarioStep is one line of a scenario.
type ScenarioStep struct {
	Variant       `form:"script" unsupported:"decide"`
	_             unit           `spec:"turn" doc:"Ends a turn."`
	_             unit           `spec:"uncounted_turn" doc:"Ends a turn that does not count toward repair, as when the caller said nothing."`
	_             unit           `spec:"latch" doc:"Completes the stages that can complete, without ending the turn, as a live call does at its start and after a set."`
	_             unit           `spec:"interrupt" doc:"The caller talks over the agent."`
	User          string         `spec:"user" doc:"The caller says this, frames read it, and the turn ends."`
	Set           *KeyValue      `spec:"set" doc:"Writes one state key. Stages complete at the next turn."`
	Remove        *KeyOnly       `spec:"remove" doc:"Removes one state key."`
	ToolOK        string         `spec:"tool_ok" ref:"tool" doc:"This tool succeeds, admitted or not, and the turn ends."`
	ToolFailed    string         `spec:"tool_failed" ref:"tool" doc:"This tool fails."`
	ToolResult    *ToolOutcome   `spec:"tool_result" doc:"A tool succeeds or fails, and the turn goes on."`
	ScheduleTool  *ScheduledTool `spec:"schedule_tool" doc:"A tool will succeed some turns from now."`
	ExpectActive  []string       `spec:"expect_active" ref:"stage" doc:"These stages must be active."`
	ExpectDone    []string       `spec:"expect_done" ref:"stage" doc:"These stages must be done."`
	ExpectAllowed string         `spec:"expect_allowed" ref:"tool" doc:"This tool must be admitted."`
	ExpectDenied  string         `spec:"expect_denied" ref:"tool" doc:"This tool must be refused."`
	ExpectSlot    *KeyValue      `spec:"expect_slot" doc:"A state key must have this value."`
	_             unit           `spec:"expect_idle" doc:"No stage may be active."`
	_             unit           `spec:"expect_complete" doc:"The conversation must be complete or terminated."`
}

// KeyValue is a state key and a value.
type KeyValue struct {
	Origin
	Key   string `spec:"key,required" ref:"key" doc:"The state key."`
	Value any    `spec:"value,required" doc:"The value."`
}

// KeyOnly is a state key.
type KeyOnly struct {
	Origin
	Key string `spec:"key,required" ref:"key" doc:"The state key."`
}

// ToolOutcome is the end of a tool call.
type ToolOutcome struct {
	Origin
	Tool string `spec:"tool,required" ref:"tool" doc:"The tool."`
	OK   bool   `spec:"ok,required" doc:"Whether it succeeded."`
}

// ScheduledTool is a success that arrives later.
type ScheduledTool struct {
	Origin
	Tool  string `spec:"tool,required" ref:"tool" doc:"The tool."`
	After uint32 `spec:"after,required" doc:"How many turns from now; at least one."`
}
