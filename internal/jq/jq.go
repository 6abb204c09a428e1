// Package jq runs users' jq programs within limits on time, memory and output.
// Values in and out have the types that jsondoc.Node.Value returns.
package jq

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime/metrics"
	"slices"
	"time"

	"github.com/itchyny/gojq"
)

// Limits on one run of a program. Its outputs together have the limits of one JSON value.
const (
	MaxTime   = 5 * time.Second
	MaxMemory = 1 << 30
)

// Program is a compiled jq program. It is safe for concurrent use.
type Program struct {
	code      *gojq.Code
	values    []any
	maxTime   time.Duration
	maxMemory uint64
}

// Compile prepares a program in which each variable is $name, and $ARGS.named.name.
func Compile(expression string, variables map[string]any) (*Program, error) {
	query, err := gojq.Parse(expression)
	if err != nil {
		return nil, err
	}
	named := map[string]any{}
	maps.Copy(named, variables)
	names := []string{"$ARGS"}
	values := []any{map[string]any{"named": named, "positional": []any{}}}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		names, values = append(names, "$"+name), append(values, variables[name])
	}
	code, err := gojq.Compile(query, gojq.WithVariables(names), gojq.WithEnvironLoader(os.Environ))
	if err != nil {
		return nil, err
	}
	return &Program{code: code, values: values, maxTime: MaxTime, maxMemory: MaxMemory}, nil
}

// Run returns the program's outputs. If the program fails, those that came first
// are returned with the error. Numbers that it does not touch keep their spelling.
func (p *Program) Run(input any) ([]any, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var (
		outputs []any
		err     error
	)
	// One built-in can run for long without looking at ctx, so the limits are watched from outside.
	done := make(chan struct{})
	go func() {
		defer close(done)
		outputs, err = collect(p.code.RunWithContext(ctx, input, p.values...))
	}()
	if err := p.watch(done); err != nil {
		return nil, err
	}
	return outputs, err
}

func collect(results gojq.Iter) ([]any, error) {
	var outputs []any
	var c converter
	for {
		result, ok := results.Next()
		if !ok {
			return outputs, nil
		}
		if err, failed := result.(error); failed {
			if halt, ok := errors.AsType[*gojq.HaltError](err); ok && halt.ExitCode() == 0 {
				return outputs, nil
			}
			return outputs, err
		}
		output, err := c.convert(result, 0)
		if err != nil {
			return nil, err
		}
		outputs = append(outputs, output)
	}
}

// watch returns when done is closed, or with an error when a limit is passed.
func (p *Program) watch(done <-chan struct{}) error {
	ticks := time.NewTicker(10 * time.Millisecond)
	defer ticks.Stop()
	var ceiling uint64
	for start := time.Now(); time.Since(start) < p.maxTime; {
		select {
		case <-done:
			return nil
		case <-ticks.C:
		}
		if heap := heapBytes(); ceiling == 0 {
			ceiling = heap + p.maxMemory
		} else if heap > ceiling {
			return fmt.Errorf("the jq program passed the memory limit of %d MiB", p.maxMemory>>20)
		}
	}
	return fmt.Errorf("the jq program passed the time limit of %v", p.maxTime)
}

func heapBytes() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
