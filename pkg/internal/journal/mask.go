package journal

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/internal/state"
)

// Masked begins the text that stands for a redacted value.
const Masked = "[redacted"

// shortest is the least length of a secret that is looked for inside other text.
const shortest = 3

// Mask numbers the secrets of a call. Equivalent values get one number, so a correction
// shows as one, and a number gives away nothing, as a hash of a short secret would.
type Mask struct {
	redacts  func(name string) bool
	secrets  []any
	spelling map[string]string // from a secret's letters and digits to its label
	finder   *regexp.Regexp    // nil when it is out of date
}

// NewMask hides the values of the keys and members for which redacts is true.
func NewMask(redacts func(name string) bool) *Mask {
	return &Mask{redacts: redacts, spelling: map[string]string{}}
}

func (m *Mask) apply(entries []Entry) {
	for _, entry := range entries {
		if details, isObject := entry.New.(map[string]any); isObject && strings.HasPrefix(entry.Key, state.Flow) {
			m.Learn("", []any{details["args"], details["result"]})
		} else {
			m.Learn(entry.Key, entry.New)
		}
	}
	for i := range entries {
		m.hideEntry(&entries[i])
	}
}

// toolValues are the members of a tool's event that can hold a secret.
var toolValues = []string{"args", "result", "error", "reason"}

// hideEntry leaves the names of stages and tools alone: they are the spec's own words, even if a secret resembles one.
func (m *Mask) hideEntry(entry *Entry) {
	details, isObject := entry.New.(map[string]any)
	switch {
	case entry.Key == Turn || entry.Key == Latch:
	case isObject && slices.Contains([]string{ToolCall, ToolDenied, ToolResult, ToolLost}, entry.Key):
		details = maps.Clone(details)
		for _, name := range toolValues {
			if value, has := details[name]; has {
				details[name] = m.Hide("", value)
			}
		}
		entry.New = details
	default:
		entry.Old, entry.New = m.Hide(entry.Key, entry.Old), m.Hide(entry.Key, entry.New)
		if end := strings.LastIndex(entry.Key, ":") + 1; strings.HasPrefix(entry.Key, state.Idempotency) {
			entry.Key = entry.Key[:end] + m.label(entry.Key[end:]) // a hash, which guessing could undo
		}
	}
}

// Learn finds the secrets in a value that stands under a name.
func (m *Mask) Learn(name string, value any) {
	if value != nil && m.redacts(name) {
		m.learnSpellings(value, m.label(value))
		return
	}
	eachChild(value, m.Learn)
}

func eachChild(value any, visit func(name string, child any)) {
	switch value := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			visit(name, value[name])
		}
	case []any:
		for _, element := range value {
			visit("", element)
		}
	}
}

func (m *Mask) label(secret any) string {
	i := slices.IndexFunc(m.secrets, func(known any) bool { return state.Equivalent(known, secret) })
	if i < 0 {
		i, m.secrets = len(m.secrets), append(m.secrets, secret)
	}
	return fmt.Sprintf("%s:%d]", Masked, i+1)
}

func (m *Mask) learnSpellings(secret any, label string) {
	if letters := lettersOf(textOf(secret)); len(letters) >= shortest && m.spelling[letters] == "" {
		m.spelling[letters], m.finder = label, nil
	}
	eachChild(secret, func(_ string, child any) { m.learnSpellings(child, label) })
}

func textOf(value any) string {
	if number, ok := value.(json.Number); ok {
		return string(number)
	}
	text, _ := value.(string)
	return text
}

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if state.IsWordPart(r) {
			return r
		}
		return -1
	}, strings.ToLower(text))
}

// Hide returns a value that stands under a name with its secrets replaced by labels.
func (m *Mask) Hide(name string, value any) any {
	if value != nil && m.redacts(name) {
		return m.label(value)
	}
	switch value := value.(type) {
	case map[string]any:
		hidden := make(map[string]any, len(value))
		for name, member := range value {
			hidden[m.scrub(name)] = m.Hide(name, member)
		}
		return hidden
	case []any:
		hidden := make([]any, len(value))
		for i, element := range value {
			hidden[i] = m.Hide("", element)
		}
		return hidden
	}
	if text := textOf(value); m.scrub(text) != text {
		return m.scrub(text)
	}
	return value
}

// scrub replaces secrets within text, in any case and however they are spaced or punctuated.
func (m *Mask) scrub(text string) string {
	if len(m.spelling) == 0 || text == "" {
		return text
	}
	if m.finder == nil {
		m.finder = finder(slices.Collect(maps.Keys(m.spelling)))
	}
	return m.finder.ReplaceAllStringFunc(text, func(found string) string {
		if label := m.spelling[lettersOf(found)]; label != "" {
			return label
		}
		return Masked + "]"
	})
}

func finder(spellings []string) *regexp.Regexp {
	const (
		gap     = `(?:[^\pL\pN\pM]|%[0-9a-f]{2}){0,3}` // %20 and the like, as in a URL that an error quotes
		longest = 256                                  // the start of a longer secret is enough to spoil it
	)
	slices.SortFunc(spellings, func(a, b string) int { return len(b) - len(a) })
	for i, spelling := range spellings {
		letters := strings.Split(spelling, "")
		spellings[i] = strings.Join(letters[:min(len(letters), longest)], gap)
		if len(letters) > longest {
			spellings[i] += `(?s:.*)`
		}
	}
	found, err := regexp.Compile("(?i)" + strings.Join(spellings, "|"))
	if err != nil {
		return regexp.MustCompile(`(?s).+`) // too many secrets to look for, so all text is one
	}
	return found
}
