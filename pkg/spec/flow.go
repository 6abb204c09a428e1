package spec

// Flow is an acyclic graph of steps, with constraints on tools.
type Flow struct {
	Origin
	Steps        []Step       `spec:"steps,required,governs" doc:"The steps."`
	Constraints  []Constraint `spec:"constraints,governs" doc:"Rules that hold throughout the flow."`
	Ambient      []string     `spec:"ambient,governs" ref:"tool" doc:"Tools that no allow list blocks."`
	ConfirmTools []string     `spec:"confirm_tools,governs" ref:"tool" doc:"Tools that must have a never_until constraint."`
}

// Step is one node of a flow.
type Step struct {
	Origin
	ID       string   `spec:"id,required" doc:"The step's name."`
	After    []Edge   `spec:"after,governs" doc:"The steps that come before this one."`
	Join     string   `spec:"join,governs" enum:"all,any" default:"all" doc:"Whether the step waits for all of its edges or for one."`
	Gate     *Guard   `spec:"gate,governs" doc:"Must hold for the step to be active."`
	Posture  string   `spec:"posture,nullable" doc:"What the model is told while the step is active."`
	Ground   string   `spec:"ground,nullable" doc:"Facts for the model while the step is active. {key} and {key?yes:no} are filled in."`
	Allow    []string `spec:"allow,governs" ref:"tool" doc:"The only tools that may run while the step is active. Empty restricts nothing."`
	Deny     []string `spec:"deny,governs" ref:"tool" doc:"Tools that may not run while the step is active."`
	Done     *Guard   `spec:"done,governs" doc:"Completes the step."`
	Terminal bool     `spec:"terminal,governs" doc:"The step is done as soon as it is reached."`
}

// Edge makes a step wait for another. One with no condition may be written as a string.
type Edge struct {
	Origin `form:"shorthand"`
	Step   string `spec:"step,required" ref:"stage" doc:"The step that must be done."`
	When   *Guard `spec:"when,governs" doc:"Must also hold for the edge to count."`
}

// Constraint is a rule that holds throughout a flow.
type Constraint struct {
	Variant
	Once       string      `spec:"once" ref:"tool" doc:"This tool may succeed only once."`
	Before     []string    `spec:"before,pair" ref:"stage" doc:"The first step must be done before the second starts."`
	NeverUntil *NeverUntil `spec:"never_until" doc:"A tool is refused while a guard fails."`
	Require    []string    `spec:"require" ref:"stage" doc:"The flow is complete when these steps are done."`
	Reset      *Reset      `spec:"reset" doc:"Reopens steps when a guard becomes true."`
}

// NeverUntil is a gate on a tool.
type NeverUntil struct {
	Origin
	Tool  string `spec:"tool,required" ref:"tool" doc:"The tool."`
	Until Guard  `spec:"until,required" doc:"Must hold at the moment of the call."`
}

// Reset reopens steps.
type Reset struct {
	Origin
	Steps []string `spec:"steps,required" ref:"stage" doc:"The steps to reopen, if they are done."`
	When  Guard    `spec:"when,required" doc:"Fires each time this goes from false to true."`
}

// Use splices a fragment into the flow.
type Use struct {
	Origin
	Fragment  string   `spec:"fragment,required" ref:"fragment" doc:"The fragment's name."`
	Namespace string   `spec:"namespace,required" doc:"Its steps are renamed NAMESPACE/ID."`
	After     []string `spec:"after,governs" ref:"stage" doc:"The steps that its first steps wait for."`
}
