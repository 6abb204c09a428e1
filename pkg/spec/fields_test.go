package spec

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestTheFieldReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/fields.md"
	page := "# Every field\n\nThis page is generated from the Go types by `go test ./pkg/spec -update`. " +
		"[format.md](format.md) explains how the parts work together. A star marks a field that is required.\n"
	records := []reflect.Type{agentType}
	for i := 0; i < len(records); i++ {
		page += section(records[i], func(record reflect.Type) {
			if !slices.Contains(records, record) {
				records = append(records, record)
			}
		})
	}
	if flag.Lookup("update").Value.String() == "true" {
		if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if committed, _ := os.ReadFile(path); string(committed) != page {
		t.Errorf("%s is out of date; run: go test ./pkg/spec -update", path)
	}
}

func section(record reflect.Type, mention func(reflect.Type)) string {
	s := shapeOf(record)
	text := "\n## " + record.Name() + "\n\n"
	switch {
	case s.union:
		text += "Exactly one of these: an object with that one key or, where there is no value, the name as a string.\n\n"
	case s.tuple:
		text += "An array of these, in order.\n\n"
	case s.shorthand:
		text += "An object, or just its first field.\n\n"
	}
	text += "| Field | Value | Meaning |\n|---|---|---|\n"
	for _, f := range s.fields {
		name, value := "`"+f.name+"`", valueOf(f.Type, f, mention)
		if f.required {
			name += `\*`
		}
		if f.in != nil {
			name += " (in " + strings.ReplaceAll(strings.Join(f.in, ", "), "*", `\*`) + ")"
		}
		if f.alias != "" {
			name += " or `" + f.alias + "`"
		}
		if f.defaultValue.IsValid() {
			value += fmt.Sprintf("; default `%v`", f.defaultValue)
		}
		text += fmt.Sprintf("| %s | %s | %s |\n", name, value, f.Tag.Get("doc"))
	}
	return text
}

func valueOf(t reflect.Type, f *field, mention func(reflect.Type)) string {
	switch t.Kind() {
	case reflect.Pointer:
		return valueOf(t.Elem(), f, mention)
	case reflect.Slice:
		return map[bool]string{false: "list of ", true: "pair of "}[f.pair] + valueOf(t.Elem(), f, mention)
	case reflect.Map:
		return "map to " + valueOf(t.Elem(), f, mention)
	case reflect.Struct:
		if t == unitType {
			return "none"
		}
		mention(t)
		return fmt.Sprintf("[%s](#%s)", t.Name(), strings.ToLower(t.Name()))
	case reflect.String:
		if f.enum != nil {
			return "`" + strings.Join(f.enum, "`, `") + "`"
		}
	}
	return map[reflect.Kind]string{
		reflect.String: "string", reflect.Bool: "boolean", reflect.Interface: "any JSON",
		reflect.Float64: "number", reflect.Uint32: "whole number", reflect.Uint64: "whole number",
	}[t.Kind()]
}
