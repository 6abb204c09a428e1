package live

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/adk/adk/pkg/internal/keys"
	"github.com/adk/adk/pkg/spec"
)

// maxReadings is how often a turn that keeps growing is read again for one call.
const maxReadings = 3

// catchUp reads what the caller has just said, which may be the yes or may take it back.
// It reports whether every extractor could.
func (f *flow) catchUp(r *request, t *tool) (understood bool) {
	if t.commits {
		f.awaitTranscript(r)
	}
	for range maxReadings {
		f.hear(r.turn)
		if understood = f.extract("every_turn", r.turn); r.cancelled || !r.turn.hasUnheard() {
			break
		}
	}
	return understood
}

// awaitTranscript gives the words time to arrive, since a model that hears sound can act on them first.
func (f *flow) awaitTranscript(r *request) {
	if f.voice.mic == nil || len(f.agent.spec.Extract) == 0 {
		return
	}
	for deadline := time.Now().Add(straggle); r.turn.User == "" && !r.cancelled && time.Now().Before(deadline); {
		if f.wait(nil) {
			return
		}
	}
}

// overtaken refuses a commit if the caller has spoken since its gate was judged.
func (f *flow) overtaken(r *request) error {
	if r.turn.hasUnheard() || f.lastSpoken > r.turn.Number {
		return fmt.Errorf("'%s' did not run, because the caller has spoken since. Hear them out first", r.Name)
	}
	return nil
}

func (t *turn) hasUnheard() bool { return strings.TrimSpace(t.User[t.userHeard:]) != "" }

// missSpeech follows words that could not be read, as they may have been a correction. What the
// application has set stays, unless a commit could run on it now: the caller cannot give it again.
func (f *flow) missSpeech() {
	f.withdrawConsent(func(tool, key string) bool { return f.machine.Admits(tool) || f.agent.extracts(key) })
}

func (f *flow) speechCut() {
	f.setTurnAside()
	f.missSpeech()
}

// setTurnAside reads and closes a turn whose end was lost, so that its yes is not found again.
func (f *flow) setTurnAside() {
	if t := f.open; f.link != nil && t.User != "" {
		f.hear(t)
		f.extract("every_turn", t)
		f.turns++
		f.transcript, f.open = append(f.transcript, t), &turn{Number: f.turns}
	}
}

func (f *flow) withdrawConsent(goes func(tool, key string) bool) {
	var keys []string
	for _, t := range f.agent.sorted {
		for _, key := range f.program.Consent(t.Name) {
			if goes(t.Name, key) {
				keys = append(keys, key)
			}
		}
	}
	f.apply("unheard", f.machine.Remove(keys...))
}

func (a *Agent) extracts(key string) bool {
	return slices.ContainsFunc(a.spec.Extract, func(extractor spec.Extractor) bool {
		return slices.ContainsFunc(keys.Promotions(&extractor), func(rule spec.Promotion) bool { return rule.Key() == key })
	})
}
