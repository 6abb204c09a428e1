package spec

// Conversation is a main list of stages, with digressions that can interrupt it.
type Conversation struct {
	Origin
	Name     string       `spec:"name,required" doc:"The conversation's name."`
	Stages   []Stage      `spec:"stages,governs" doc:"The stages of the main flow."`
	Require  []string     `spec:"require,governs" ref:"stage" doc:"The conversation is complete when these stages are done."`
	Overlays []Digression `spec:"overlays,governs" doc:"Digressions, which take over while the main flow waits."`
	Policies []Policy     `spec:"policies,governs" doc:"Handoffs, redaction and the handling of commits."`
}

// Stage is one part of a conversation.
type Stage struct {
	Origin
	ID       string    `spec:"id,required" doc:"The stage's name, unique across the main flow and all digressions."`
	Say      string    `spec:"say,nullable" alias:"instruction" doc:"What the model is told while the stage is active."`
	Ground   string    `spec:"ground,nullable" doc:"Facts for the model while the stage is active. {key} and {key?yes:no} are filled in."`
	Verbatim string    `spec:"verbatim,nullable,governs" doc:"Text that the agent must say word for word before the stage can finish."`
	After    []string  `spec:"after,governs" ref:"stage" doc:"Stages that must be done first."`
	Join     string    `spec:"join,governs" enum:"all,any" default:"all" doc:"Whether the stage waits for all that lead to it, or for one, as where branches merge."`
	Collect  []string  `spec:"collect,governs" ref:"key" doc:"The slots that the stage gathers. Changing one later is a correction."`
	Allow    []string  `spec:"allow,governs" ref:"tool" doc:"The only tools that may run while the stage is active. Empty restricts nothing."`
	Commit   *Commit   `spec:"commit,governs" doc:"A tool that runs once, in this stage, when its gate holds."`
	Done     *Guard    `spec:"done,governs" doc:"Completes the stage. Without it: all slots are collected, or else a next guard holds."`
	Next     []Next    `spec:"next,governs" doc:"The stages that this one leads to."`
	Terminal bool      `spec:"terminal,governs" doc:"The stage is done as soon as it is reached."`
	Repair   *Repair   `spec:"repair,governs" doc:"What happens when the stage makes no progress."`
	Timing   *Timing   `spec:"timing" doc:"How the call is paced while the stage is active."`
	Resolve  []Resolve `spec:"resolve,governs" doc:"Slots that a tool fills without asking the caller."`
	Frame    *Frame    `spec:"frame" doc:"Slots that are recognized in the caller's words without a model."`
}

// Next is a guarded transition.
type Next struct {
	Origin
	To   string `spec:"to,required" ref:"stage" doc:"The stage to open."`
	When Guard  `spec:"when,required" doc:"Must hold for that stage to be active."`
}

// Commit gates a tool that must run only once, and only with consent.
type Commit struct {
	Origin
	Tool string `spec:"tool,required" ref:"tool" doc:"The tool."`
	When Guard  `spec:"when,required" doc:"The gate, which must hold at the moment of the call."`
}

// Repair counts a stage's turns, interruptions and tool failures.
type Repair struct {
	Origin
	RepromptAfter              uint32  `spec:"reprompt_after" default:"2" doc:"Turns after which repair:STAGE:reprompt becomes true."`
	EscalateAfter              uint32  `spec:"escalate_after,governs" default:"4" doc:"Turns after which the stage escalates."`
	EscalateTo                 string  `spec:"escalate_to,nullable,governs" ref:"stage" doc:"The stage that opens on escalation, in place of next."`
	EscalateAfterInterruptions *uint32 `spec:"escalate_after_interruptions,governs" doc:"Interruptions after which the stage escalates."`
	EscalateAfterToolFailures  *uint32 `spec:"escalate_after_tool_failures,governs" doc:"Failed tool calls after which the stage escalates."`
}

// Timing paces a stage.
type Timing struct {
	Origin
	RepromptAfterMs *uint64 `spec:"reprompt_after_ms" doc:"Silence after which the model is prompted."`
	Reprompt        string  `spec:"reprompt,nullable" doc:"The prompt for that silence."`
	FillerAfterMs   *uint64 `spec:"filler_after_ms" doc:"How long a tool may run before a cue is raised."`
	Interruptible   *bool   `spec:"interruptible" doc:"False keeps the caller from talking over the agent."`
	EndOfSpeechMs   *uint64 `spec:"end_of_speech_ms" doc:"Silence that ends the caller's turn, under client authority."`
	ContextDelivery string  `spec:"context_delivery,nullable" enum:"immediate,deferred" doc:"Overrides runtime.context_delivery."`
}

// Resolve fills a slot from a tool.
type Resolve struct {
	Origin
	Slot     string   `spec:"slot,required" ref:"key" doc:"The slot, which the stage then collects."`
	Resolver string   `spec:"resolver,nullable" ref:"tool" doc:"The tool to call. The slot's own name unless given."`
	Args     []string `spec:"args" ref:"key" doc:"State keys passed as arguments."`
	TTLSecs  *uint64  `spec:"ttl_secs" doc:"How long a result is reused for the same arguments."`
}

// Tool is the name of the tool that fills the slot.
func (r *Resolve) Tool() string {
	if r.Resolver == "" {
		return r.Slot
	}
	return r.Resolver
}

// Digression is a list of stages that takes over while its trigger holds.
type Digression struct {
	Origin
	Name    string   `spec:"name,required" doc:"The digression's name."`
	Trigger Guard    `spec:"trigger,required" doc:"Opens the digression, at the end of a turn."`
	Stages  []Stage  `spec:"stages,governs" doc:"The digression's stages."`
	Require []string `spec:"require,governs" ref:"stage" doc:"It closes when these stages are done. Without it: all its terminal stages, or else all its last ones."`
	Resume  string   `spec:"resume,governs" enum:"previous,restart,terminate" default:"previous" doc:"Afterwards the flow beneath goes on, starts again, or ends."`
}

// Policy is a rule for the whole conversation.
type Policy struct {
	Origin         `form:"tagged"`
	Kind           string   `spec:"kind,required" enum:"safety_handoff,redact,commit" doc:"The kind of policy."`
	Intents        []string `spec:"intents" in:"safety_handoff*" doc:"When intent:NAME is true for one of these, the agent hands over to a person and ends."`
	Keys           []string `spec:"keys" in:"redact*" ref:"key" doc:"State keys whose values stay out of journals and snapshots."`
	Tool           string   `spec:"tool" in:"commit*" ref:"tool" doc:"The tool that the policy covers."`
	IdempotencyKey string   `spec:"idempotency_key,nullable,governs" in:"commit" doc:"A template such as {order_id}. A repeat with the same key returns the first result."`
	CompensateWith string   `spec:"compensate_with,nullable,governs" in:"commit" ref:"tool" doc:"A tool that is called with the same arguments after a failure."`
}

// EachStage calls visit for the main stages and then for those of each digression.
// A nil conversation has none.
func (c *Conversation) EachStage(visit func(*Stage)) {
	if c == nil {
		return
	}
	for i := range c.Stages {
		visit(&c.Stages[i])
	}
	for _, digression := range c.Overlays {
		for i := range digression.Stages {
			visit(&digression.Stages[i])
		}
	}
}
