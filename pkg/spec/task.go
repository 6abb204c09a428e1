package spec

// TaskScenario is a script of task commands and observations, on a manual clock.
type TaskScenario struct {
	Origin `form:"script"`
	Name   string     `spec:"name,required" doc:"What the scenario shows."`
	Steps  []TaskStep `spec:"steps,required" doc:"The steps, in order."`
}

// TaskStep is one line of a task scenario.
type TaskStep struct {
	Origin           `form:"tagged,script"`
	Event            string            `spec:"event,required" enum:"command,finish,turn,observe,finish_service,advance_time,memory,expect" doc:"The kind of step."`
	Command          *Command          `spec:"command" in:"command*" doc:"The command to run."`
	Operation        string            `spec:"operation" in:"finish*,finish_service*" doc:"The deferred operation or service to finish."`
	Task             string            `spec:"task" in:"observe*" doc:"The task that observes."`
	Revision         *uint64           `spec:"revision" in:"observe" doc:"The revision that the observation belongs to. The current one unless given."`
	Trigger          string            `spec:"trigger" in:"observe" enum:"turn,generation_complete,interrupted,timer" default:"turn" doc:"What is observed."`
	User             string            `spec:"user" in:"observe" doc:"What the caller said."`
	Model            string            `spec:"model" in:"observe" doc:"What the agent said."`
	Uncounted        bool              `spec:"uncounted" in:"observe" doc:"The turn does not count toward repair, as when the caller said nothing."`
	Extraction       map[string]any    `spec:"extraction" in:"command,finish,observe,finish_service" doc:"The result of each extractor that this step makes due."`
	ExtractionErrors map[string]string `spec:"extraction_errors" in:"command,finish,observe,finish_service" doc:"Extractors that fail in this step, with their messages."`
	ToolError        *string           `spec:"tool_error" in:"command,finish" doc:"The tool that runs in this step fails with this message. A read has then failed, and a commit's outcome is unknown."`
	Defer            bool              `spec:"defer" in:"command,observe" doc:"Holds the work that this step starts until a finish or finish_service step."`
	ExpectedError    *string           `spec:"expected_error" in:"command" doc:"The step must be refused with a message that contains this."`
	Millis           uint64            `spec:"millis" in:"advance_time*" doc:"How far the clock moves."`
	Skill            string            `spec:"skill" in:"memory*" ref:"skill" doc:"The skill whose memory is set."`
	Values           map[string]any    `spec:"values" in:"memory*" ref:"key" doc:"What memory returns from now on, by state key."`
	Foreground       *string           `spec:"foreground" in:"expect" doc:"The task that must be in the foreground."`
	NoForeground     bool              `spec:"no_foreground" in:"expect" doc:"If true, no task may be in the foreground."`
	Tasks            []TaskExpectation `spec:"tasks" in:"expect" doc:"What must be so of some tasks."`
	Operations       map[string]string `spec:"operations" in:"expect" enum:"awaiting_approval,running,succeeded,failed,declined,cancelled,unknown" doc:"The status that each of these operations must have."`
}

// TaskExpectation lists what must be so of one task.
type TaskExpectation struct {
	Origin
	Task     string         `spec:"task,required" doc:"The task's id, such as task-1."`
	Status   string         `spec:"status,nullable" enum:"running,suspended,completed,cancelled,failed" doc:"Its status."`
	Version  *string        `spec:"version" doc:"Its skill's version."`
	Revision *uint64        `spec:"revision" doc:"Its revision."`
	Output   any            `spec:"output" doc:"Its whole output."`
	Active   []string       `spec:"active,nullable" ref:"stage" doc:"Steps that must be active."`
	Done     []string       `spec:"done,nullable" ref:"stage" doc:"Steps that must be done."`
	State    map[string]any `spec:"state,nullable" ref:"key" doc:"Values that its state must hold."`
}

// Command is an order to the task runtime.
type Command struct {
	Origin           `form:"tagged,script"`
	Action           string   `spec:"action,required" enum:"start,suspend,resume,revise,cancel,complete,invoke,decide,reconcile" doc:"What to do."`
	Skill            string   `spec:"skill" in:"start*" ref:"skill" doc:"The skill to start."`
	Parent           string   `spec:"parent,nullable" in:"start" doc:"The task to return to when this one ends."`
	Task             string   `spec:"task" in:"suspend*,resume*,revise*,cancel*,complete*,invoke*" doc:"The task's id."`
	ExpectedRevision uint64   `spec:"expected_revision" in:"revise*" doc:"The revision that is being replaced."`
	Input            any      `spec:"input" in:"start,revise*" doc:"The task's inputs."`
	Output           any      `spec:"output" in:"complete" doc:"Ignored: a task's output comes from its state."`
	Tool             string   `spec:"tool" in:"invoke*" ref:"tool" doc:"The tool's name within its skill."`
	Args             any      `spec:"args" in:"invoke" doc:"The tool's arguments."`
	IdempotencyKey   *string  `spec:"idempotency_key" in:"invoke" doc:"A commit's key, if it is not among the arguments."`
	Operation        string   `spec:"operation" in:"decide*,reconcile*" doc:"The operation's id."`
	Approve          bool     `spec:"approve" in:"decide*" doc:"Whether the commit may run."`
	Outcome          *Outcome `spec:"outcome" in:"reconcile*" doc:"What really happened."`
}

// Outcome settles a commit whose result was unknown.
type Outcome struct {
	Origin `form:"tagged"`
	Status string `spec:"status,required" enum:"succeeded,failed" doc:"Whether the commit took effect."`
	Result any    `spec:"result" in:"succeeded*" doc:"Its result."`
	Error  string `spec:"error" in:"failed*" doc:"Why it failed."`
}
