package conversation

import (
	"strings"
	"unicode"

	"github.com/adk/adk/pkg/internal/state"
)

// Said checks what the agent said against the text of each active verbatim stage.
// A text that has been said stays said.
func (k *Stack) Said(transcript string, s *state.State) {
	stages := k.Driving().Layer.Stages
	if stages == nil || strings.TrimSpace(transcript) == "" {
		return
	}
	for _, step := range k.Active(s) {
		if stage := &stages[step]; stage.Verbatim != "" && !s.GetName(VerbatimKey(stage.ID)).IsTrue() {
			s.PutName(VerbatimKey(stage.ID), state.Holding(recites(words(transcript), words(stage.Verbatim))))
		}
	}
}

func words(text string) []string {
	return strings.Fields(strings.Map(func(r rune) rune {
		if state.IsWordPart(r) || unicode.IsSpace(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text))
}

// recites reports whether some run of spoken is within one word in ten of text.
func recites(spoken, text []string) bool {
	if len(text) == 0 || len(spoken) <= len(text) {
		return isClose(prefixDistances(text, spoken)[len(spoken)], max(len(spoken), len(text)))
	}
	slack := max(1, len(text)/10)
	shortest := max(1, len(text)-slack)
	for start := 0; start+shortest <= len(spoken); start++ {
		distances := prefixDistances(text, spoken[start:min(start+len(text)+slack, len(spoken))])
		for length := shortest; length < len(distances); length++ {
			if isClose(distances[length], max(length, len(text))) {
				return true
			}
		}
	}
	return false
}

func isClose(edits, length int) bool { return edits*10 <= length }

// prefixDistances returns the word edit distance from text to each prefix of spoken.
func prefixDistances(text, spoken []string) []int {
	row := make([]int, len(spoken)+1)
	for j := range row {
		row[j] = j
	}
	for i, word := range text {
		diagonal := i
		row[0] = i + 1
		for j, heard := range spoken {
			if heard != word {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row
}
