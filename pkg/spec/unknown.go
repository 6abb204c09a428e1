package spec

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/adk/adk/internal/spelling"
	"github.com/adk/adk/pkg/jsondoc"
)

// governingAnywhere holds the names that mean a gate wherever they are written. One in
// the wrong record, such as a stage's "deny", would leave the author trusting nothing.
var governingAnywhere = []string{
	"allow", "commit", "confirm_tools", "constraints", "deny", "escalate_to", "gate", "never_until",
	"once", "overlays", "policies", "stages", "steps", "verbatim", "when",
}

// unknown reports a member that its record does not have.
func (d *decoder) unknown(member *jsondoc.Node, s *shape, kind string) {
	if strings.HasPrefix(member.Key, "$") && !slices.Contains(spelling.Nearest(member.Key, s.names(kind)), "$adk") {
		return
	}
	if slices.Contains(s.unsupported, member.Key) {
		if member.Kind != jsondoc.Null && (len(member.Children) > 0 || member.Key == "code") {
			d.unsupported(member, member.Key)
		}
		return
	}
	known := slices.DeleteFunc(s.names(kind), func(name string) bool { return isCoincidence(member, s.byName[name]) })
	fault := Origin{member}.Fault(RuleUnknownField, "unknown field '%s'", member.Key).Among(known)
	fault.OnKey = true
	governs := func(name string) bool { return s.byName[name].governs }
	switch {
	case d.inScript:
		fault.Message += ", so whatever it was meant to check is not checked"
	case slices.Contains(governingAnywhere, member.Key), slices.ContainsFunc(spelling.Nearest(member.Key, known), governs):
		fault.Message += ", so whatever it was meant to enforce is not enforced"
	default:
		fault.Message += ", which is ignored"
		fault.Warning = true
	}
	if meant, ok := spelling.Suggest(member.Key, known); ok && !s.byName[meant].takes(member.Kind) {
		fault.Message += fmt.Sprintf("; it is close to '%s', but that cannot be %s", meant, member.Kind)
		fault.Known = nil
	}
	d.faults = append(d.faults, fault)
}

// takes reports whether the field's value can be of this JSON type.
func (f *field) takes(kind jsondoc.Kind) bool {
	t := f.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case t.Kind() == reflect.Interface, kind == jsondoc.Null && f.nullable:
		return true
	case t.Kind() == reflect.Struct:
		return kind == jsondoc.Object || kind == jsondoc.String && shapeOf(t).union
	case t.Kind() == reflect.Map:
		return kind == jsondoc.Object
	case t.Kind() == reflect.Slice:
		return kind == jsondoc.Array
	case t.Kind() == reflect.String:
		return kind == jsondoc.String
	case t.Kind() == reflect.Bool:
		return kind == jsondoc.Bool
	}
	return kind == jsondoc.Number
}

// isCoincidence keeps a step's "note" or "name", which holds prose, from being taken
// for the guard "done" or "gate", two letters away.
func isCoincidence(member *jsondoc.Node, f *field) bool {
	return member.Kind == jsondoc.String && member.Text != "always" && f.Type == guardPointerType &&
		slices.Contains([]string{"note", "name", "date", "tone", "doc"}, member.Key)
}

func (d *decoder) unsupported(node *jsondoc.Node, name string) {
	instead := "decision models; use an extractor and a guard on the key that it writes"
	if name == "code" {
		instead = "code written by the model; declare the tools for the model to call"
	}
	fault := Origin{node}.Fault(RuleUnsupported, "'%s' is not supported: adk does not run %s", name, instead)
	fault.OnKey = node.Key == name
	d.faults = append(d.faults, fault)
}
