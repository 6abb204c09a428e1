package audio

import (
	"cmp"
	"slices"
	"time"

	"github.com/adk/adk/pkg/spec"
)

const (
	// preRoll is sent from before speech was detected, as its first consonant is too quiet for that.
	preRoll     = 300 * time.Millisecond
	maxWithheld = 30 * time.Second
	maxChunk    = 100 * time.Millisecond
)

// Listener is given what comes out of a Microphone.
type Listener interface {
	// Sound may not keep pcm.
	Sound(pcm []byte)
	// Activity marks the start and the end of the caller's turn.
	Activity(speaking bool)
}

// Microphone is the caller's sound on its way to the provider: the noise gate, speech detection,
// and the rules of taking turns. It counts time in samples, and reads no clock.
type Microphone struct {
	// AgentSpeaking makes the caller's speech an interruption.
	AgentSpeaking bool
	// StageHold, if set, takes the place of eot_hold_ms.
	StageHold *time.Duration

	to                    Listener
	gate                  *gate
	detector              *detector
	decides               bool // has the authority, so only turns are passed on
	hold, minInterruption time.Duration

	partial  []byte // less than a frame
	withheld []byte
	active   bool
	// spoken is the length of the present utterance, and silent the time since the last one ended.
	spoken, silent time.Duration
}

// NewMicrophone applies all of a spec's settings, which may be nil, except denoise.
func NewMicrophone(settings *spec.Audio, to Listener) *Microphone {
	s := cmp.Or(settings, &spec.Audio{})
	m := &Microphone{to: to, decides: s.Authority == "client"}
	if s.NoiseGate != nil {
		m.gate = &gate{NoiseGate: s.NoiseGate}
	}
	if m.decides || s.ClientVAD != nil {
		m.detector = newDetector(s.ClientVAD)
	}
	if m.decides && (s.EOTHoldMs != nil || s.MinInterruptionMs != nil) {
		m.hold = time.Duration(*cmp.Or(s.EOTHoldMs, new(uint32(400)))) * time.Millisecond
		m.minInterruption = time.Duration(*cmp.Or(s.MinInterruptionMs, new(uint32(600)))) * time.Millisecond
	}
	return m
}

// Active reports whether the caller is in the middle of a turn.
func (m *Microphone) Active() bool { return m.active }

// Hear takes any number of samples.
func (m *Microphone) Hear(pcm []byte) {
	if m.gate == nil && m.detector == nil {
		m.send(pcm)
		return
	}
	m.partial = append(m.partial, pcm...)
	whole := len(m.partial) - len(m.partial)%frameBytes
	for frame := range slices.Chunk(m.partial[:whole], frameBytes) {
		m.hearFrame(frame)
	}
	m.partial = append(m.partial[:0], m.partial[whole:]...)
}

// Stop ends the stream, and with it any turn. Hear may begin another.
func (m *Microphone) Stop() {
	if m.gate != nil && m.gate.holding == 0 {
		clear(m.partial)
	}
	if m.active || !m.decides {
		m.send(m.partial)
	}
	m.setActive(false)
	m.partial, m.withheld, m.spoken = nil, nil, 0
	if m.detector != nil {
		m.detector.speaking, m.detector.streak = false, 0
	}
}

func (m *Microphone) hearFrame(frame []byte) {
	rms, crossingRate := measure(frame)
	if m.gate != nil && !m.gate.passes(rms) {
		clear(frame)
		rms = 0
	}
	if m.detector == nil {
		m.send(frame)
		return
	}
	voiced := m.detector.hear(rms, crossingRate)
	if m.detector.speaking {
		m.spoken, m.silent = m.spoken+frameTime, 0
	} else {
		m.spoken, m.silent = 0, m.silent+frameTime
	}
	// Only a voiced frame starts a turn, so the hangover does not stretch a cough into an interruption.
	if m.detector.speaking && voiced && (!m.AgentSpeaking || m.spoken >= m.minInterruption) {
		m.setActive(true)
	}
	if m.active || !m.decides {
		m.send(m.withheld)
		m.send(frame)
		m.withheld = m.withheld[:0]
	} else {
		m.withhold(frame)
	}
	if m.silent > m.endHold() {
		m.setActive(false)
	}
}

func (m *Microphone) endHold() time.Duration {
	if m.decides && m.StageHold != nil {
		return *m.StageHold
	}
	return m.hold
}

// withhold keeps what may turn out to be the beginning of a turn.
func (m *Microphone) withhold(frame []byte) {
	keep := In.bytes(min(preRoll+m.spoken+time.Duration(min(m.detector.streak, 1000))*frameTime, maxWithheld))
	m.withheld = append(m.withheld[max(0, len(m.withheld)-keep):], frame...)
}

func (m *Microphone) setActive(active bool) {
	if m.active != active {
		m.active = active
		m.to.Activity(active)
	}
}

func (m *Microphone) send(pcm []byte) {
	for chunk := range slices.Chunk(pcm, In.bytes(maxChunk)) {
		m.to.Sound(chunk)
	}
}
