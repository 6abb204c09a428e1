package filter

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// Format is one value of --format.
type Format struct {
	name  string
	lines func(*Printer, any) bool
	whole func(io.Writer, []any, []error) error
}

// Lines returns a format that prints each result of type T as it comes, in the
// workers. Give a name twice for two types; any other type prints as JSON.
func Lines[T any](name string, render func(*Printer, T)) Format {
	return Format{name: name, lines: func(p *Printer, result any) bool {
		typed, ok := result.(T)
		if ok {
			render(p, typed)
		}
		return ok
	}}
}

// Whole returns a format that is one document per run, such as junit. It is
// written even on failure: errs are the errors that were printed to stderr.
func Whole[T any](name string, write func(w io.Writer, results []T, errs []error) error) Format {
	return Format{name: name, whole: func(w io.Writer, results []any, errs []error) error {
		typed := make([]T, len(results))
		for i, result := range results {
			var ok bool
			if typed[i], ok = result.(T); !ok {
				return fmt.Errorf("--format %s cannot show this command's results", name)
			}
		}
		return write(w, typed, errs)
	}}
}

func (c *Command) formatNames() []string {
	names := []string{"json", "text"}
	for _, format := range c.Formats {
		if !slices.Contains(names, format.name) {
			names = append(names, format.name)
		}
	}
	return names
}

func (c *Command) format(name string) (chosen Format, known bool) {
	named := slices.DeleteFunc(slices.Clone(c.Formats), func(f Format) bool { return f.name != name })
	if len(named) > 0 && named[0].whole != nil {
		return named[0], true
	}
	chosen.lines = func(p *Printer, result any) bool {
		return slices.ContainsFunc(named, func(f Format) bool { return f.lines(p, result) })
	}
	return chosen, slices.Contains(c.formatNames(), name)
}

// Annotation is a message that GitHub Actions shows beside a line of a file.
type Annotation struct {
	// Level is error, warning or notice.
	Level string
	// File is an Input's Path. It, Title, Line and Column may be zero.
	File, Title  string
	Line, Column int
	Message      string
}

var (
	messageEscaper  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscaper = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotate prints a GitHub Actions workflow command.
func (p *Printer) Annotate(a Annotation) {
	var properties []string
	if a.File != "" && a.File != Stdin {
		properties = append(properties, "file="+propertyEscaper.Replace(a.File))
	}
	if a.Line > 0 {
		properties = append(properties, fmt.Sprint("line=", a.Line))
	}
	if a.Column > 0 {
		properties = append(properties, fmt.Sprint("col=", a.Column))
	}
	if a.Title != "" {
		properties = append(properties, "title="+propertyEscaper.Replace(a.Title))
	}
	p.Printf("::%s::%s\n", strings.TrimSpace(a.Level+" "+strings.Join(properties, ",")), messageEscaper.Replace(a.Message))
}
