package live_test

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/adk/adk/internal/livetest"
	"github.com/adk/adk/internal/soundtest"
	"github.com/adk/adk/pkg/live"
)

func voiceSpec(audio, timing string) string {
	return `{"name":"voice","modality":"audio","instruction":"Listen.","runtime":{"audio":{` + audio + `}},
		"conversation":{"name":"voice","stages":[{"id":"ask","say":"Ask.","collect":["size"],"timing":{` + timing + `}}]}}`
}

func (s *session) speak(sounds ...[]byte) *session {
	s.inputs <- live.Input{Audio: slices.Concat(sounds...)}
	return s
}

// settle returns once the server has all that was sent before it, as it has answered a later turn.
func (s *session) settle() *session { return s.send(user("ping")).await(isAgent) }

// onTheWire returns the sound that reached a server, and the shape of it: "start sound end".
func onTheWire(server *livetest.Server) (sound []byte, shape string) {
	var parts []string
	for _, frame := range server.Received() {
		var m struct {
			RealtimeInput map[string]json.RawMessage
		}
		must(0, json.Unmarshal([]byte(frame), &m))
		for kind, body := range m.RealtimeInput {
			var blob struct{ Data []byte }
			_ = json.Unmarshal(body, &blob) // only audio is a blob
			sound, parts = append(sound, blob.Data...), append(parts, kind)
		}
	}
	return sound, strings.Join(slices.Compact(parts), " ")
}

// awaitWire waits for the sound on the wire to take a shape.
func awaitWire(t *testing.T, server *livetest.Server, want string) []byte {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		if sound, shape := onTheWire(server); shape == want {
			return sound
		} else if time.Now().After(deadline) {
			t.Fatalf("the wire has %q, not %q", shape, want)
		}
	}
}

// holdingForth answers "talk" with a reply that does not end.
func holdingForth(s *livetest.Session, heard string) {
	if s.Say("Well now."); heard == "talk" {
		s.LeaveOpen()
	}
}

const (
	oneTurn       = "activityStart audio activityEnd"
	isAudio       = `"type":"audio"`
	isInterrupted = `"type":"interrupted"`
)

func TestSoundSentBeforeTheCallIsReadyIsHeardAndAnswered(t *testing.T) {
	t.Parallel()
	sound, heard := bytes.Repeat([]byte{1, 2}, 8000), 0
	s, server := startWith(t, voiceSpec("", ""), livetest.Script{Audio: func(s *livetest.Session, pcm []byte) {
		if heard += len(pcm); heard == len(sound) {
			time.Sleep(200 * time.Millisecond) // by now the input has ended
			s.Hear("Four of us")
			s.Say("Four it is.")
			s.EndTurn()
		}
	}})
	s.speak(sound).end().expect(1, isAgent, "Four it is.").expect(1, isAudio).expect(0, isError)
	if got := awaitWire(t, server, "audio audioStreamEnd"); !bytes.Equal(got, sound) {
		t.Error("the sound was changed")
	}
}

func TestClientAuthority(t *testing.T) {
	t.Parallel()
	speech := soundtest.Speech(t, "a table for four")
	pause := soundtest.Silence(0.8)
	for name, c := range map[string]struct{ audio, timing, want string }{
		"no hold":        {``, ``, oneTurn + " " + oneTurn},
		"a hold":         {`,"eot_hold_ms":900`, ``, oneTurn},
		"a stage's hold": {`,"eot_hold_ms":100`, `"end_of_speech_ms":900`, oneTurn},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, server := startWith(t, voiceSpec(`"authority":"client"`+c.audio, c.timing), livetest.Script{})
			s.speak(pause, speech, pause, speech) // no silence follows, so the stop of the stream ends the turn
			if sound := awaitWire(t, server, c.want); bytes.Count(sound, speech) != 2 {
				t.Error("some speech is missing")
			}
		})
	}
}

func TestOnlyLastingSpeechInterrupts(t *testing.T) {
	t.Parallel()
	word, sentence, pause := soundtest.Speech(t, "right"), soundtest.Speech(t, "no wait, that is the wrong day"), soundtest.Silence(1)
	s, server := startWith(t, voiceSpec(`"authority":"client","min_interruption_ms":600`, ""), livetest.Script{Reply: holdingForth})
	s.send(user("talk")).await(isAudio).speak(word, pause, sentence, pause).await(isInterrupted)
	if sound := awaitWire(t, server, oneTurn); bytes.Contains(sound, word) || !bytes.Contains(sound, sentence) {
		t.Error("the sentence alone should have been sent")
	}
}

func TestATurnIsAnnouncedAgainOnANewConnection(t *testing.T) {
	t.Parallel()
	speech := soundtest.Speech(t, "a table for four")
	s, server := startWith(t, voiceSpec(`"authority":"client"`, ""), livetest.Script{})
	s.speak(speech)
	awaitWire(t, server, "activityStart audio")
	server.Sessions()[0].Drop()
	s.await(isWarning, "reconnecting").speak(speech, soundtest.Silence(1))
	awaitWire(t, server, "activityStart audio "+oneTurn)
}

func TestAStageMayHoldTheFloor(t *testing.T) {
	t.Parallel()
	before, over := bytes.Repeat([]byte{1, 1}, 100), bytes.Repeat([]byte{2, 2}, 100)
	for timing, want := range map[string][]byte{`"interruptible":false`: make([]byte, len(over)), `"interruptible":true`: over} {
		s, server := startWith(t, voiceSpec("", timing), livetest.Script{Reply: holdingForth})
		s.speak(before).send(user("talk")).await(isAudio).speak(over)
		if got := awaitWire(t, server, "audio audioStreamEnd"); !bytes.Equal(got, slices.Concat(before, want)) {
			t.Errorf("%s: the provider heard %v", timing, slices.Compact(got))
		}
	}
}

func TestDenoiseComesBeforeTheGate(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		t.Skip("needs ffmpeg")
	}
	noisy := soundtest.Mix(soundtest.Noise(t, 3, 300), slices.Concat(soundtest.Silence(1.5), soundtest.Speech(t, "a table for four")))
	for denoise, muted := range map[string]bool{"true": true, "false": false} {
		s, server := startWith(t, voiceSpec(`"noise_gate":{"threshold_rms":150},"denoise":`+denoise, ""), livetest.Script{})
		s.speak(noisy)
		got := awaitWire(t, server, "audio audioStreamEnd")
		if len(got) != len(noisy) || (soundtest.RMS(got[16000:40000]) == 0) != muted || soundtest.RMS(got[48000:]) < 1000 {
			t.Errorf("denoise %s: %d bytes of %d, with noise at %.0f", denoise, len(got), len(noisy), soundtest.RMS(got[16000:40000]))
		}
		s.expect(0, isWarning)
	}
}

func TestTheCallGoesOnWithoutItsFilter(t *testing.T) {
	t.Parallel()
	sound := bytes.Repeat([]byte{1, 2}, 100_000) // more than a pipe holds
	for program, warning := range map[string]string{"no-such-filter": "denoise has no effect", "go": "the noise filter failed"} {
		server := livetest.Start(t, livetest.Script{})
		s := start(t, voiceSpec(`"denoise":true`, ""), live.Options{Getenv: server.Getenv, DenoiseCommand: []string{program}})
		s.speak(sound).settle().expect(1, isWarning, warning)
		if got, _ := onTheWire(server); !bytes.Equal(got, sound) {
			t.Errorf("%s: %d bytes of %d arrived", program, len(got), len(sound))
		}
	}
}
