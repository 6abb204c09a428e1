package gen

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/adk/adk/pkg/jsondoc"
)

// printableWords drops whatever could end a line or reorder it.
func printableWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !strconv.IsPrint(r) })
}

// commentLines wraps text for a line comment.
func commentLines(text string) []string {
	const width = 76
	var lines []string
	// Go's tools act on a comment that starts with "+build".
	for _, word := range printableWords(strings.ReplaceAll(text, "+build", "+ build")) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+1+len(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

var markdownPunctuation = regexp.MustCompile("[][\\\\`*_<>&|#!~$:@=+-]")

func markdown(text string) string {
	return markdownPunctuation.ReplaceAllString(strings.Join(printableWords(text), " "), `\$0`)
}

// rawJSON prints a value for a raw string literal that delimiter could end.
func rawJSON(value any, prefix, indent string, delimiter rune) string {
	var escaped, indented bytes.Buffer
	for _, r := range jsondoc.Compact(value) {
		if r != delimiter && strconv.IsPrint(r) {
			escaped.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	_ = json.Indent(&indented, escaped.Bytes(), prefix, indent) // fails only on text that is not JSON
	return indented.String()
}
