package spec

// Agent is a whole agent.json.
type Agent struct {
	Origin `unsupported:"decisions,decide,code"`
	// Form says how the document was written. A bare flow or conversation loads as an Agent that holds it.
	Form Form

	Name          string                `spec:"name" doc:"The agent's name."`
	Description   string                `spec:"description" doc:"A note for people. The model never sees it."`
	Version       string                `spec:"version" doc:"A label of your own, never interpreted."`
	Instruction   string                `spec:"instruction" doc:"The system instruction."`
	Greeting      string                `spec:"greeting,nullable" doc:"A prompt that makes the model speak first."`
	Modality      string                `spec:"modality" enum:"text,audio" default:"text" doc:"Whether the agent writes or speaks."`
	Voice         string                `spec:"voice,nullable" doc:"The voice of an audio agent. Puck unless given."`
	Models        *Models               `spec:"models" doc:"The models that work beside the live one."`
	Tools         []Tool                `spec:"tools" doc:"The functions that the model may call."`
	MCP           []string              `spec:"mcp" doc:"MCP servers, as commands or URLs, whose tools are all added."`
	Extract       []Extractor           `spec:"extract" doc:"Side models that turn the caller's words into state."`
	State         map[string]StateField `spec:"state" doc:"State keys, with their types and defaults."`
	Computed      []Computed            `spec:"computed" doc:"Values derived from other state."`
	Memory        *Memory               `spec:"memory" doc:"Lets the agent remember a caller between calls."`
	Phases        []Phase               `spec:"phases,governs" doc:"Coarse modes of the call, one current at a time."`
	InitialPhase  string                `spec:"initial_phase,nullable" ref:"phase" doc:"The phase in which a call starts."`
	Watch         []Watch               `spec:"watch,governs" doc:"Reactions to a change of one state key."`
	Patterns      []Pattern             `spec:"patterns,governs" doc:"Reactions to a condition that lasts."`
	Runtime       *Runtime              `spec:"runtime" doc:"Settings of a live call."`
	Fragments     map[string]Flow       `spec:"fragments" doc:"Named pieces of flow, for use_fragments."`
	UseFragments  []Use                 `spec:"use_fragments,governs" doc:"Fragments to splice into the flow."`
	Flow          *Flow                 `spec:"flow,governs" doc:"A graph of steps that decides which tools may run. Use this or conversation."`
	Conversation  *Conversation         `spec:"conversation,governs" doc:"Stages and digressions that decide which tools may run. Use this or flow."`
	Skills        []Skill               `spec:"skills,governs" doc:"Separate abilities behind one voice, each run as a task."`
	Tests         []Test                `spec:"tests,governs" doc:"Scripts that call tools through their gates and check the result."`
	Scenarios     []Scenario            `spec:"scenarios,governs" doc:"Scripts that drive the engine one step at a time."`
	TaskScenarios []TaskScenario        `spec:"task_scenarios,governs" doc:"Scripts that drive skills through task commands."`
	Settings      *Settings             `spec:"$adk,governs" doc:"Settings for checking and proving this spec."`
}

// Models names the side models.
type Models struct {
	Origin
	Extraction               string  `spec:"extraction,nullable" doc:"The model that extractors use unless they name their own."`
	ExtractionThinkingBudget *uint32 `spec:"extraction_thinking_budget" doc:"Thinking tokens for each extraction."`
}

// Settings is a spec's "$adk" member.
type Settings struct {
	Origin `form:"script"`
	Ignore []string    `spec:"ignore" doc:"Rules and properties whose warnings are not reported."`
	Never  []Invariant `spec:"never" doc:"Invariants for adk-sim prove."`
}

// Invariant says that a tool is never admitted unless a guard holds.
type Invariant struct {
	Origin
	Tool   string `spec:"tool,required" ref:"tool" doc:"The tool that the invariant is about."`
	Unless Guard  `spec:"unless,required" doc:"Must hold whenever the tool is admitted."`
}

// Voices lists the voices that every live model has. A spec may name any other.
func Voices() []string { return []string{"Aoede", "Charon", "Fenrir", "Kore", "Puck"} }
