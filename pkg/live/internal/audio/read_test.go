package audio

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/adk/adk/internal/soundtest"
)

const ffmpeg = "ffmpeg -f s16le -ar 16000 -ac 1 -i - "

func decodeAll(stream []byte) ([]byte, error) {
	samples, err := Decode(iotest.OneByteReader(bytes.NewReader(stream)))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(samples)
}

func TestDecodesWhatProgramsPipe(t *testing.T) {
	speech := soundtest.Speech(t, "hello")
	for _, command := range []string{"cat", "sox " + soundtest.Raw + " - -t wav -", ffmpeg + "-f wav -", ffmpeg + "-af channelmap=0:FL -f wav -"} {
		t.Run(command, func(t *testing.T) {
			if got, err := decodeAll(soundtest.Run(t, speech, command)); err != nil || !bytes.Equal(got, speech) {
				t.Errorf("got %d bytes of %d, %v", len(got), len(speech), err)
			}
		})
	}
}

func TestDecodeLengths(t *testing.T) {
	for size, want := range map[uint32]string{4: "abcd", 100: "abcdLIST", 0: "abcdLIST", 0x80000000: "abcdLIST"} {
		header := wavHeader(In, size)
		stream := slices.Concat(header[:12], []byte("JUNK\x03\x00\x00\x00odd\x00"), header[12:], []byte("abcdLIST"))
		if got, err := decodeAll(stream); err != nil || string(got) != want {
			t.Errorf("length %#x: got %q, %v", size, got, err)
		}
	}
}

func TestOtherFormatsAreNamed(t *testing.T) {
	for options, want := range map[string]string{
		"-ar 44100 -ac 2 -f wav": "2-channel 16-bit PCM at 44100 Hz", "-ar 24000 -f wav": "mono 16-bit PCM at 24000 Hz",
		"-c:a pcm_s24le -f wav": "24-bit PCM", "-c:a pcm_f32le -f wav": "floating point", "-c:a pcm_mulaw -f wav": "µ-law",
		"-f mp3": "MP3", "-f flac": "FLAC", "-f ogg": "Ogg", "-f aiff": "AIFF", "-f webm": "WebM", "-f ismv": "M4A",
	} {
		_, err := decodeAll(soundtest.Run(t, soundtest.Silence(0.1), ffmpeg+options+" -"))
		if !errors.Is(err, ErrFormat) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", options, err, want)
		}
	}
}

func TestACutHeaderIsRefused(t *testing.T) {
	for size := 4; size < 44; size++ {
		if _, err := decodeAll(wavHeader(In, 0)[:size]); !errors.Is(err, ErrFormat) {
			t.Errorf("%d bytes: %v", size, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(append(wavHeader(In, 2), 1, 2))
	f.Add(wavHeader(Out, 0))
	f.Add([]byte("RIFF\x00\x00\x00\x00WAVEfmt \xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		if got, err := decodeAll(stream); err != nil && !errors.Is(err, ErrFormat) || !bytes.Contains(stream, got) {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestSoxReadsWhatIsWritten(t *testing.T) {
	speech, path := soundtest.Speech(t, "hello"), filepath.Join(t.TempDir(), "out.wav")
	file, _ := os.Create(path)
	defer file.Close()
	w, _ := NewWAVWriter(file, In)
	_, _ = w.Write(speech)
	unfinished, _ := os.ReadFile(path)
	if err := w.Finish(file); err != nil {
		t.Fatal(err)
	}
	finished, _ := os.ReadFile(path)
	for _, stream := range [][]byte{unfinished, finished} {
		if !bytes.Equal(soundtest.Run(t, stream, "sox -t wav - "+soundtest.Raw+" -"), speech) {
			t.Error("sox heard something else")
		}
	}
	if size := binary.LittleEndian.Uint32(finished[40:]); int(size) != len(speech) {
		t.Errorf("the header says %d bytes, not %d", size, len(speech))
	}
}

func TestFeedKeepsToRealTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, sent := time.Now(), 0
		err := Feed(t.Context(), bytes.NewReader(make([]byte, 10*32000+1)), start, func(pcm []byte) { sent += len(pcm) })
		if took := time.Since(start); err != nil || sent != 10*32000 || took < 9900*time.Millisecond || took > 10*time.Second {
			t.Errorf("sent %d bytes in %v: %v", sent, took, err)
		}
	})
}
