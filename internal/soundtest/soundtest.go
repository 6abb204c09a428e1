// Package soundtest makes speech and noise for tests, as raw mono 16-bit PCM at 16 kHz.
package soundtest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os/exec"
	"strings"
	"testing"
)

// Raw is how sox is told of that format.
const Raw = "-t raw -r 16000 -c 1 -b 16 -e signed"

// Run returns what a program prints, and skips the test if it is not installed. The command is split at spaces.
func Run(t testing.TB, input []byte, command string) []byte {
	t.Helper()
	args := strings.Fields(command)
	if _, err := exec.LookPath(args[0]); err != nil {
		t.Skipf("needs %s", args[0])
	}
	program := exec.Command(args[0], args[1:]...)
	var messages bytes.Buffer
	program.Stdin, program.Stderr = bytes.NewReader(input), &messages
	output, err := program.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &messages)
	}
	return output
}

// Speech is text as espeak-ng says it, with no silence at the end.
func Speech(t testing.TB, text string) []byte {
	t.Helper()
	return Run(t, Run(t, []byte(text), "espeak-ng -z --stdout"), "sox -D -t wav - "+Raw+" - gain -3")
}

// Noise is pink noise, the same each time, with a root mean square of about rms.
func Noise(t testing.TB, seconds, rms float64) []byte {
	t.Helper()
	noise := Run(t, nil, fmt.Sprintf("sox -R -n %s - synth %g pinknoise", Raw, seconds))
	gain := rms / RMS(noise)
	return each(len(noise), func(i int) float64 { return sample(noise, i) * gain })
}

// Silence is all zeros.
func Silence(seconds float64) []byte { return make([]byte, 2*int(seconds*16000)) }

// Mix lays a sound over a background, and is as long as the background.
func Mix(background, sound []byte) []byte {
	return each(len(background), func(i int) float64 { return sample(background, i) + sample(sound, i) })
}

// RMS is the root mean square of the samples.
func RMS(pcm []byte) float64 {
	var energy float64
	for i := range len(pcm) / 2 {
		energy += sample(pcm, i) * sample(pcm, i)
	}
	return math.Sqrt(energy / float64(len(pcm)/2))
}

// Seconds is how long a sound lasts.
func Seconds(pcm []byte) float64 { return float64(len(pcm)) / 32000 }

func sample(pcm []byte, i int) float64 {
	if 2*i >= len(pcm) {
		return 0
	}
	return float64(int16(binary.LittleEndian.Uint16(pcm[2*i:])))
}

func each(size int, value func(i int) float64) (pcm []byte) {
	for i := range size / 2 {
		pcm = binary.LittleEndian.AppendUint16(pcm, uint16(int16(max(math.MinInt16, min(math.MaxInt16, value(i))))))
	}
	return pcm
}
