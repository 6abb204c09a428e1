package audio

import (
	"errors"
	"io"
	"sync"
	"time"
)

const (
	// lead is how far writing runs ahead of the ear: enough to keep a device fed, and all that a barge-in cannot take back.
	lead      = 100 * time.Millisecond
	sliceTime = 20 * time.Millisecond
	maxQueue  = 10 * time.Minute
)

var errBehind = errors.New("more than 10 minutes of speech are waiting to be played")

// Player writes speech at the pace at which it is heard. A model speaks much faster than that,
// and what had gone into a pipe could not be dropped when the caller interrupts.
type Player struct {
	out  io.Writer
	wake chan struct{}
	done chan struct{}

	mu      sync.Mutex
	queue   []byte
	closing bool
	err     error
}

// NewPlayer returns a Player of sound at the rate Out. It must be closed.
func NewPlayer(out io.Writer) *Player {
	p := &Player{out: out, wake: make(chan struct{}, 1), done: make(chan struct{})}
	go p.run()
	return p
}

// Play queues sound, and never waits. It returns the error, if any, that has stopped the Player.
func (p *Player) Play(pcm []byte) error {
	return p.change(func() {
		if p.err == nil && len(p.queue) > Out.bytes(maxQueue) {
			p.err = errBehind
		}
		if p.err == nil {
			p.queue = append(p.queue, pcm...)
		}
	})
}

// Drop discards what has not been written.
func (p *Player) Drop() { _ = p.change(func() { p.queue = nil }) }

// Close writes the rest at once, since nothing can interrupt it any more.
func (p *Player) Close() error {
	_ = p.change(func() { p.closing = true })
	<-p.done
	return p.change(func() {})
}

func (p *Player) change(edit func()) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	edit()
	select {
	case p.wake <- struct{}{}:
	default:
	}
	return p.err
}

// next takes a slice of whole samples, so that a drop never leaves half of one behind.
func (p *Player) next() (pcm []byte, closing bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	n := min(len(p.queue)&^1, Out.bytes(sliceTime))
	pcm, p.queue = p.queue[:n], p.queue[n:]
	return pcm, p.closing
}

func (p *Player) run() {
	defer close(p.done)
	var heardBy time.Time // when all that was written will have been played
	for {
		pcm, closing := p.next()
		if len(pcm) == 0 {
			if closing {
				return
			}
			<-p.wake
			continue
		}
		if _, err := p.out.Write(pcm); err != nil {
			_ = p.change(func() { p.err, p.queue = err, nil })
			return
		}
		if now := time.Now(); heardBy.Before(now) {
			heardBy = now
		}
		if heardBy = heardBy.Add(Out.Duration(len(pcm))); !closing {
			time.Sleep(time.Until(heardBy) - lead)
		}
	}
}
