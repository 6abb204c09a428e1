package main

import (
	"bytes"
	"encoding/base64"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/adk/adk/cmd/internal/clitest"
	"github.com/adk/adk/internal/livetest"
	"github.com/adk/adk/internal/soundtest"
)

const outSecond = 2 * 24000 // bytes

// talkative greets for 30 seconds. It stops when it hears the caller, and answers for 1 when they have finished.
func talkative(t *testing.T) *livetest.Server {
	say := func(s *livetest.Session, sample byte, seconds int) {
		sound := base64.StdEncoding.EncodeToString(bytes.Repeat([]byte{sample}, seconds*outSecond))
		s.Send(`{"serverContent":{"modelTurn":{"parts":[{"inlineData":{"mimeType":"audio/pcm;rate=24000","data":"` + sound + `"}}]}}}`)
	}
	quiet := -1 // frames since the caller last spoke
	return livetest.Start(t, livetest.Script{
		Reply: func(s *livetest.Session, _ string) {
			say(s, 1, 30)
			s.LeaveOpen()
		},
		Audio: func(s *livetest.Session, pcm []byte) {
			switch loud := soundtest.RMS(pcm) > 500; {
			case loud && quiet < 0:
				s.Send(`{"serverContent":{"interrupted":true}}`)
				s.Send(`{"serverContent":{"turnComplete":true}}`)
				fallthrough
			case loud:
				quiet = 0
			case quiet >= 0:
				if quiet++; quiet == 10 {
					s.Hear("stop please")
					say(s, 2, 1)
					s.EndTurn()
				}
			}
		},
	})
}

func TestAWAVGoesInAndAWAVComesOutWithABargeIn(t *testing.T) {
	caller := soundtest.Run(t, slices.Concat(soundtest.Silence(1.5), soundtest.Speech(t, "stop please"), soundtest.Silence(0.4)), "sox "+soundtest.Raw+" - -t wav -")
	bin := clitest.Build(t, "adk-run")
	for name, script := range map[string]string{
		"files": `adk-run agent.json --format text --audio-in in.wav --audio-out out.wav`,
		"talk":  `ADK_RECORD='cat in.wav' ADK_PLAY='sox -t raw -r 24000 -c 1 -b 16 -e signed - out.wav' "$0/scripts/talk" agent.json`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shell := exec.CommandContext(t.Context(), "sh", "-c", script, clitest.Root(t))
			shell.Dir = t.TempDir()
			shell.Env = []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "GEMINI_API_KEY=" + livetest.Secret, "GOOGLE_GEMINI_BASE_URL=" + talkative(t).URL}
			spec := `{"name":"a","modality":"audio","greeting":"Greet.","flow":{"steps":[{"id":"talk","done":{"is_set":"flow:never"}}]}}`
			for file, content := range map[string][]byte{"in.wav": caller, "agent.json": []byte(spec)} {
				if err := os.WriteFile(filepath.Join(shell.Dir, file), content, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if events, err := shell.CombinedOutput(); err != nil || !strings.Contains(string(events), "(interrupted)\nuser: stop please\n") {
				t.Fatalf("%v:\n%s", err, events)
			}
			wav, _ := os.ReadFile(filepath.Join(shell.Dir, "out.wav"))
			heard := soundtest.Run(t, wav, "sox -D -t wav - -t raw -r 24000 -")
			greeting, answer := bytes.Count(heard, []byte{1}), bytes.Repeat([]byte{2}, outSecond)
			if greeting == 0 || greeting > 10*outSecond || !bytes.Equal(heard[greeting:], answer) {
				t.Errorf("%d bytes of the greeting were played, and %d of the answer", greeting, len(heard)-greeting)
			}
		})
	}
}
