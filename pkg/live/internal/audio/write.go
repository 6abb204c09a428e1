package audio

import (
	"encoding/binary"
	"io"
	"math"
)

// WAVWriter writes a WAV stream, which can be played while it grows or if it is never finished.
type WAVWriter struct {
	out  io.Writer
	rate Rate
	size int64
}

// NewWAVWriter writes the header, with a length that means "to the end".
func NewWAVWriter(out io.Writer, rate Rate) (*WAVWriter, error) {
	_, err := out.Write(wavHeader(rate, math.MaxInt32&^0xfff))
	return &WAVWriter{out: out, rate: rate}, err
}

func (w *WAVWriter) Write(pcm []byte) (int, error) {
	n, err := w.out.Write(pcm)
	w.size += int64(n)
	return n, err
}

// Finish puts the true length in the header. Only a regular file can take that.
func (w *WAVWriter) Finish(file io.WriterAt) error {
	if w.size >= unknownLength {
		return nil
	}
	_, err := file.WriteAt(wavHeader(w.rate, uint32(w.size)), 0)
	return err
}

func wavHeader(rate Rate, size uint32) []byte {
	header, _ := binary.Append(nil, binary.LittleEndian, struct {
		Riff       chunkHeader
		Wave       [4]byte
		FormatHead chunkHeader
		Format     waveFormat
		Data       chunkHeader
	}{
		chunkHeader{[4]byte([]byte("RIFF")), 36 + size}, [4]byte([]byte("WAVE")),
		chunkHeader{[4]byte([]byte("fmt ")), 16}, waveFormat{integerPCM, 1, uint32(rate), 2 * uint32(rate), 2, 16},
		chunkHeader{[4]byte([]byte("data")), size},
	})
	return header
}
