package check

import (
	"slices"

	"github.com/adk/adk/pkg/spec"
)

// redactions lets an unwritten key pass, since the application may set it, unless it looks like a slip.
func (s *scope) redactions() {
	if s.Conversation == nil {
		return
	}
	redacted := map[string]bool{}
	var unwritten []spec.Ref
	spec.Refs(s.Conversation.Policies, func(ref spec.Ref) {
		if ref.Kind == "key" {
			redacted[ref.Name] = true
			if !s.written.Has(ref.Name) {
				unwritten = append(unwritten, ref)
			}
		}
	})
	if unwritten == nil {
		return
	}
	exposed := slices.DeleteFunc(s.written.Sorted(), func(key string) bool { return redacted[key] })
	for _, ref := range unwritten {
		if meant, _ := s.nearest(ref.Name, exposed); len(meant) == 1 {
			fault := ref.Fault(ruleMisspeltRedaction, "nothing writes the redacted key '%s'", ref.Name).AsWarning()
			s.report(fault, func() advice { return advice{meant, rename(fault, ref.Name, meant[0], true)} })
		}
	}
}
