package filter

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printer writes a result for people.
type Printer struct{ out *Out }

// Input returns the input that the result came from, or nil.
func (p *Printer) Input() *Input { return p.out.input }

// Printf trusts its format, and makes its arguments Harmless unless they are Painted.
func (p *Printer) Printf(format string, args ...any) {
	fmt.Fprintf(&p.out.stdout, format, harmlessArguments(args)...)
}

// Block prints text of many lines, such as a diagram, and ends its last line.
func (p *Printer) Block(text string) {
	p.out.stdout.WriteString(harmlessExcept(strings.TrimSuffix(text, "\n"), "\n\t") + "\n")
}

// Style is a colour or a weight.
type Style string

// The styles.
const (
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "1;31"
	Green  Style = "32"
	Yellow Style = "1;33"
	Cyan   Style = "36"
)

// Painted is text that is ready for a terminal.
type Painted string

// Paint makes text harmless and, where colour is wanted, styles it.
func (p *Printer) Paint(style Style, text string) Painted {
	if !p.out.run.colour {
		return Painted(Harmless(text))
	}
	return Painted("\x1b[" + string(style) + "m" + Harmless(text) + "\x1b[0m")
}

// Harmless spells out, as Go escapes, the characters that could move a
// terminal's cursor, start a line of their own or reorder the text.
func Harmless(text string) string { return harmlessExcept(text, "") }

func harmlessExcept(text, allowed string) string {
	harmful := func(r rune) bool {
		return (unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)) &&
			!strings.ContainsRune(allowed, r)
	}
	if utf8.ValidString(text) && !strings.ContainsFunc(text, harmful) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if harmful(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

type harmlessArgument struct{ value any }

func (a harmlessArgument) Format(state fmt.State, verb rune) {
	_, _ = io.WriteString(state, Harmless(fmt.Sprintf(fmt.FormatString(state, verb), a.value)))
}

func harmlessArguments(args []any) []any {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case Painted, int: // an int may be a width
			safe[i] = arg
		default:
			safe[i] = harmlessArgument{arg}
		}
	}
	return safe
}
