package spec

// Extractor has a side model read the transcript and fill a schema.
type Extractor struct {
	Origin
	Name        string      `spec:"name,required" doc:"The state key that receives the whole result."`
	Instruction string      `spec:"instruction,required" doc:"What the side model should look for."`
	Schema      any         `spec:"schema,required" doc:"A JSON Schema of the result."`
	Model       string      `spec:"model,nullable" doc:"The model for this extractor, in place of models.extraction."`
	Window      uint64      `spec:"window" default:"3" doc:"How many recent turns the side model sees."`
	Trigger     string      `spec:"trigger" enum:"every_turn,after_tool_call,on_generation_complete,on_phase_change" default:"every_turn" doc:"When the extractor runs."`
	Promote     []Promotion `spec:"promote,governs" doc:"Which fields go to which state keys. With none, each property of the schema overwrites the key of its name."`
}

// Promotion copies one field of an extractor's result to a state key.
type Promotion struct {
	Origin
	Field  string `spec:"field,required" doc:"A top-level field of the result."`
	To     string `spec:"to,nullable" ref:"key" doc:"The state key. The field's own name unless given."`
	Policy string `spec:"policy,governs" enum:"keep_known,overwrite,true_only,non_empty" default:"keep_known" doc:"When to write: only if the key is absent, always, only true, or only a string that is not blank."`
}

// Key is the state key that the promotion writes.
func (p *Promotion) Key() string {
	if p.To == "" {
		return p.Field
	}
	return p.To
}
