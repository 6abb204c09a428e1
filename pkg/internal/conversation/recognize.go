package conversation

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/xrash/smetrics"

	"github.com/adk/adk/pkg/internal/state"
)

// lazily keeps these patterns out of every command's start-up.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	integerPattern = lazily(`(-?)0*(\d+)`)
	moneyPattern   = lazily(`(\d{1,3}(?:,\d{3})+|\d+)(\.\d\d?)?`)
	datePattern    = lazily(`\b\d{4}-\d\d-\d\d\b`)
	meridiemTime   = lazily(`\b(\d\d?)(?::([0-5]\d))?\s*([ap])\.?m\b`)
	plainTime      = lazily(`\b([01]?\d|2[0-3]):([0-5]\d)\b`)

	noWords  = strings.Fields("no nope nah not don't dont doesn't isn't won't never incorrect wrong negative")
	yesWords = strings.Fields("yes yeah yep yup sure correct confirm confirmed ok okay right affirmative")

	dateWords = map[string][]string{
		"day":     {"today", "tomorrow", "tonight", "yesterday"},
		"weekday": {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"},
		"part":    {"morning", "afternoon", "evening", "noon", "midnight"},
	}
)

// recognize returns nil if the utterance holds no value for the slot.
func (s *Slot) recognize(utterance string) (value any, confidence float64) {
	lower := strings.ToLower(utterance)
	switch r := s.Recognizer; r.Kind {
	case "integer", "integer_near":
		if len(r.IntegerNear) > 0 && firstContained(lower, r.IntegerNear) == nil {
			return nil, 0
		}
		return integer(utterance), 1
	case "money":
		return money(utterance), 1
	case "regex":
		return firstGroup(s.finder, utterance), 1
	case "one_of":
		return firstContained(lower, r.OneOf), 1
	case "fuzzy":
		return mostAlike(lower, r.Fuzzy)
	case "yes_no":
		return yesOrNo(lower), 0.9
	}
	return dateTime(lower), 1
}

func integer(text string) any {
	if match := integerPattern().FindStringSubmatch(text); match != nil {
		return json.Number(match[1] + match[2])
	}
	return nil
}

func money(text string) any {
	match := moneyPattern().FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	whole := strings.TrimLeft(strings.ReplaceAll(match[1], ",", ""), "0")
	return json.Number(cmp.Or(whole, "0") + "." + cmp.Or(strings.TrimRight(strings.TrimPrefix(match[2], "."), "0"), "0"))
}

func firstGroup(pattern *regexp.Regexp, text string) any {
	switch at := pattern.FindStringSubmatchIndex(text); {
	case at == nil:
		return nil
	case len(at) > 2 && at[2] >= 0:
		return text[at[2]:at[3]]
	default:
		return text[at[0]:at[1]]
	}
}

func firstContained(lower string, options []string) any {
	for _, option := range options {
		if strings.Contains(lower, strings.ToLower(option)) {
			return option
		}
	}
	return nil
}

func mostAlike(lower string, options []string) (best any, bestScore float64) {
	const least, boostAbove, prefix = 0.85, 0.7, 4
	heard := append(strings.Fields(lower), lower)
	for _, option := range options {
		for _, text := range heard {
			if score := smetrics.JaroWinkler(text, strings.ToLower(option), boostAbove, prefix); score >= least && score > bestScore {
				best, bestScore = option, score
			}
		}
	}
	return best, bestScore
}

func yesOrNo(lower string) any {
	// Transcripts often curl the apostrophe, and "don’t confirm" must not read as a yes.
	heard := strings.FieldsFunc(strings.ReplaceAll(lower, "’", "'"), func(r rune) bool { return r != '\'' && !state.IsWordPart(r) })
	hasOneOf := func(list []string) bool {
		return slices.ContainsFunc(heard, func(word string) bool { return slices.Contains(list, strings.Trim(word, "'")) })
	}
	switch {
	case hasOneOf(noWords) || slices.ContainsFunc(heard, isNegatedVerb):
		return false
	case hasOneOf(yesWords):
		return true
	}
	return nil
}

// isNegatedVerb catches "can't confirm" and "that wasn't right".
func isNegatedVerb(word string) bool { return word == "cannot" || strings.HasSuffix(word, "n't") }

func dateTime(lower string) any {
	found := map[string]any{}
	if date := datePattern().FindString(lower); date != "" {
		found["date"] = date
	}
	if time := clockTime(lower); time != "" {
		found["time"] = time
	}
	for field, options := range dateWords {
		if word := firstContained(lower, options); word != nil {
			found[field] = word
		}
	}
	if len(found) == 0 {
		return nil
	}
	return found
}

func clockTime(lower string) string {
	match := meridiemTime().FindStringSubmatch(lower)
	if match == nil {
		if match = plainTime().FindStringSubmatch(lower); match == nil {
			return ""
		}
		return fmt.Sprintf("%02s:%s", match[1], match[2])
	}
	hour, _ := strconv.Atoi(match[1])
	if hour < 1 || hour > 12 {
		return ""
	}
	if hour %= 12; match[3] == "p" {
		hour += 12
	}
	return fmt.Sprintf("%02d:%s", hour, cmp.Or(match[2], "00"))
}
