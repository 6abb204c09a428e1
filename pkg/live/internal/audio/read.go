package audio

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
)

// ErrFormat is wrapped by the error for sound that is not as the provider needs it.
var ErrFormat = errors.New("mono 16-bit little-endian PCM at 16000 Hz is needed, raw or as WAV")

// unknownLength is below each length that a program writes when it cannot know it:
// sox has 0x7ffff000, arecord 0x80000000 and ffmpeg 0xffffffff.
const unknownLength = 0x7fff0000

func wrongFormat(found string) error {
	return fmt.Errorf("the audio is %s, and %w; convert it with: ffmpeg -i FILE -ac 1 -ar %d -c:a pcm_s16le -f wav -", found, ErrFormat, In)
}

// signatures begin the formats that would otherwise pass for raw PCM, and be heard as a roar.
var signatures = []struct {
	offset      int
	magic, name string
}{
	{0, "ID3", "MP3"}, {0, "OggS", "Ogg"}, {0, "fLaC", "FLAC"}, {0, "FORM", "AIFF"}, {0, ".snd", "Sun audio"},
	{0, "caff", "CAF"}, {0, "#!AMR", "AMR"}, {0, "\x1a\x45\xdf\xa3", "WebM or Matroska"}, {4, "ftyp", "MP4 or M4A"},
	{0, "RIFX", "big-endian WAV"}, {0, "RF64", "RF64"}, {0, "riff", "Wave64"}, {0, `{"`, "JSON"},
}

// Decode returns the samples of a WAV stream, or all of one that is raw. It waits for the first bytes.
func Decode(stream io.Reader) (io.Reader, error) {
	r := bufio.NewReader(stream)
	head, err := r.Peek(12)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if bytes.HasPrefix(head, []byte("RIFF")) {
		if !bytes.HasSuffix(head, []byte("WAVE")) {
			return nil, wrongFormat("a RIFF file that is not WAV")
		}
		_, _ = r.Discard(len(head))
		return decodeWAV(r)
	}
	for _, s := range signatures {
		if len(head) > s.offset && strings.HasPrefix(string(head[s.offset:]), s.magic) {
			return nil, wrongFormat(s.name)
		}
	}
	return r, nil
}

type chunkHeader struct {
	ID   [4]byte
	Size uint32
}

type waveFormat struct {
	Encoding, Channels uint16
	Rate, ByteRate     uint32
	BlockSize, Bits    uint16
}

const (
	integerPCM = 1
	extensible = 0xfffe // the real encoding follows, at subformatAt
	// subformatAt is an offset in the fmt chunk.
	subformatAt = 24
)

func decodeWAV(r *bufio.Reader) (io.Reader, error) {
	for formatted := false; ; {
		var chunk chunkHeader
		if err := binary.Read(r, binary.LittleEndian, &chunk); err != nil {
			return nil, wrongFormat("a WAV that ends before its sound begins")
		}
		switch id := string(chunk.ID[:]); {
		case id == "data" && !formatted:
			return nil, wrongFormat("a WAV that does not state its format")
		case id == "data" && (chunk.Size == 0 || chunk.Size >= unknownLength):
			return r, nil
		case id == "data":
			return io.LimitReader(r, int64(chunk.Size)), nil
		case id == "fmt ":
			body, _ := r.Peek(int(min(chunk.Size, subformatAt+2)))
			if err := checkFormat(body); err != nil {
				return nil, err
			}
			formatted = true
		}
		// If this falls short, so does the next header.
		_, _ = io.CopyN(io.Discard, r, int64(chunk.Size)+int64(chunk.Size%2))
	}
}

func checkFormat(body []byte) error {
	var f waveFormat
	if _, err := binary.Decode(body, binary.LittleEndian, &f); err != nil {
		return wrongFormat("a WAV that does not state its format")
	}
	if f.Encoding == extensible && len(body) > subformatAt+1 {
		f.Encoding = binary.LittleEndian.Uint16(body[subformatAt:])
	}
	if f.Encoding == integerPCM && f.Channels == 1 && f.Bits == 16 && f.Rate == uint32(In) {
		return nil
	}
	encoding, known := map[uint16]string{integerPCM: "PCM", 3: "floating point", 6: "A-law", 7: "µ-law"}[f.Encoding]
	if !known {
		encoding = "compressed sound"
	}
	channels := fmt.Sprintf("%d-channel", f.Channels)
	if f.Channels == 1 {
		channels = "mono"
	}
	return wrongFormat(fmt.Sprintf("%s %d-bit %s at %d Hz", channels, f.Bits, encoding, f.Rate))
}

// Feed hands over samples in frames, no sooner than they would be spoken had they begun at start.
// A recording thus reaches the provider as a microphone's sound does.
func Feed(ctx context.Context, samples io.Reader, start time.Time, send func(pcm []byte)) error {
	// A little faster than real time, so that a device whose clock is fast builds up no delay.
	const step = frameTime * 995 / 1000
	for due := start; ; due = due.Add(step) {
		frame := make([]byte, frameBytes)
		n, err := io.ReadFull(samples, frame)
		select {
		case <-time.After(time.Until(due)):
		case <-ctx.Done():
			return ctx.Err()
		}
		if n > 1 {
			send(frame[:n&^1])
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
