package audio

import (
	"bytes"
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"
)

func TestDropLosesOnlyWhatWasNotHeard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out bytes.Buffer
		p := NewPlayer(&out)
		_ = p.Play(bytes.Repeat([]byte{1}, Out.bytes(time.Minute)+1))
		time.Sleep(time.Second)
		p.Drop()
		_ = p.Play(bytes.Repeat([]byte{2}, Out.bytes(time.Minute)))
		if err := p.Close(); err != nil {
			t.Fatal(err)
		}
		first, second := bytes.Count(out.Bytes(), []byte{1}), bytes.Count(out.Bytes(), []byte{2})
		if heard := Out.Duration(first); heard < time.Second || heard > time.Second+lead+sliceTime || first%2 != 0 || Out.Duration(second) != time.Minute {
			t.Errorf("played %v of the first reply, and %v of the second", heard, Out.Duration(second))
		}
	})
}

func TestPlayerReportsAFailedWrite(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	p := NewPlayer(w)
	_ = p.Play(make([]byte, 100))
	if err := p.Close(); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
