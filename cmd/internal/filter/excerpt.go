package filter

import (
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/adk/adk/pkg/jsondoc"
)

// Excerpt prints a line of the current input with a caret under the column.
// If the input is not JSON, it shows the place of the syntax error.
func (p *Printer) Excerpt(line, column int) {
	switch in := p.out.input; {
	case in == nil:
	case in.Syntax != nil:
		p.excerpt(string(in.text), min(in.Syntax.Offset, len(in.text)), in.Syntax.Line)
	case in.Envelope != nil:
		p.ExcerptOf(in.Envelope, line, column)
	default:
		p.ExcerptOf(in.Doc, line, column)
	}
}

// ExcerptOf is Excerpt for any document, such as a patched one.
func (p *Printer) ExcerptOf(doc *jsondoc.Document, line, column int) {
	offset := sort.Search(len(doc.Text), func(offset int) bool {
		at := doc.PositionAt(runeStart(doc.Text, offset))
		return at.Line > line || at.Line == line && at.Column >= column
	})
	if doc.PositionAt(offset).Line == line {
		p.excerpt(doc.Text, offset, line)
	}
}

func (p *Printer) excerpt(text string, offset, line int) {
	const reach = 72 // bytes shown on each side of the caret
	from, to := runeStart(text, max(offset-reach, 0)), runeStart(text, min(offset+reach, len(text)))
	before, after := text[from:offset], text[offset:to]
	if i := strings.LastIndexAny(before, "\r\n"); i >= 0 {
		before = before[i+1:]
	} else if from > 0 {
		before = "..." + before
	}
	if i := strings.IndexAny(after, "\r\n"); i >= 0 {
		after = after[:i]
	} else if to < len(text) {
		after += "..."
	}
	if before+after == "" {
		return
	}
	before, after = displayed(before), displayed(after)
	number := strconv.Itoa(line)
	p.Printf("%s %s%s\n", p.Paint(Dim, " "+number+" |"), before, after)
	p.Printf("%s %*s%s\n", p.Paint(Dim, strings.Repeat(" ", len(number))+"  |"), cells(before), "", p.Paint(Green, "^"))
}

func runeStart(text string, offset int) int {
	for back := 1; back < utf8.UTFMax && offset > 0 && offset < len(text) && !utf8.RuneStart(text[offset]); back++ {
		offset--
	}
	return offset
}

func displayed(text string) string { return Harmless(strings.ReplaceAll(text, "\t", "    ")) }

// cells gives the width of text on a terminal.
func cells(text string) (n int) {
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}
