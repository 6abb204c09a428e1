package audio

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// DefaultFilter reduces steady noise. Without the options on probing and flushing, ffmpeg would hold back seconds of sound.
var DefaultFilter = strings.Fields("ffmpeg -nostdin -loglevel error -probesize 32 -analyzeduration 0 -f s16le -ar 16000 -ac 1 -i pipe:0 " +
	"-af highpass=f=100,afftdn=nr=24:nf=-35 -f s16le -flush_packets 1 pipe:1")

// filterPatience is how long a filter may refuse input, or take to finish.
const filterPatience = 5 * time.Second

// Filter is another program through which sound passes, raw and at the rate In.
type Filter struct {
	command  *exec.Cmd
	input    io.WriteCloser
	output   collector
	messages collector
}

// StartFilter runs a command with no shell, in the given environment.
func StartFilter(command, environment []string) (_ *Filter, err error) {
	f := &Filter{command: exec.Command(command[0], command[1:]...)}
	f.output.room, f.messages.room, f.messages.lossy = In.bytes(time.Second), 300, true
	f.command.Env, f.command.Stdout, f.command.Stderr, f.command.WaitDelay = environment, &f.output, &f.messages, time.Second
	if f.input, err = f.command.StdinPipe(); err != nil {
		return nil, err
	}
	return f, f.command.Start()
}

// Pass writes sound, and returns what has come out so far. After an error the Filter is closed.
func (f *Filter) Pass(pcm []byte) ([]byte, error) {
	f.output.allow(len(pcm))
	watchdog := time.AfterFunc(filterPatience, f.kill)
	_, err := f.input.Write(pcm)
	watchdog.Stop()
	if err == nil {
		return f.output.take(), nil
	}
	_, cause := f.Close()
	return nil, cmp.Or(cause, fmt.Errorf("%s stopped reading", f.command.Args[0]))
}

// Close ends the program, and returns the rest of its output.
func (f *Filter) Close() ([]byte, error) {
	defer time.AfterFunc(filterPatience, f.kill).Stop()
	_ = f.input.Close()
	if err := f.command.Wait(); err != nil {
		return nil, fmt.Errorf("%s: %w", strings.TrimSpace(f.command.Args[0]+" "+string(f.messages.data)), cmp.Or(f.output.err, err))
	}
	return f.output.take(), nil
}

func (f *Filter) kill() {
	_ = f.command.Process.Kill()
	_ = f.input.Close()
}

// collector gathers a program's output, up to the room that it has been allowed.
type collector struct {
	mu    sync.Mutex
	data  []byte
	room  int
	lossy bool
	err   error
}

func (c *collector) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(p) > c.room && !c.lossy {
		c.err = errors.New("it gives more sound than it is given, so its output is not mono 16-bit PCM at 16000 Hz")
		return 0, c.err
	}
	kept := min(len(p), c.room)
	c.data, c.room = append(c.data, p[:kept]...), c.room-kept
	return len(p), nil
}

func (c *collector) allow(bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.room += bytes
}

// take returns whole samples.
func (c *collector) take() (pcm []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	n := len(c.data) &^ 1
	pcm, c.data = c.data[:n:n], c.data[n:]
	return pcm
}
