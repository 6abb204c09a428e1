package check

import (
	"slices"

	"github.com/adk/adk/internal/spelling"
	"github.com/adk/adk/pkg/spec"
)

// otherWords are what other languages call our choices. Spelling alone would turn "and" into "any".
var otherWords = map[string][]string{
	"and": {"all"}, "or": {"any"},
	"integer": {"number"}, "int": {"integer", "number"}, "float": {"number"},
	"bool": {"boolean"}, "str": {"string"}, "list": {"array"}, "dict": {"object"},
}

// otherFields are names that prose and other formats have for our fields, too far off for spelling to find.
var otherFields = map[string][]string{
	"digressions": {"overlays"}, "extractors": {"extract"}, "watchers": {"watch"}, "system_prompt": {"instruction"},
	"tools": {"allow"}, "allowed_tools": {"allow"}, "guard": {"gate", "when"}, "condition": {"when"}, "transitions": {"next"},
	"slots": {"collect"}, "prompt": {"say", "posture"}, "say": {"posture"}, "posture": {"say"},
}

// loosening are the forms of a guard that can hold where the intended one would not.
var loosening = []string{"any", "not", "always"}

func (c *checker) loadFaults(faults spec.Faults) {
	for _, fault := range faults {
		f := finding{Fault: fault}
		switch {
		case fault.Rule == spec.RuleMisplaced:
			f.advise = offer(func() *Fix { return newFix(false, "move it there", spec.Wrap(c.doc.Root)...) })
		case fault.Rule == spec.RuleUnknownField:
			f.advise = c.unknownField(fault)
		case fault.Known != nil:
			f.advise = c.unknownChoice(fault)
		}
		c.findings = append(c.findings, f)
	}
}

func (c *checker) unknownField(fault spec.Fault) func() advice {
	member := fault.Node()
	meant, _ := spelling.Suggest(member.Key, fault.Known)
	if c.misspelt == nil {
		c.misspelt = map[string]bool{}
	}
	c.misspelt[meant] = true
	return func() advice {
		advice := c.respell(fault)()
		if advice.meant == nil {
			advice = otherField(fault)
		}
		if advice.fix == nil {
			return advice
		}
		// A stage's "say" has a second name, and may not be given twice.
		if other := map[string]string{"say": "instruction", "instruction": "say"}[advice.meant[0]]; other != "" &&
			slices.Contains(fault.Known, other) && member.Parent.Member(other) != nil {
			advice.fix = nil
		}
		return advice
	}
}

// otherField's fix needs review, since a field of another name may have another shape too.
func otherField(fault spec.Fault) advice {
	name := fault.Node().Key
	for _, field := range otherFields[name] {
		if slices.Contains(fault.Known, field) {
			return advice{[]string{field}, rename(fault, name, field, true)}
		}
	}
	return advice{}
}

func (c *checker) unknownChoice(fault spec.Fault) func() advice {
	name := fault.Name()
	return func() advice {
		for _, word := range otherWords[name] {
			if slices.Contains(fault.Known, word) {
				return advice{[]string{word}, rename(fault, name, word, false)}
			}
		}
		advice := c.respell(fault)()
		if advice.fix != nil && slices.Contains(loosening, advice.meant[0]) {
			advice.fix.Review = true
		}
		return advice
	}
}
