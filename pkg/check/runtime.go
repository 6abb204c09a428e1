package check

import "github.com/adk/adk/pkg/spec"

const (
	longestHoldMs         = 1600
	longestInterruptionMs = 2000
)

func isOn(setting *bool) bool { return setting != nil && *setting }

func (s *scope) runtime() {
	r := s.Runtime
	if r == nil {
		return
	}
	if isOn(r.IncludeThoughts) && r.ThinkingBudget == nil {
		s.warn(r.At("include_thoughts"), ruleThoughtsWithoutBudget, "without a 'thinking_budget' there may be no thoughts to include")
	}
	if r.Audio != nil {
		s.audio(r, r.Audio)
	}
	if r.Has("session_id") && r.Persistence == nil {
		s.warn(r.At("session_id"), ruleSessionWithoutPersistence, "'session_id' names a snapshot, but without 'persistence' none is saved")
	}
}

func (s *scope) audio(r *spec.Runtime, audio *spec.Audio) {
	client := audio.Authority == "client"
	if client && !isOn(audio.Denoise) {
		s.warn(audio.At("authority"), ruleClientWithoutDenoise, "the client detects speech and 'denoise' is off, so noise may interrupt the agent")
	}
	if audio.NoiseGate != nil && !isOn(audio.Denoise) {
		s.warn(audio.At("noise_gate"), ruleGateWithoutDenoise, "'denoise' is off, so steady noise may hold the noise gate open")
	}
	if client && r.VAD != nil {
		s.warn(r.At("vad"), ruleUnusedVAD, "'vad' tunes the server's speech detection, which client authority turns off")
	}
	if hold := audio.EOTHoldMs; hold != nil && *hold > longestHoldMs {
		s.warn(audio.At("eot_hold_ms"), ruleLongTurnHold, "with a hold above %d ms, the end of a turn may be missed", longestHoldMs)
	}
	if least := audio.MinInterruptionMs; least != nil && *least > longestInterruptionMs {
		s.warn(audio.At("min_interruption_ms"), ruleSlowInterruption, "above %d ms, the agent talks over the caller for a long time", longestInterruptionMs)
	}
}
