package gen

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode"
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

// namer hands out each name once.
type namer struct {
	separator string
	// repeats counts the claims on each name, so that a thousand clashes take a thousand steps.
	repeats map[string]int
}

func newNamer(separator string, reserved ...string) *namer {
	n := &namer{separator, map[string]int{"": 1}}
	for _, name := range reserved {
		n.reserve(name)
	}
	return n
}

func (n *namer) reserve(name string) { n.repeats[name] = max(n.repeats[name], 1) }

// claim returns name or, if that is taken or empty, name with the next free number.
func (n *namer) claim(name string) string {
	free := name
	for n.repeats[free] > 0 {
		n.repeats[name]++
		free = strings.TrimSuffix(name, n.separator) + n.separator + strconv.Itoa(n.repeats[name])
	}
	n.repeats[free] = 1
	return free
}
