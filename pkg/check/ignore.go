package check

import (
	"fmt"
	"slices"

	"github.com/adk/adk/internal/spelling"
	"github.com/adk/adk/pkg/jsondoc"
)

// proofProperties are what adk-sim prove reports. "$adk" has one ignore list for both commands.
var proofProperties = []string{
	"gate_bypassed", "double_commit", "dead_end", "limbo", "unreachable", "endless_digression", "invariant",
	"commit_after_correction", "commit_outside_stage", "two_endings",
}

func ruleNames() []string {
	names := make([]string, len(rules))
	for i, rule := range rules {
		names[i] = rule.name
	}
	return names
}

// Ignorable reports whether a rule ever raises a warning, which is all that can be
// ignored. The error says that there is no such rule.
func Ignorable(name string) (bool, error) {
	if i := slices.IndexFunc(rules, func(r rule) bool { return r.name == name }); i >= 0 {
		return rules[i].raises != anError, nil
	}
	if meant := spelling.Nearest(name, ruleNames()); meant != nil {
		return false, fmt.Errorf("there is no rule '%s'; did you mean %s?", name, quoted(meant, "or"))
	}
	return false, fmt.Errorf("there is no rule '%s'", name)
}

// ignoredBySpec reads the text, since a spec that does not load still has warnings.
func ignoredBySpec(root *jsondoc.Node) (names []string) {
	if list := root.Member("$adk").Member("ignore"); list != nil {
		for _, entry := range list.Children {
			names = append(names, entry.Text)
		}
	}
	return names
}

func (s *scope) settings() {
	if s.Settings == nil {
		return
	}
	known := append(ruleNames(), proofProperties...)
	for i, name := range s.Settings.Ignore {
		at := s.Settings.At("ignore").Index(i)
		switch j := slices.Index(known, name); {
		case j < 0:
			fault := at.Fault(ruleUnknownRule, "there is no rule or property '%s' to ignore", name).Among(known).AsWarning()
			s.report(fault, s.respell(fault))
		case j < len(rules) && rules[j].raises == anError:
			s.warn(at, ruleUnknownRule, "'%s' raises only errors, which cannot be ignored", name)
		}
	}
}
