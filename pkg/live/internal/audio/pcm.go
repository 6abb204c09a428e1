// Package audio is the sound of a call: reading and writing it, the microphone's path to the
// provider, and the queue before the speaker. All sound is mono 16-bit little-endian PCM.
package audio

import (
	"encoding/binary"
	"math"
	"time"
)

// Rate is a number of samples a second.
type Rate int

// The provider hears at one rate and speaks at another.
const (
	In  Rate = 16000
	Out Rate = 24000
)

// frameTime is the unit of the gate and the detector, whatever the size of the chunks that arrive.
const (
	frameTime  = 30 * time.Millisecond
	frameBytes = 2 * int(In) * 30 / 1000
)

// Duration is how long that many bytes last.
func (r Rate) Duration(bytes int) time.Duration {
	return time.Duration(bytes) * time.Second / time.Duration(2*r)
}

func (r Rate) bytes(d time.Duration) int { return 2 * int(d*time.Duration(r)/time.Second) }

// measure returns a frame's root mean square, and the share of its samples that change sign.
func measure(frame []byte) (rms, crossingRate float64) {
	var energy, crossings int64
	last := int16(binary.LittleEndian.Uint16(frame))
	for i := 0; i+1 < len(frame); i += 2 {
		sample := int16(binary.LittleEndian.Uint16(frame[i:]))
		energy += int64(sample) * int64(sample)
		crossings += int64(uint16(sample^last) >> 15)
		last = sample
	}
	samples := float64(len(frame) / 2)
	return math.Sqrt(float64(energy) / samples), float64(crossings) / samples
}
