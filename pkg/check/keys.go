package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/adk/adk/internal/spelling"
	"github.com/adk/adk/pkg/internal/amend"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/jsondoc"
)

var (
	// The engine writes keys with these prefixes.
	enginePrefixes = []string{state.Flow, state.Verbatim, state.Correction, state.Repair}
	// A live call, or the application around it, writes keys with these.
	hostPrefixes = []string{state.Session, state.Telephony}
)

// supplied reports whether anything, the runtime included, may give key a value.
func (s *scope) supplied(key string) bool {
	return s.written.Has(key) || state.Under(key, enginePrefixes...) || state.Under(key, hostPrefixes...) ||
		strings.HasSuffix(key, ":result") || s.skill != nil && key == state.TaskInput ||
		strings.HasPrefix(key, state.Compensated) || s.written.Has(strings.TrimPrefix(key, state.Meta))
}

func (s *scope) unwrittenKeys() {
	unwritten := map[string][]read{}
	for _, r := range s.reads {
		if !s.supplied(r.key) || r.by == byComputed && state.Under(r.key, hostPrefixes...) && !s.written.Has(r.key) {
			unwritten[r.key] = append(unwritten[r.key], r)
		}
	}
	for _, key := range sortedKeys(unwritten) {
		reads := unwritten[key]
		fault := reads[0].Fault(ruleUnwrittenKey, "nothing writes the key '%s'", key)
		if reads[0].by == byComputed {
			fault.Rule = ruleUnwrittenOperand
		}
		if state.Under(key, hostPrefixes...) {
			fault.Message = fmt.Sprintf("nothing in the spec writes the key '%s'; if a live call does, a script must set it too", key)
		}
		if whole, _, dotted := strings.Cut(key, "."); dotted && s.written.Has(whole) {
			fault.Message += fmt.Sprintf("; a key is not a path, so compare the whole of '%s' with 'eq'", whole)
		}
		s.report(fault.AsWarning(), func() advice { return s.adviseOnKey(key, reads) })
	}
}

func (s *scope) adviseOnKey(key string, reads []read) advice {
	candidates := s.lookups().written
	if slices.ContainsFunc(reads, func(r read) bool { return r.by == byHandoff }) {
		candidates = s.lookups().intents
	}
	meant, searched := s.nearest(key, candidates)
	switch {
	case len(meant) == 1:
		return advice{meant, s.renameReads(key, meant[0], reads)}
	case !searched, s.misspelt["extract"], !s.canListen(key), slices.ContainsFunc(reads, func(r read) bool { return !r.isFlag() }),
		!s.affordsListening():
		return advice{meant: meant}
	}
	tool := ""
	if i := slices.IndexFunc(reads, func(r read) bool { return r.tool != "" }); i >= 0 {
		tool = reads[i].tool
	}
	description := fmt.Sprintf("set '%s' when the caller says so", key)
	return advice{meant, newFix(!callerDecides(key) || len(meant) > 0, description, amend.Signal(s.Agent, key, amend.Describe(key, tool))...)}
}

// callerDecides reports whether the caller's word settles a flag. Nobody is verified by saying so.
func callerDecides(key string) bool {
	subject, confirmed := strings.CutSuffix(key, "_confirmed")
	return strings.HasPrefix(key, state.Intent) || confirmed && !isCredential(spelling.Words(subject))
}

// isCredential tells caller_identity and pin, which must be checked, from reset_pin, which is agreed to.
func isCredential(words []string) bool {
	if len(words) == 2 && slices.Contains([]string{"caller", "customer", "patient", "user"}, words[0]) {
		words = words[1:]
	}
	return len(words) == 1 && slices.Contains([]string{"age", "auth", "id", "identity", "kyc", "otp", "password", "pin", "verification"}, words[0])
}

// canListen reports whether an extractor could be added to write key.
func (s *scope) canListen(key string) bool {
	return !blank(key) && len(s.Skills) == 0 && !state.RuntimeOwned(key)
}

func (s *scope) renameReads(key, meant string, reads []read) *Fix {
	patch := make([]jsondoc.Op, len(reads))
	for i, r := range reads {
		name := meant
		if r.by == byHandoff {
			name = strings.TrimPrefix(meant, state.Intent)
		}
		patch[i] = jsondoc.Replace(r.Pointer(), name)
	}
	_, declared := s.State[key] // then it is more likely the writer that is misspelt
	intoComputed := reads[len(reads)-1].by == byComputed && s.written.Has(state.Derived+strings.TrimPrefix(meant, state.Derived))
	review := declared || intoComputed || doubtful(key, meant) || s.gated(meant)
	return newFix(review, fmt.Sprintf("change '%s' to '%s'", key, meant), patch...)
}

// gated reports whether a guard reads key, so that one value would then open two gates.
func (s *scope) gated(key string) bool {
	return slices.ContainsFunc(s.readsLike(key), func(r read) bool { return r.by == byGuard || r.by == byHandoff })
}
