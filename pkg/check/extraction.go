package check

import (
	"slices"

	"github.com/adk/adk/pkg/internal/keys"
	"github.com/adk/adk/pkg/internal/state"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

func (s *scope) extractors() {
	first := make(map[string]spec.Origin, len(s.Extract))
	for i := range s.Extract {
		extractor := &s.Extract[i]
		s.unique(first, extractor.Name, extractor.Origin, ruleDuplicateExtractor, "extractor")
		s.jsonSchema(extractor.At("schema"), extractor.Schema, "'schema' of extractor", extractor.Name)
		properties := keys.Properties(extractor.Schema)
		for j := range extractor.Promote {
			rule := &extractor.Promote[j]
			if _, ok := properties[rule.Field]; !ok && listsAll(extractor.Schema) {
				fault := rule.At("field").Fault(ruleUnknownPromotedField,
					"the schema of extractor '%.128s' has no property '%s', so the model is never asked for it", extractor.Name, rule.Field)
				s.report(fault.AsWarning(), func() advice { return s.adviseOnField(fault, extractor, rule) })
			}
			if state.RuntimeOwned(rule.Key()) && !s.reservedInSkill(rule.Key()) {
				s.warn(rule.At("to"), ruleReservedKey, "the runtime owns '%s', so no extractor writes it", rule.Key())
			}
		}
	}
}

// listsAll reports whether a schema's "properties" are all that it asks for.
func listsAll(schema any) bool {
	object, _ := schema.(map[string]any)
	for _, keyword := range []string{"$ref", "allOf", "anyOf", "oneOf", "if", "patternProperties"} {
		if object[keyword] != nil {
			return false
		}
	}
	return object["additionalProperties"] == nil || object["additionalProperties"] == false
}

// adviseOnField finds the property that a rule was meant for. Either of the two may be the misspelt one.
func (s *scope) adviseOnField(fault spec.Fault, extractor *spec.Extractor, rule *spec.Promotion) advice {
	promoted := map[string]bool{}
	for _, other := range extractor.Promote {
		promoted[other.Field] = true
	}
	free := slices.DeleteFunc(sortedKeys(keys.Properties(extractor.Schema)), func(name string) bool { return promoted[name] })
	meant, _ := s.nearest(rule.Field, free)
	if len(meant) != 1 {
		return advice{meant: meant}
	}
	review := doubtful(rule.Field, meant[0])
	if rule.To != "" || !slices.ContainsFunc(s.reads, func(r read) bool { return r.key == rule.Field }) {
		return advice{meant, rename(fault, rule.Field, meant[0], review)}
	}
	fix := rename(fault, rule.Field, meant[0], review)
	fix.Description += ", which still writes the key that is read"
	fix.Patch = append(fix.Patch, jsondoc.Add(rule.Pointer()+"/to", rule.Field))
	return advice{meant, fix}
}
