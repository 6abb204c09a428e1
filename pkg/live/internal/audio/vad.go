package audio

import (
	"cmp"
	"math"

	"github.com/adk/adk/pkg/spec"
)

// gate mutes quiet frames.
type gate struct {
	*spec.NoiseGate
	holding uint32
}

func (g *gate) passes(rms float64) bool {
	switch {
	case rms >= g.ThresholdRMS:
		g.holding = g.HoldFrames
	case g.holding == 0:
		return false
	default:
		g.holding--
	}
	return true
}

const (
	quietest   = -96 // decibels
	firstFloor = -60
	// steadyFrames of one level are noise, for nobody speaks for two seconds without a dip.
	steadyFrames = 66
)

// detector finds speech by its level above the noise floor.
type detector struct {
	startDB, stopDB     float64
	minSpeech, hangover uint32

	speaking bool
	streak   uint32 // of frames that speak against the present state
	floor    float64
	silences float64
	steady   struct {
		low, high float64
		frames    int
	}
}

func newDetector(settings *spec.ClientVAD) *detector {
	s := cmp.Or(settings, &spec.ClientVAD{})
	startDB, stopDB, minSpeech, hangover := 15.0, 10.0, uint32(3), uint32(10)
	if s.Preset == "noisy_street" {
		startDB, stopDB, minSpeech = 21, 16, 1
	}
	return &detector{
		startDB: *cmp.Or(s.StartThresholdDB, &startDB), stopDB: *cmp.Or(s.StopThresholdDB, &stopDB),
		minSpeech: *cmp.Or(s.MinSpeechFrames, &minSpeech), hangover: *cmp.Or(s.HangoverFrames, &hangover), floor: firstFloor,
	}
}

// hear takes a frame's measures, and reports whether the frame itself is voiced.
func (d *detector) hear(rms, crossingRate float64) (voiced bool) {
	level := max(20*math.Log10(rms/math.MaxInt16), quietest)
	if rms > 0 {
		d.noticeSteadyNoise(level)
	} else {
		d.steady.frames = 0
	}
	needed := d.hangover
	if voiced = level > d.floor+d.stopDB; !d.speaking {
		needed, voiced = d.minSpeech, level > d.floor+d.startDB && crossingRate >= 0.02 && crossingRate <= 0.5
	}
	if voiced == d.speaking {
		d.streak = 0
	} else if d.streak++; d.streak >= needed {
		d.speaking, d.streak = voiced, 0
	}
	// A muted frame says nothing of the room. Learning from it would turn every later hiss into speech.
	if !d.speaking && !voiced && rms > 0 {
		d.silences++
		d.floor += (level - d.floor) * min(0.01, 1/d.silences)
	}
	return voiced
}

// noticeSteadyNoise lifts the floor to a fan or an engine, which would otherwise be one endless utterance.
func (d *detector) noticeSteadyNoise(level float64) {
	const spread = 10 // decibels
	s := &d.steady
	s.low, s.high = min(s.low, level), max(s.high, level)
	if s.frames == 0 || s.high-s.low > spread {
		s.low, s.high, s.frames = level, level, 0
	}
	if s.frames++; s.frames == steadyFrames {
		d.floor, s.frames = max(d.floor, (s.low+s.high)/2), 0
	}
}
