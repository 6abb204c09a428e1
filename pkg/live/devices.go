package live

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/adk/adk/pkg/live/internal/audio"
)

// ErrAudioFormat is wrapped by NewMicrophone when it is given sound in another format.
var ErrAudioFormat = audio.ErrFormat

// Microphone is a stream of the caller's sound.
type Microphone struct{ samples io.Reader }

// NewMicrophone takes mono 16-bit little-endian PCM at 16 kHz, raw or WAV. It waits for the first bytes.
func NewMicrophone(stream io.Reader) (*Microphone, error) {
	samples, err := audio.Decode(stream)
	if err != nil {
		return nil, err
	}
	return &Microphone{samples}, nil
}

// Feed sends the sound to a call's inputs, no faster than it would be spoken. It returns at the
// end of the stream, and does not close inputs.
func (m *Microphone) Feed(ctx context.Context, inputs chan<- Input) error {
	return audio.Feed(ctx, m.samples, time.Now(), func(pcm []byte) {
		select {
		case inputs <- Input{Audio: pcm}:
		case <-ctx.Done():
		}
	})
}

// Speaker writes the agent's voice at the pace at which it is heard, and drops what is still
// queued when the caller interrupts. The pauses between replies are not written.
type Speaker struct {
	player *audio.Player
	finish func() error
}

// NewSpeaker writes raw mono 16-bit little-endian PCM at 24 kHz.
func NewSpeaker(out io.Writer) *Speaker {
	return &Speaker{audio.NewPlayer(out), func() error { return nil }}
}

// NewWAVSpeaker writes the same sound as WAV. If out is a regular file, it must be empty, and Close
// puts the length in its header.
func NewWAVSpeaker(out io.Writer) (*Speaker, error) {
	wav, err := audio.NewWAVWriter(out, audio.Out)
	if err != nil {
		return nil, err
	}
	s := NewSpeaker(wav)
	if file, isFile := out.(*os.File); isFile {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			s.finish = func() error { return wav.Finish(file) }
		}
	}
	return s, nil
}

// Play takes each event of a call, and never waits. An error means that the Speaker has stopped.
func (s *Speaker) Play(event Event) error {
	switch {
	case event.Type == EventAudio:
		return s.player.Play(event.Audio)
	case event.Type == EventInterrupted, event.Type == EventEnd && event.Reason == "cancelled":
		s.player.Drop()
	}
	return nil
}

// Close writes what is still queued. It does not close the writer.
func (s *Speaker) Close() error {
	if err := s.player.Close(); err != nil {
		return err
	}
	return s.finish()
}
