package gen

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/adk/adk/pkg/jsondoc"
)

// Names are cut to lengths that keep a declaration on one line.
const (
	maxName     = 40
	maxTypeName = 60
)

var (
	asciiWord    = regexp.MustCompile(`[A-Za-z0-9]+`)
	wordBoundary = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)
)

// words splits a name at punctuation and at changes of case. The first word starts with a letter.
func words(name, fallback string) []string {
	found := asciiWord.FindAllString(wordBoundary.ReplaceAllString(name, "$1$3 $2$4"), maxName)
	if found == nil {
		return []string{fallback}
	}
	if unicode.IsDigit(rune(found[0][0])) {
		found[0] = "t" + found[0]
	}
	return found
}

func cut(name string, length int) string {
	return strings.TrimRight(name[:min(len(name), length)], "_-")
}

func pascal(name, fallback string) string {
	joined := ""
	for _, word := range words(name, fallback) {
		joined += strings.ToUpper(word[:1]) + word[1:]
	}
	return cut(joined, maxName)
}

// snakeAvoiding spells names in snake case, with a final underscore on any of the words in taken.
func snakeAvoiding(taken string) func(name, fallback string) string {
	isTaken := setOf(strings.Fields(taken))
	return func(name, fallback string) string {
		joined := cut(strings.ToLower(strings.Join(words(name, fallback), "_")), maxName)
		if isTaken[joined] {
			return joined + "_"
		}
		return joined
	}
}

// projectName is fit for a Go module, a Python distribution and a crate.
func projectName(agent string) string {
	name := cmp.Or(strings.ToLower(strings.Join(asciiWord.FindAllString(agent, maxName), "-")), "agent")
	if unicode.IsDigit(rune(name[0])) {
		name = "agent-" + name
	}
	return cut(name, maxName) + "-tools"
}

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
