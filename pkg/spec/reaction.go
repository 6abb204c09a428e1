package spec

// Effect is something that a phase, a watcher or a pattern does.
type Effect struct {
	Variant
	Set      map[string]any `spec:"set" ref:"key" doc:"Writes these values to state."`
	Context  string         `spec:"context" doc:"Tells the model something, without asking for a reply."`
	Prompt   string         `spec:"prompt" doc:"Tells the model something and has it reply."`
	Remember string         `spec:"remember" doc:"Stores a note in memory. {state.KEY} is filled in."`
}

// Phase is a coarse mode of a call.
type Phase struct {
	Origin
	Name          string       `spec:"name,required" doc:"The phase's name."`
	Instruction   string       `spec:"instruction,nullable" doc:"Added to the system instruction while the phase is current."`
	Tools         []string     `spec:"tools,governs" ref:"tool" doc:"The only tools that may run in this phase. Empty means all."`
	Needs         []string     `spec:"needs" ref:"key" doc:"State keys to gather. They feed runtime.repair and block nothing."`
	OnEnter       []Effect     `spec:"on_enter" doc:"Effects that run when the phase begins."`
	Transitions   []Transition `spec:"transitions,governs" doc:"Checked once a turn; the first that holds is taken."`
	PromptOnEnter *bool        `spec:"prompt_on_enter" doc:"Has the model speak when the phase begins."`
	Terminal      bool         `spec:"terminal,governs" doc:"The call never leaves this phase."`
}

// Transition moves to another phase.
type Transition struct {
	Origin
	To          string `spec:"to,required" ref:"phase" doc:"The next phase."`
	When        Guard  `spec:"when,required" doc:"The condition, on state alone."`
	Description string `spec:"description,nullable" doc:"A note for people."`
}

// Watch reacts to a change of one key.
type Watch struct {
	Origin
	Key       string         `spec:"key,required" ref:"key" doc:"The state key or computed value to watch."`
	Condition Condition      `spec:"condition,required" doc:"The change that fires the watcher."`
	Set       map[string]any `spec:"set" ref:"key" doc:"Values written when it fires, before its effects."`
	Effects   []Effect       `spec:"effects" doc:"Effects that run when it fires."`
}

// Condition is the change that a watcher waits for.
type Condition struct {
	Variant
	_            unit    `spec:"changed" doc:"Any change."`
	_            unit    `spec:"became_true" doc:"The value is true and was not."`
	_            unit    `spec:"became_false" doc:"The value was true and is not."`
	ChangedTo    any     `spec:"changed_to" doc:"The value changed to this."`
	CrossedAbove float64 `spec:"crossed_above" doc:"A number rose from below this to at least this."`
	CrossedBelow float64 `spec:"crossed_below" doc:"A number fell from at least this to below it."`
}

// Pattern reacts, once per unbroken streak, to a guard that keeps holding.
type Pattern struct {
	Origin
	Name          string   `spec:"name,required" doc:"The pattern's name."`
	When          Guard    `spec:"when,required" doc:"The condition, on state alone."`
	SustainedSecs *uint64  `spec:"sustained_secs" doc:"Fires once the condition has held for this many seconds. Give this or turns."`
	Turns         *uint32  `spec:"turns" doc:"Fires once the condition has held for this many turns in a row. Give this or sustained_secs."`
	Effects       []Effect `spec:"effects" doc:"Effects that run when it fires."`
}
