package jsondoc

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// SyntaxError says why a text is not one JSON value, and where.
type SyntaxError struct {
	Position
	// Offset is the byte offset of Position in the text that was parsed.
	Offset int
	Reason string
	// Limit is set when the text may be JSON, but passes MaxBytes, MaxDepth or MaxNodes.
	Limit bool
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Reason)
}

// explain turns a tokenizer's error into one that names what the author did.
func (d *Document) explain(err error) *SyntaxError {
	if own, ok := errors.AsType[*SyntaxError](err); ok {
		return own
	}
	cause, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case skipSpace(d.Text, 0) == len(d.Text):
		return d.errorAt(0, "the input is empty")
	case !ok || errors.Is(err, io.ErrUnexpectedEOF):
		return d.errorAt(len(strings.TrimRight(d.Text, " \t\r\n")), "the text ends in the middle of a JSON value")
	case errors.Is(err, jsontext.ErrDuplicateName):
		return d.errorAt(int(cause.ByteOffset), fmt.Sprintf("repeated key %q", cause.JSONPointer.LastToken()))
	}
	return d.errorAt(int(cause.ByteOffset), cause.Err.Error())
}

// errorAt reports the habit of other formats that stands at offset, or else reason.
func (d *Document) errorAt(offset int, reason string) *SyntaxError {
	offset = min(offset, len(d.Text))
	rest := d.Text[offset:]
	first, size := utf8.DecodeRuneInString(rest)
	switch {
	case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "/*"), first == '#':
		reason = "a comment, which JSON does not allow"
	case strings.HasPrefix(rest, "```"):
		reason = "a Markdown code fence, which is not part of JSON"
	case first == ',' && startsWithCloser(d.Text[skipSpace(d.Text, offset+1):]):
		reason = "a trailing comma, which JSON does not allow"
	case first == utf8.RuneError && size == 1:
		reason = "the text is not UTF-8; save it as UTF-8"
	case strings.ContainsRune("'‘’“”", first) && !strings.Contains(reason, "escape"):
		reason = fmt.Sprintf("a %c quote; JSON strings need straight double quotes", first)
	}
	return &SyntaxError{Position: d.PositionAt(offset), Offset: offset, Reason: reason}
}

func startsWithCloser(text string) bool {
	return strings.HasPrefix(text, "}") || strings.HasPrefix(text, "]")
}
