package live

import "time"

// outputRate is the bytes in a second of the model's speech.
const outputRate = 24000 * 2

// microphone is the one path of the caller's sound. It may be called in the middle of a step.
func (c *call) microphone(pcm []byte) {
	if len(c.steps) == 0 && c.between() && c.defersContext() {
		c.steer(true)
	}
	c.link.conn.Audio(pcm)
}

// speaker is the one path of the model's sound. A text call shows only its transcript.
func (c *call) speaker(pcm []byte) {
	c.link.unplayed += time.Duration(len(pcm)) * time.Second / outputRate
	if c.agent.spec.Modality == "audio" {
		c.emit(Event{Type: EventAudio, Audio: pcm})
	}
}
