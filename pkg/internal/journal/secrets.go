package journal

import (
	"strings"
	"sync"
)

// Secrets finds a call's redacted values in text, by the journal's rules. It is safe for concurrent use.
type Secrets struct {
	mu   sync.Mutex
	mask *Mask
}

// NewSecrets looks for the values of the keys and members for which redacts is true.
func NewSecrets(redacts func(name string) bool) *Secrets { return &Secrets{mask: NewMask(redacts)} }

// Learn notes the secrets in a state, and reports whether any is new.
func (s *Secrets) Learn(state map[string]any) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := len(s.mask.spelling)
	eachChild(state, s.mask.Learn)
	return len(s.mask.spelling) > before
}

// Scrub masks each secret within text.
func (s *Secrets) Scrub(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.mask.scrub(text)
}

// In reports whether text holds a secret, or the mask of one.
func (s *Secrets) In(text string) bool { return strings.Contains(s.Scrub(text), Masked) }
