package audio

import (
	"bytes"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/adk/adk/internal/soundtest"
	"github.com/adk/adk/pkg/spec"
)

// ear notes what a Microphone sends, and at which second of its input each edge comes.
type ear struct {
	now   float64
	sound []byte
	edges []float64
}

func (e *ear) Sound(pcm []byte) { e.sound = append(e.sound, pcm...) }
func (e *ear) Activity(bool)    { e.edges = append(e.edges, e.now) }

func (e *ear) hear(m *Microphone, pcm []byte, chunkBytes int) {
	for chunk := range slices.Chunk(pcm, chunkBytes) {
		e.now += soundtest.Seconds(chunk)
		m.Hear(chunk)
	}
}

func (e *ear) wantEdges(t *testing.T, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(e.edges, want, func(a, b float64) bool { return math.Abs(a-b) < 0.16 }) {
		t.Errorf("edges at %.2f s, want about %.2f s", e.edges, want)
	}
}

const sentence = "I would like a table for four"

func TestTurns(t *testing.T) {
	speech := soundtest.Speech(t, sentence)
	long, client := soundtest.Seconds(speech), spec.Audio{Authority: "client"}
	once, twice := slices.Concat(soundtest.Silence(1), speech), slices.Concat(soundtest.Silence(1), speech, soundtest.Silence(0.6), speech)
	held := spec.Audio{Authority: "client", EOTHoldMs: new(uint32(700))}
	for _, c := range []struct {
		name     string
		settings spec.Audio
		agent    bool
		stage    *time.Duration
		sound    []byte
		edges    []float64
	}{
		{name: "room noise is no speech", settings: client},
		{name: "one utterance", settings: client, sound: once, edges: []float64{1.1, 1.3 + long}},
		{name: "a pause ends the turn", settings: client, sound: twice, edges: []float64{1.1, 1.3 + long, 1.7 + long, 1.9 + 2*long}},
		{name: "the hold bridges a pause", settings: held, sound: twice, edges: []float64{1.1, 2.6 + 2*long}},
		{name: "a stage sets the hold", settings: held, stage: new(1500 * time.Millisecond), sound: once, edges: []float64{1.1, 2.8 + long}},
		{name: "the other setting brings a hold", settings: spec.Audio{Authority: "client", MinInterruptionMs: new(uint32(50))}, sound: once, edges: []float64{1.1, 1.7 + long}},
		{name: "with neither setting any speech interrupts", settings: client, agent: true, sound: once, edges: []float64{1.1, 1.3 + long}},
		{name: "an interruption must last", settings: held, agent: true, sound: once, edges: []float64{1.7, 2 + long}},
		{name: "a short word does not interrupt", settings: held, agent: true, sound: slices.Concat(soundtest.Silence(1), soundtest.Speech(t, "right"))},
		{name: "overrides", settings: spec.Audio{Authority: "client", ClientVAD: &spec.ClientVAD{HangoverFrames: new(uint32(40))}}, sound: twice, edges: []float64{1.1, 2.8 + 2*long}},
		{name: "out of reach", settings: spec.Audio{Authority: "client", ClientVAD: &spec.ClientVAD{StartThresholdDB: new(70.0)}}, sound: once},
	} {
		t.Run(c.name, func(t *testing.T) {
			var e ear
			m := NewMicrophone(&c.settings, &e)
			m.AgentSpeaking, m.StageHold = c.agent, c.stage
			e.hear(m, soundtest.Mix(soundtest.Noise(t, 8, 30), c.sound), 640)
			e.wantEdges(t, c.edges...)
			if c.edges == nil && len(e.sound) > 0 {
				t.Errorf("%d bytes were sent outside a turn", len(e.sound))
			}
		})
	}
}

func TestAnInterruptionKeepsItsFirstWords(t *testing.T) {
	speech := soundtest.Speech(t, sentence)
	var e ear
	m := NewMicrophone(&spec.Audio{Authority: "client", MinInterruptionMs: new(uint32(1000))}, &e)
	m.AgentSpeaking = true
	e.hear(m, slices.Concat(soundtest.Silence(5), speech, soundtest.Silence(5)), 640)
	if !bytes.Contains(e.sound, speech) || soundtest.Seconds(e.sound) > soundtest.Seconds(speech)+1.2 {
		t.Errorf("sent %.2f s, which should be all %.2f s of speech and little else", soundtest.Seconds(e.sound), soundtest.Seconds(speech))
	}
}

