package spec

// Frame recognizes slots in the caller's words, on every turn, without a model.
type Frame struct {
	Origin
	Name  string      `spec:"name,required" doc:"The frame's name."`
	Slots []FrameSlot `spec:"slots,required" doc:"The values to listen for."`
}

// FrameSlot is one value of a frame.
type FrameSlot struct {
	Origin
	Name       string      `spec:"name,required" doc:"The slot's name."`
	StateKey   string      `spec:"state_key,required" ref:"key" doc:"The state key that receives the value."`
	Prompt     string      `spec:"prompt,nullable" doc:"How to ask for the value. A note: it is not sent."`
	Reprompt   string      `spec:"reprompt,nullable" doc:"How to ask again. A note: it is not sent."`
	Confirm    string      `spec:"confirm,nullable" enum:"never,low_confidence,always" doc:"Whether to read the value back. A note: it gates nothing."`
	PII        bool        `spec:"pii" doc:"Marks personal data. A note: use a redact policy to mask it."`
	Recognizer *Recognizer `spec:"recognizer" doc:"Finds the value in an utterance."`
	Validate   *Validator  `spec:"validate,governs" doc:"Rejects a recognized value."`
}

// Recognizer finds a value in an utterance.
type Recognizer struct {
	Variant
	_           unit     `spec:"integer" doc:"The first run of digits."`
	_           unit     `spec:"money" doc:"The first amount, such as 1,250.50."`
	_           unit     `spec:"yes_no" doc:"True for a yes, false for a no."`
	_           unit     `spec:"date_time" doc:"An object with the date, time, day, weekday and part of the day that were named."`
	IntegerNear []string `spec:"integer_near" doc:"The first run of digits, if one of these words occurs."`
	Regex       string   `spec:"regex" doc:"The first group of this regular expression, or its whole match."`
	OneOf       []string `spec:"one_of" doc:"The first of these that the utterance contains."`
	Fuzzy       []string `spec:"fuzzy" doc:"The one of these that the utterance, or a word of it, most resembles."`
}

// Validator accepts or rejects a recognized value.
type Validator struct {
	Variant
	_     unit     `spec:"non_empty" doc:"A string that is not blank."`
	Range *Range   `spec:"range" doc:"A number within bounds."`
	Regex string   `spec:"regex" doc:"A string in which this regular expression matches."`
	OneOf []string `spec:"one_of" doc:"One of these strings, in any case."`
}

// Range has inclusive bounds.
type Range struct {
	Origin
	Min *float64 `spec:"min,governs" doc:"The least value allowed."`
	Max *float64 `spec:"max,governs" doc:"The greatest value allowed."`
}
