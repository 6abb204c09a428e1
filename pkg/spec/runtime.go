package spec

// Runtime holds the settings of a live call.
type Runtime struct {
	Origin
	Temperature       *float64       `spec:"temperature" doc:"The live model's sampling temperature."`
	ThinkingBudget    *uint32        `spec:"thinking_budget" doc:"Thinking tokens, on models that take a budget."`
	IncludeThoughts   *bool          `spec:"include_thoughts" doc:"Asks for summaries of the model's thinking."`
	Transcription     *Transcription `spec:"transcription" doc:"Asks for transcripts of the audio."`
	ProactiveAudio    *bool          `spec:"proactive_audio" doc:"Lets the model choose not to answer."`
	VAD               *VAD           `spec:"vad" doc:"The provider's speech detection."`
	Audio             *Audio         `spec:"audio" doc:"What happens to the microphone's sound before it is sent."`
	SoftTurnTimeoutMs *uint64        `spec:"soft_turn_timeout_ms" doc:"Ends a turn when the model stays silent for this long after the caller spoke."`
	Steering          string         `spec:"steering,nullable" enum:"instruction_update,context_injection,hybrid,context_update" doc:"How a new phase's instruction reaches the model. instruction_update unless given."`
	ContextDelivery   string         `spec:"context_delivery,nullable" enum:"immediate,deferred" doc:"Whether steering is sent at the end of a turn, as by default, or with the caller's next words."`
	Repair            *PhaseRepair   `spec:"repair" doc:"What happens when a phase's needs stay unmet."`
	Persistence       *Persistence   `spec:"persistence" doc:"Where the call's snapshot is kept."`
	SessionID         string         `spec:"session_id,nullable" doc:"The snapshot's name."`
	LossyAudio        bool           `spec:"lossy_audio" doc:"Drops audio when the reader is slow, instead of waiting."`
	LossyTranscript   bool           `spec:"lossy_transcript" doc:"Drops transcript events when the reader is slow, instead of waiting."`
}

// Transcription asks for transcripts.
type Transcription struct {
	Origin
	Input  bool `spec:"input" default:"true" doc:"Transcribes the caller."`
	Output bool `spec:"output" default:"true" doc:"Transcribes the agent."`
}

// VAD tunes the provider's speech detection.
type VAD struct {
	Origin
	StartSensitivity  string  `spec:"start_sensitivity,nullable" enum:"low,medium,high" doc:"How readily speech is taken to start."`
	EndSensitivity    string  `spec:"end_sensitivity,nullable" enum:"low,medium,high" doc:"How readily speech is taken to end."`
	PrefixPaddingMs   *uint32 `spec:"prefix_padding_ms" doc:"Sound kept from before speech starts."`
	SilenceDurationMs *uint32 `spec:"silence_duration_ms" doc:"Silence that ends speech."`
}

// Audio configures the microphone's path.
type Audio struct {
	Origin
	Denoise           *bool      `spec:"denoise" doc:"Passes the microphone through a noise filter."`
	NoiseGate         *NoiseGate `spec:"noise_gate" doc:"Mutes quiet sound, after the noise filter."`
	ClientVAD         *ClientVAD `spec:"client_vad" doc:"Speech detection on our side."`
	Authority         string     `spec:"authority,nullable" enum:"server,client" doc:"Who decides when the caller speaks. The server unless given."`
	EOTHoldMs         *uint32    `spec:"eot_hold_ms" doc:"Extra silence before the caller's turn ends."`
	MinInterruptionMs *uint32    `spec:"min_interruption_ms" doc:"How long the caller must speak to interrupt."`
}

// NoiseGate mutes quiet frames.
type NoiseGate struct {
	Origin
	ThresholdRMS float64 `spec:"threshold_rms" default:"700" doc:"The level that opens the gate, out of 32767."`
	HoldFrames   uint32  `spec:"hold_frames" default:"3" doc:"Frames for which the gate stays open afterwards."`
}

// ClientVAD is a preset with overrides. A frame lasts 30 ms.
type ClientVAD struct {
	Origin
	Preset           string   `spec:"preset,nullable" enum:"default,noisy_street" doc:"The values for whatever is not given here."`
	StartThresholdDB *float64 `spec:"start_threshold_db" doc:"Decibels above the noise floor at which speech starts."`
	StopThresholdDB  *float64 `spec:"stop_threshold_db" doc:"Decibels above the noise floor at which speech stops."`
	MinSpeechFrames  *uint32  `spec:"min_speech_frames" doc:"Loud frames of 30 ms in a row that start speech."`
	HangoverFrames   *uint32  `spec:"hangover_frames" doc:"Quiet frames of 30 ms in a row that end speech."`
}

// PhaseRepair counts the turns for which a phase's needs are unmet.
type PhaseRepair struct {
	Origin
	NudgeAfter    uint32 `spec:"nudge_after,required" doc:"Turns after which the model is reminded."`
	EscalateAfter uint32 `spec:"escalate_after,required" doc:"Turns after which repair:escalation becomes true."`
}

// Persistence says where snapshots go.
type Persistence struct {
	Variant
	_  unit       `spec:"memory" doc:"In the running process only."`
	FS *Directory `spec:"fs" doc:"In files."`
}

// Directory is where snapshot files are kept.
type Directory struct {
	Origin
	Dir string `spec:"dir,required" doc:"The directory."`
}
