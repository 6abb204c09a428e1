package filter

import (
	"context"
	"fmt"
	"iter"
	"runtime"
	"runtime/debug"

	"golang.org/x/sync/semaphore"
)

// Each calls handle, on every core, for each JSON value in the files, or in stdin
// if there are none. Output comes in input order. A value that cannot be read or
// passes a limit is reported without a call. One that is not JSON has Syntax set.
// An error from handle is reported and stops nothing; Each returns only bad usage.
func (r *Run) Each(operands []string, handle func(*Input, *Out) error) error {
	operands, err := r.claim(operands)
	if err != nil {
		return err
	}
	inputs := func(yield func(*Input) bool) {
		for _, operand := range operands {
			values(operand, false)(yield)
		}
	}
	inOrder(r, inputs, func(in *Input) int { return len(in.text) }, func(in *Input, out *Out) error {
		out.input = in
		if in.parse(); in.err != nil {
			return in.err
		}
		return handle(in, out)
	})
	return nil
}

// EachSpec is Each, with specs taken out of their envelopes.
func (r *Run) EachSpec(operands []string, handle func(*Input, *Out) error) error {
	return r.Each(operands, func(in *Input, out *Out) error {
		in.unwrap()
		return handle(in, out)
	})
}

// Map is Each for any other sequence of work.
func Map[T any](r *Run, items iter.Seq[T], handle func(T, *Out) error) {
	inOrder(r, items, func(T) int { return 0 }, handle)
}

// Bounds on the work between reading and writing, which keep memory flat.
const (
	jobsPerCore   = 32
	bytesInFlight = 4 << 20
)

// longStream is the number of values from which throughput matters more than start-up.
const longStream = 16

type job[T any] struct {
	item   T
	weight int64
	out    Out
	done   chan struct{}
}

func (j *job[T]) do(handle func(T, *Out) error) {
	defer close(j.done)
	defer func() {
		var none T
		j.item, j.out.input = none, nil // only the output has to wait for its turn
	}()
	defer func() {
		// Left to the runtime, a bug would lose the other inputs' results and exit 2.
		if cause := recover(); cause != nil {
			j.out.Report(fmt.Errorf("internal error: %v", cause))
			j.out.stderr = append(j.out.stderr, debug.Stack()...)
		}
	}()
	if err := handle(j.item, &j.out); err != nil {
		j.out.Report(err)
	}
}

func inOrder[T any](r *Run, items iter.Seq[T], size func(T) int, handle func(T, *Out) error) {
	var ballast []byte
	defer func() { runtime.KeepAlive(ballast) }()

	cores := runtime.GOMAXPROCS(0)
	work, ordered := make(chan *job[T], cores*jobsPerCore), make(chan *job[T], cores*jobsPerCore)
	room := semaphore.NewWeighted(bytesInFlight)
	go func() {
		defer close(ordered)
		defer close(work)
		for item := range items {
			j := &job[T]{item: item, weight: int64(min(size(item), bytesInFlight)), out: Out{run: r}, done: make(chan struct{})}
			_ = room.Acquire(context.Background(), j.weight) // fails only when its context ends
			ordered <- j
			work <- j
		}
	}()
	for range cores {
		go func() {
			for j := range work {
				j.do(handle)
			}
		}()
	}
	for count := 1; ; count++ {
		j, more := receive(r, ordered)
		if !more {
			r.flush()
			return
		}
		receive(r, j.done)
		r.commit(&j.out)
		room.Release(j.weight)
		if count == longStream {
			// A stream's live heap is tiny, so the collector would run all the time.
			// Untouched, this costs no memory and only spaces the collections out.
			ballast = make([]byte, 24<<20)
		}
		if count > 1 {
			r.Progressf("%d done", count)
		}
	}
}

// receive flushes the output before it waits, so that no result waits with it.
func receive[T any](r *Run, channel <-chan T) (value T, ok bool) {
	select {
	case value, ok = <-channel:
	default:
		r.flush()
		value, ok = <-channel
	}
	return value, ok
}
