package filter

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/adk/adk/internal/plainjson"
	"github.com/adk/adk/pkg/jsondoc"
)

// Out gathers what one input gives, until it is that input's turn to be written.
type Out struct {
	run     *Run
	input   *Input
	stdout  bytes.Buffer
	stderr  []byte
	status  status
	results []any
	errs    []error
}

// Raw is JSON text that is printed with its own layout, alone or in an Object.
type Raw string

// MarshalJSON serves where a Raw stands in any other value, and loses its layout.
func (r Raw) MarshalJSON() ([]byte, error) { return []byte(r), nil }

// Exact is Raw that gains no final newline, except on a terminal.
type Exact string

// Object is a JSON object whose members keep their order. Those with a nil Value are left out.
type Object []Member

// Member is one member of an Object.
type Member struct {
	Name  string
	Value any
}

// Print writes one result in the chosen format, or through --jq.
func (o *Out) Print(result any) {
	if text, ok := result.(Exact); ok {
		if o.run.program == nil && !o.run.terminal {
			o.stdout.WriteString(string(text))
			return
		}
		result = Raw(text)
	}
	format := o.run.format
	var err error
	switch {
	case format.whole != nil:
		o.results = append(o.results, result)
	case format.lines != nil && format.lines(&Printer{o}, result):
	case o.run.program != nil:
		err = o.printThroughJQ(result)
	default:
		err = o.printJSON(result)
	}
	if err != nil {
		o.Report(err)
	}
}

// Fail makes the exit status 1, for a problem that a result already describes.
func (o *Out) Fail() { o.status |= problem }

// Notef writes a line to stderr, with its arguments made harmless.
func (o *Out) Notef(format string, args ...any) {
	o.stderr = append(fmt.Appendf(o.stderr, format, harmlessArguments(args)...), '\n')
}

// Report prints an error and sets the exit status, as returning it would.
func (o *Out) Report(err error) {
	if o.input != nil {
		err = fmt.Errorf("%s: %w", o.input.Source, err)
	}
	o.status |= statusOf(err)
	o.errs = append(o.errs, err)
	o.Notef("%s: %v", o.run.name, err)
}

func (o *Out) printJSON(value any) error {
	start := o.stdout.Len()
	if raw, ok := value.(Raw); ok {
		o.stdout.WriteString(string(raw))
	} else if err := encode(&o.stdout, value, o.run.indent, ""); err != nil {
		o.stdout.Truncate(start)
		return err
	}
	if !bytes.HasSuffix(o.stdout.Bytes()[start:], []byte("\n")) {
		o.stdout.WriteByte('\n')
	}
	return nil
}

func (o *Out) printThroughJQ(result any) error {
	var text bytes.Buffer
	if err := encode(&text, result, false, ""); err != nil {
		return err
	}
	doc, err := jsondoc.Parse(text.Bytes())
	if err != nil {
		return fmt.Errorf("--jq: %w", err)
	}
	outputs, runErr := o.run.program.Run(doc.Root.Value())
	for _, output := range outputs {
		if text, ok := output.(string); ok {
			if o.run.terminal {
				text = harmlessExcept(text, "\n\t")
			}
			o.stdout.WriteString(text + "\n")
		} else if err := o.printJSON(output); err != nil {
			return err
		}
	}
	if runErr != nil {
		return fmt.Errorf("--jq: %w", runErr)
	}
	return nil
}

const indentUnit = "  "

func encode(to *bytes.Buffer, value any, indent bool, margin string) error {
	switch value := value.(type) {
	case Raw:
		to.WriteString(strings.TrimSpace(string(value)))
		return nil
	case Object:
		return value.encode(to, indent, margin)
	}
	encoder := plainjson.NewEncoder(to)
	if indent {
		encoder.SetIndent(margin, indentUnit)
	}
	if err := encoder.Encode(value); err != nil {
		return err
	}
	to.Truncate(to.Len() - len("\n"))
	return nil
}

func (o Object) encode(to *bytes.Buffer, indent bool, margin string) error {
	lead, colon, last := "", ":", ""
	if indent {
		lead, colon, last = "\n"+margin+indentUnit, ": ", "\n"+margin
	}
	to.WriteByte('{')
	comma := ""
	for _, member := range o {
		if member.Value == nil {
			continue
		}
		to.WriteString(comma + lead + jsondoc.Compact(member.Name) + colon)
		if err := encode(to, member.Value, indent, margin+indentUnit); err != nil {
			return err
		}
		comma = ","
	}
	to.WriteString(last + "}")
	return nil
}

// MarshalJSON serves where an Object stands in any other value.
func (o Object) MarshalJSON() ([]byte, error) {
	var text bytes.Buffer
	err := o.encode(&text, false, "")
	return text.Bytes(), err
}