func TestSpeechCountsOnceTheAgentStops(t *testing.T) {
	speech := soundtest.Speech(t, sentence)
	var e ear
	m := NewMicrophone(&spec.Audio{Authority: "client", MinInterruptionMs: new(uint32(5000))}, &e)
	m.AgentSpeaking = true
	e.hear(m, speech[:16000], 640)
	m.AgentSpeaking = false
	e.hear(m, speech[16000:], 640)
	m.Stop()
	e.wantEdges(t, 0.55, soundtest.Seconds(speech))
}

func TestTheStreetPresetIgnoresMoreNoise(t *testing.T) {
	traffic := slices.Concat(soundtest.Noise(t, 1, 30), soundtest.Noise(t, 0.5, 220), soundtest.Noise(t, 1.5, 30))
	for preset, want := range map[string]int{"default": 4, "noisy_street": 2} {
		var e ear
		m := NewMicrophone(&spec.Audio{Authority: "client", ClientVAD: &spec.ClientVAD{Preset: preset}}, &e)
		e.hear(m, slices.Concat(traffic, soundtest.Speech(t, sentence), soundtest.Silence(1)), 640)
		if len(e.edges) != want {
			t.Errorf("%s: edges at %.2f s, want %d", preset, e.edges, want)
		}
	}
}

func TestSteadyNoiseIsNotAnEndlessTurn(t *testing.T) {
	speech := soundtest.Speech(t, sentence)
	var e ear
	e.hear(NewMicrophone(&spec.Audio{Authority: "client"}, &e), soundtest.Mix(soundtest.Noise(t, 9, 300), slices.Concat(soundtest.Silence(5), speech)), 640)
	e.wantEdges(t, 0.1, 2.3, 5.3, 5.2+soundtest.Seconds(speech)) // the first, soft word is under the raised threshold
}

func TestMutedSoundDoesNotLowerTheFloor(t *testing.T) {
	var e ear
	e.hear(NewMicrophone(&spec.Audio{Authority: "client"}, &e), slices.Concat(soundtest.Silence(30), soundtest.Noise(t, 1.5, 60)), 640)
	e.wantEdges(t)
}

func TestGate(t *testing.T) {
	loud, quiet := bytes.Repeat([]byte{0xbc, 2}, 480), bytes.Repeat([]byte{0xbb, 2}, 480) // 700 and 699
	sound := slices.Concat(quiet, loud, quiet, quiet, quiet, loud, quiet, quiet, quiet, quiet[:10])
	want := slices.Concat(soundtest.Silence(0.03), loud, quiet, quiet, soundtest.Silence(0.03), loud, quiet, quiet, soundtest.Silence(0.03), make([]byte, 10))
	for _, chunkBytes := range []int{2, 640, 960, 1 << 20} {
		var e ear
		m, given := NewMicrophone(&spec.Audio{NoiseGate: &spec.NoiseGate{ThresholdRMS: 700, HoldFrames: 2}}, &e), slices.Clone(sound)
		e.hear(m, given, chunkBytes)
		if m.Stop(); !bytes.Equal(e.sound, want) || !bytes.Equal(given, sound) {
			t.Errorf("wrong sound, or the input was changed, in chunks of %d bytes", chunkBytes)
		}
	}
}

func TestTheServerIsSentEverything(t *testing.T) {
	sound := soundtest.Mix(soundtest.Noise(t, 4, 30), soundtest.Speech(t, sentence))
	for _, settings := range []*spec.Audio{nil, {ClientVAD: &spec.ClientVAD{}, MinInterruptionMs: new(uint32(600))}} {
		var e ear
		m := NewMicrophone(settings, &e)
		e.hear(m, sound, 1000)
		if m.Stop(); !bytes.Equal(e.sound, sound) {
			t.Errorf("%+v changed the sound", settings)
		}
	}
}

func BenchmarkGateAndVAD(b *testing.B) {
	sound := soundtest.Mix(soundtest.Noise(b, 60, 100), bytes.Repeat(slices.Concat(soundtest.Speech(b, sentence), soundtest.Silence(2)), 20))
	var e ear
	m := NewMicrophone(&spec.Audio{Authority: "client", EOTHoldMs: new(uint32(400)), NoiseGate: &spec.NoiseGate{ThresholdRMS: 700, HoldFrames: 3}}, &e)
	for b.Loop() {
		e.sound = e.sound[:0]
		e.hear(m, sound, 640)
	}
	if len(e.edges) == 0 {
		b.Fatal("no speech was detected")
	}
	b.ReportMetric(e.now/b.Elapsed().Seconds(), "x-real-time")
}
