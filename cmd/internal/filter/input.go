package filter

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"github.com/adk/adk/internal/envelope"
	"github.com/adk/adk/pkg/jsondoc"
)

// Stdin is the operand that names standard input.
const Stdin = "-"

// Input is one JSON value of an input. Exactly one of Doc and Syntax is set.
type Input struct {
	// Source names the value in results: agent.json, - or specs.ndjson:17.
	Source string
	// Path is the operand that it came from: a file, or Stdin.
	Path string
	// Doc is the value. Its positions are those in the file. The only value of
	// an input keeps the white space around it.
	Doc *jsondoc.Document
	// Syntax says why the text is not JSON.
	Syntax *jsondoc.SyntaxError
	// Envelope is the whole value when Doc is its member "spec", and nil otherwise.
	Envelope *jsondoc.Document

	text  []byte
	start jsondoc.Position
	err   error // it could not be read, or passes a limit
}

// Decisions returns an envelope's member "decisions", or nil.
func (in *Input) Decisions() *jsondoc.Document { return envelope.Decisions(in.Envelope) }

func (in *Input) parse() {
	if in.err != nil {
		return
	}
	var err error
	in.Doc, err = jsondoc.ParseAt(in.text, in.start)
	if syntax, ok := errors.AsType[*jsondoc.SyntaxError](err); ok && !syntax.Limit {
		in.Syntax = syntax
	} else {
		in.text, in.err = nil, err
	}
}

func (in *Input) unwrap() {
	if inner := envelope.Spec(in.Doc); inner != nil {
		in.Envelope, in.Doc = in.Doc, inner
	}
}

// fault returns why the input has no Doc, after its name, or nil.
func (in *Input) fault() error {
	switch {
	case in.err != nil:
		return pathError(in.Source, in.err)
	case in.Syntax != nil:
		return pathError(in.Source, in.Syntax)
	}
	return nil
}

// claim checks the operands' use of stdin, which is what no operands mean.
func (r *Run) claim(operands []string) ([]string, error) {
	if len(operands) == 0 {
		if isTerminal(os.Stdin) {
			return nil, r.usage("name a file, or pipe JSON in")
		}
		operands = []string{Stdin}
	}
	for _, operand := range operands {
		if operand != Stdin {
			continue
		}
		if r.stdinClaimed {
			return nil, errStdinTwice
		}
		r.stdinClaimed = true
	}
	return operands, nil
}

var errStdinTwice = Usagef("stdin can be read only once; name a file for one of the inputs")

// values yields the unparsed values of a file or of stdin.
func values(path string, events bool) iter.Seq[*Input] {
	return func(yield func(*Input) bool) {
		file := os.Stdin
		if path != Stdin {
			var err error
			if file, err = os.Open(path); err != nil {
				yield(&Input{Source: path, Path: path, err: withoutPath(err)})
				return
			}
			defer func() { _ = file.Close() }()
		}
		info, err := file.Stat()
		mayStall := err != nil || !info.Mode().IsRegular()
		(&splitter{scanner: newScanner(file), path: path, yield: yield, events: events, mayStall: mayStall}).split()
	}
}

func valuesOf(name string, text io.Reader) iter.Seq[*Input] {
	return func(yield func(*Input) bool) {
		(&splitter{scanner: newScanner(text), path: name, yield: yield}).split()
	}
}

// Events yields each value of a file or of Stdin the moment that it is complete,
// for a command that answers one before it reads the next. An error, which names
// its place, stands for a bad line, and reading goes on. No input is no events.
func (r *Run) Events(operand string) iter.Seq2[*Input, error] {
	return func(yield func(*Input, error) bool) {
		if _, err := r.claim([]string{operand}); err != nil {
			yield(nil, err)
			return
		}
		for in := range values(operand, true) {
			if in.parse(); !yield(in, in.fault()) {
				return
			}
		}
	}
}

// One reads the only spec of a file or of Stdin, out of its envelope if it has one.
// Text that is not JSON is an error.
func (r *Run) One(operand string) (*Input, error) {
	if _, err := r.claim([]string{operand}); err != nil {
		return nil, err
	}
	in, err := single(values(operand, false))
	if err == nil {
		in.unwrap()
	}
	return in, err
}

// Read returns the only value of a file. The error for a missing one is fs.ErrNotExist.
func Read(path string) (*Input, error) { return single(values(path, false)) }

func single(inputs iter.Seq[*Input]) (*Input, error) {
	var only *Input
	for in := range inputs {
		if in.parse(); in.fault() != nil {
			return nil, in.fault()
		}
		if only != nil {
			return nil, Usagef("%s holds several JSON values, and one is needed here", in.Path)
		}
		only = in
	}
	only.Source = only.Path
	return only, nil
}

// Batch reads to its end an operand that is inline JSON, a file or Stdin. Inline
// JSON is called name, such as OPS. No values, or any bad one, is an error.
func (r *Run) Batch(name, operand string) ([]*Input, error) {
	inputs := valuesOf(name, strings.NewReader(operand))
	if !IsInline(operand) {
		if _, err := r.claim([]string{operand}); err != nil {
			return nil, err
		}
		inputs = values(operand, false)
	}
	var batch []*Input
	size, nodes := 0, 0
	for in := range inputs {
		if size += len(in.text); size > jsondoc.MaxBytes {
			return nil, pathError(in.Path, errTooLarge)
		}
		if in.parse(); in.fault() != nil {
			return nil, in.fault()
		}
		if nodes += countNodes(in.Doc.Root); nodes > jsondoc.MaxNodes || len(batch) == maxBatch {
			return nil, fmt.Errorf("%s: the batch passes the limit of %d values, or %d with those inside them", in.Path, maxBatch, jsondoc.MaxNodes)
		}
		batch = append(batch, in)
	}
	return batch, nil
}

// maxBatch bounds the memory of a batch of tiny values, each of which is a document.
const maxBatch = 100_000

func countNodes(n *jsondoc.Node) int {
	count := 1
	for _, child := range n.Children {
		count += countNodes(child)
	}
	return count
}

// IsInline reports whether an operand is JSON text rather than the name of a file.
// A blank one is too: it is what an empty shell variable gives.
func IsInline(operand string) bool {
	if text := strings.TrimSpace(operand); text != "" && text[0] != '{' && text[0] != '[' {
		return false
	}
	_, err := os.Stat(operand)
	return err != nil
}

// SpecAnd sorts out the operands "[SPEC] [NAME]", where the second is for Batch.
// Whichever is left out is Stdin, except that a second that is not needed is "".
func (r *Run) SpecAnd(name string, needed bool) (spec, second string, err error) {
	spec = Stdin
	if needed {
		second = Stdin
	}
	switch operands := r.Operands; {
	case len(operands) > 2:
		return "", "", Usagef("too many operands: give SPEC and %s", name)
	case len(operands) == 2:
		spec, second = operands[0], operands[1]
	case len(operands) == 1 && IsInline(operands[0]):
		second = operands[0]
	case len(operands) == 1:
		spec = operands[0]
	}
	switch {
	case len(r.Operands) < 2 && !r.namesStdin() && (spec == Stdin || second == Stdin) && isTerminal(os.Stdin):
		return "", "", r.usage("name the missing input, or pipe it in")
	case spec == Stdin && second == Stdin:
		return "", "", Usagef("SPEC and %s cannot both come from stdin", name)
	}
	return spec, second, nil
}

func (r *Run) namesStdin() bool { return len(r.Operands) > 0 && r.Operands[0] == Stdin }
