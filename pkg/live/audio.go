package live

import (
	"os/exec"
	"time"

	"github.com/adk/adk/pkg/live/internal/audio"
	"github.com/adk/adk/pkg/live/internal/binding"
)

const (
	// soundPause without audio means that the microphone is off, as with push-to-talk.
	soundPause = time.Second
	// lastWords is how long a call that is ending waits for any sign that its last sound will be answered.
	lastWords = 3 * time.Second
)

// voice is the sound of a call, in both directions.
type voice struct {
	mic     *audio.Microphone // nil until the caller's first sound
	denoise []string          // nil if there is none, or it has failed
	filter  *audio.Filter
	// streaming means that sound is arriving. heardAt is when it last did, or when the stream was ended.
	streaming bool
	heardAt   time.Time
	// answerFrom numbers the first turn that can answer the whole of a stream that has ended.
	answerFrom int
	// announcedOn is the connection that knows the caller to be speaking, under client authority.
	announcedOn int

	// audible means that a listener may have speech queued. It will have played by playsUntil,
	// and the part that may not be interrupted by heldUntil.
	audible               bool
	playsUntil, heldUntil time.Time
}

// findDenoiser settles which command filters the microphone, if any.
func (a *Agent) findDenoiser() {
	settings := a.runtime.Audio
	if a.endpoint == nil || settings == nil || settings.Denoise == nil || !*settings.Denoise {
		return
	}
	if a.denoise = a.options.DenoiseCommand; len(a.denoise) == 0 {
		a.denoise = audio.DefaultFilter
	}
	if _, err := exec.LookPath(a.denoise[0]); err != nil {
		a.notes = append(a.notes, "runtime.audio.denoise has no effect: "+err.Error())
		a.denoise = nil
	}
}

func (c *call) detectsSpeech() bool {
	return c.agent.runtime.Audio != nil && c.agent.runtime.Audio.Authority == "client"
}

func (c *call) uninterruptible() bool {
	interruptible := c.governor.timing().Interruptible
	return interruptible != nil && !*interruptible
}

// microphone is the one path of the caller's sound. It may be called in the middle of a step.
func (c *call) microphone(pcm []byte) {
	v, now := &c.voice, time.Now()
	if v.mic == nil {
		v.mic, v.denoise = audio.NewMicrophone(c.agent.runtime.Audio, uplink{c}), c.agent.denoise
		defer c.enqueue(func() {}) // a step, so that the snapshot comes to say that words may be missing from it
	}
	v.streaming, v.heardAt = true, now
	v.mic.AgentSpeaking, v.mic.StageHold = c.pace.speaking && !c.open.interrupted || now.Before(v.playsUntil), nil
	if hold := c.governor.timing().EndOfSpeechMs; hold != nil {
		v.mic.StageHold = new(milliseconds(*hold))
	}
	if now.Before(v.heldUntil) || c.pace.speaking && c.uninterruptible() {
		pcm = make([]byte, len(pcm))
	}
	v.mic.Hear(c.denoised(pcm))
}

// denoised returns what the filter has ready. If the filter fails, the call goes on without it.
func (c *call) denoised(pcm []byte) []byte {
	v := &c.voice
	if v.denoise == nil {
		return pcm
	}
	var err error
	if v.filter == nil {
		v.filter, err = audio.StartFilter(v.denoise, binding.Environ())
	}
	if err == nil {
		var clean []byte
		if clean, err = v.filter.Pass(pcm); err == nil {
			return clean
		}
	}
	c.loseFilter(err)
	return pcm
}

func (c *call) loseFilter(err error) {
	c.voice.filter, c.voice.denoise = nil, nil
	c.warn("the noise filter failed, so the caller is heard without it: %v", err)
}

// closeFilter returns the sound that the filter still held.
func (c *call) closeFilter() []byte {
	if c.voice.filter == nil {
		return nil
	}
	rest, err := c.voice.filter.Close()
	if c.voice.filter = nil; err != nil {
		c.loseFilter(err)
	}
	return rest
}

// endSound ends the caller's stream, which no silence will now do.
func (c *call) endSound() {
	v := &c.voice
	if !v.streaming {
		return
	}
	v.mic.Hear(c.closeFilter())
	v.mic.Stop()
	if !c.detectsSpeech() {
		c.link.conn.EndAudio()
	}
	v.streaming, v.heardAt, v.answerFrom, c.pace.callerSpeaking = false, time.Now(), c.turns, false
}

func (c *call) noticePause(now time.Time) {
	if c.voice.streaming && c.link.conn != nil && now.Sub(c.voice.heardAt) >= soundPause {
		c.endSound()
	}
}

// awaitsSpokenReply keeps a call open after its input has ended. Only the provider knows whether
// the last sound held words, and it says nothing if it did not.
func (c *call) awaitsSpokenReply() bool {
	if c.voice.mic == nil {
		return false
	}
	if c.pace.speaking || c.open.User != "" {
		return true
	}
	if n := len(c.transcript); n > 0 {
		if last := c.transcript[n-1]; last.Number >= c.voice.answerFrom && last.User != "" && !last.interrupted {
			return false
		}
	}
	return min(time.Since(c.voice.heardAt), time.Since(c.pace.active)) < lastWords
}

// uplink sends what comes out of the microphone.
type uplink struct{ *call }

func (u uplink) Sound(pcm []byte) {
	u.sendDeferred()
	if u.detectsSpeech() && u.voice.announcedOn != u.link.socket { // it may have changed in mid-sentence
		u.voice.announcedOn, u.pace.callerSpeaking = u.link.socket, true
		u.link.conn.Activity(true)
	}
	u.link.conn.Audio(pcm)
}

func (u uplink) Activity(speaking bool) {
	u.sendDeferred()
	u.pace.callerSpeaking = speaking
	u.pace.callerSpoke()
	switch {
	case !u.detectsSpeech():
	case speaking && u.voice.mic.AgentSpeaking:
		u.silence()
	case !speaking && u.voice.announcedOn == u.link.socket:
		u.voice.announcedOn = 0
		u.link.conn.Activity(false)
		u.pace.expectReply()
	}
}

func (u uplink) sendDeferred() {
	if u.told.deferred && len(u.steps) == 0 && u.between() {
		u.steer(true)
	}
}

// speaker is the one path of the model's sound. A text call shows only its transcript.
func (c *call) speaker(pcm []byte) {
	v, length := &c.voice, audio.Out.Duration(len(pcm))
	c.link.unplayed += length
	if c.agent.spec.Modality != "audio" {
		return
	}
	v.audible, v.playsUntil = true, time.Now().Add(max(time.Until(v.playsUntil), 0)+length)
	if c.uninterruptible() {
		v.heldUntil = v.playsUntil
	}
	c.emit(Event{Type: EventAudio, Audio: pcm})
}

// silence has listeners drop the speech that they have queued.
func (c *call) silence() {
	if v := &c.voice; v.audible {
		v.audible, v.playsUntil, v.heldUntil = false, time.Time{}, time.Time{}
		c.emit(Event{Type: EventInterrupted})
	}
}
