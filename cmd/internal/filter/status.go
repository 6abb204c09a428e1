package filter

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/adk/adk/pkg/jsondoc"
)

// A status is the set of things that went wrong in a run.
type status uint8

const (
	problem status = 1 << iota
	badUsage
	unfinished
)

// code gives the exit status. Under --exit-zero a problem does not count, so
// that it cannot hide an input that was never read.
func (s status) code(exitZero bool) int {
	switch {
	case s&badUsage != 0:
		return 2
	case s&problem != 0 && !exitZero:
		return 1
	case s&unfinished != 0:
		return 3
	}
	return 0
}

type statusError struct {
	error
	status status
}

func (e *statusError) Unwrap() error { return e.error }

// Problemf is fmt.Errorf for a fault in the input: exit status 1.
func Problemf(format string, args ...any) error {
	return &statusError{fmt.Errorf(format, args...), problem}
}

// Usagef is fmt.Errorf for a fault in the command line: exit status 2.
func Usagef(format string, args ...any) error {
	return &statusError{fmt.Errorf(format, args...), badUsage}
}

func statusOf(err error) status {
	if known, ok := errors.AsType[*statusError](err); ok {
		return known.status
	}
	if syntax, ok := errors.AsType[*jsondoc.SyntaxError](err); ok && !syntax.Limit {
		return problem
	}
	return unfinished
}

// withoutPath drops the system call and path from an error that is printed after its input's name.
func withoutPath(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return cause.Err
	}
	return err
}

func pathError(path string, err error) error { return fmt.Errorf("%s: %w", path, withoutPath(err)) }
