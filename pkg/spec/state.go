package spec

// StateField declares a state key, or a skill's input or output.
type StateField struct {
	Origin
	Type        string `spec:"type,nullable" enum:"boolean,number,string,object,array" doc:"The JSON type of the value."`
	Description string `spec:"description" doc:"What the value means."`
	Default     any    `spec:"default" doc:"The value at the start."`
}

// Memory turns on facts that outlast a call.
type Memory struct {
	Origin
	Slots []MemorySlot `spec:"slots" doc:"Remembered facts that are copied into state."`
}

// MemorySlot copies one remembered fact into state.
type MemorySlot struct {
	Origin
	Predicate string `spec:"predicate,required" doc:"The kind of fact, such as seating_preference."`
	To        string `spec:"to,required" ref:"key" doc:"The state key that receives it."`
}
