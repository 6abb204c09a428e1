package audio

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/adk/adk/internal/soundtest"
)

func startFilter(t *testing.T, command ...string) *Filter {
	if _, err := exec.LookPath(command[0]); err != nil {
		t.Skipf("needs %s", command[0])
	}
	f, err := StartFilter(command, nil)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestTheDefaultFilterRemovesNoiseAndKeepsSpeech(t *testing.T) {
	speech := soundtest.Speech(t, sentence)
	noisy := soundtest.Mix(soundtest.Noise(t, 5, 300), slices.Concat(soundtest.Silence(2), speech))
	f := startFilter(t, DefaultFilter...)
	clean, err := f.Pass(noisy)
	rest, closeErr := f.Close()
	if clean = append(clean, rest...); err != nil || closeErr != nil || len(clean) != len(noisy) {
		t.Fatalf("got %d bytes of %d: %v, %v", len(clean), len(noisy), err, closeErr)
	}
	if noise, kept := soundtest.RMS(clean[16000:60000]), soundtest.RMS(clean[64000:64000+len(speech)])/soundtest.RMS(speech); noise > 75 || kept < 0.7 {
		t.Errorf("noise of 300 became %.0f, and %.2f of the speech was kept", noise, kept)
	}
}

func TestTheDefaultFilterHoldsLittleBack(t *testing.T) {
	f := startFilter(t, DefaultFilter...)
	defer f.Close()
	out, err := f.Pass(soundtest.Noise(t, 0.3, 300))
	for deadline := time.Now().Add(10 * time.Second); soundtest.Seconds(out) < 0.2 && err == nil && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		var more []byte
		more, err = f.Pass(nil)
		out = append(out, more...)
	}
	if soundtest.Seconds(out) < 0.2 {
		t.Errorf("%.2f s of 0.3 s came out: %v", soundtest.Seconds(out), err)
	}
}

func TestAFilterThatFailsSaysWhy(t *testing.T) {
	for script, want := range map[string]string{"echo no such model >&2; exit 1": "no such model", "exit 0": "stopped reading", "exec yes": "more sound"} {
		if _, err := startFilter(t, "sh", "-c", script).Pass(soundtest.Silence(10)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", script, err)
		}
	}
}
