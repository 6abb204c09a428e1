package gen

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/adk/adk/pkg/jsondoc"
)

// namedType is an enum if it has variants, and otherwise a record.
type namedType struct {
	Name             string
	Fields, Variants []member
	// Open means that the schema expects members beyond Fields.
	Open bool
}

// member is a record's field or an enum's variant. Key is its name on the wire.
type member struct {
	Name, Key, Type string
	Comment         []string
	// Optional means absent or null.
	Optional bool
}

// typeRef is a type as the language writes it.
type typeRef struct {
	text     string
	nullable bool
}

// maxTypeDepth is the nesting past which a value is left untyped.
const maxTypeDepth = 16

// typer turns JSON Schemas into types. Whatever no one type describes is any JSON value.
type typer struct {
	*language
	names *namer
	// types has each type after those that it uses.
	types []namedType

	root *jsondoc.Node
	refs map[*jsondoc.Node]typeRef
}

// arguments declares the record for a tool's parameters, under a name that is already claimed.
func (t *typer) arguments(name string, schema *jsondoc.Node) {
	t.root, t.refs = schema, map[*jsondoc.Node]typeRef{schema: t.untyped()}
	if target := t.target(schema); target != nil {
		schema, t.refs[target] = target, t.untyped()
	}
	t.record(name, schema, 0)
}

func (t *typer) untyped() typeRef { return typeRef{t.scalars[""], true} }

// target is the schema that a "$ref" names, or nil.
func (t *typer) target(schema *jsondoc.Node) *jsondoc.Node {
	pointer, local := strings.CutPrefix(textOf(schema.Member("$ref")), "#")
	pointer, err := url.PathUnescape(pointer)
	if !local || err != nil {
		return nil
	}
	return t.root.Find(pointer)
}

func (t *typer) typeOf(name string, schema *jsondoc.Node, depth int) typeRef {
	if depth > maxTypeDepth {
		return t.untyped()
	}
	if target := t.target(schema); target != nil {
		if _, seen := t.refs[target]; !seen {
			t.refs[target] = t.untyped() // which is what a schema sees of itself
			t.refs[target] = t.typeOf(name, target, depth+1)
		}
		return t.refs[target]
	}
	kind, nullable := kindOf(schema)
	if only, orNull := soleAlternative(schema); kind == "" && only != nil {
		inner := t.typeOf(name, only, depth+1)
		return typeRef{inner.text, inner.nullable || orNull}
	}
	switch {
	case kind == "object" && len(childrenOf(schema.Member("properties"))) > 0:
		name = t.names.claim(cut(name, maxTypeName))
		t.record(name, schema, depth)
		return typeRef{name, nullable}
	case kind == "object" && schema.Member("patternProperties") != nil:
		return typeRef{fmt.Sprintf(t.dict, t.scalars[""]), nullable}
	case kind == "object":
		return typeRef{fmt.Sprintf(t.dict, t.spell(t.typeOf(name+"Value", schema.Member("additionalProperties"), depth+1))), nullable}
	case kind == "array":
		return typeRef{fmt.Sprintf(t.list, t.spell(t.typeOf(name+"Item", schema.Member("items"), depth+1))), nullable}
	case kind == "string" && enumStrings(schema) != nil:
		return typeRef{t.enum(name, enumStrings(schema)), nullable}
	case kind != "" && t.scalars[kind] != "":
		return typeRef{t.scalars[kind], nullable}
	}
	return t.untyped()
}

func (t *typer) spell(ref typeRef) string {
	// Any value may be null already, and so may Go's slices and maps.
	if !ref.nullable || ref.text == "any" || ref.text == "Json" || strings.HasPrefix(ref.text, "[]") || strings.HasPrefix(ref.text, "map[") {
		return ref.text
	}
	return fmt.Sprintf(t.option, ref.text)
}

func (t *typer) record(name string, schema *jsondoc.Node, depth int) {
	record, names := namedType{Name: name, Open: isOpen(schema)}, newNamer(t.separator, t.reserved...)
	if record.Open {
		names.claim(t.identifier("extra", ""))
	}
	required, properties := map[string]bool{}, map[string]*jsondoc.Node{}
	for _, key := range childrenOf(schema.Member("required")) {
		required[key.Text], properties[key.Text] = true, nil
	}
	for _, property := range childrenOf(schema.Member("properties")) {
		properties[property.Key] = property
	}
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		ref := t.typeOf(name+pascal(key, "field"), properties[key], depth+1)
		ref.nullable = ref.nullable || !required[key]
		record.Fields = append(record.Fields, member{
			Name: names.claim(t.identifier(key, "field")), Key: key, Type: t.spell(ref), Optional: ref.nullable,
			Comment: commentLines(fieldComment(properties[key])),
		})
	}
	t.types = append(t.types, record)
}

func (t *typer) enum(name string, values []string) string {
	enum := namedType{Name: t.names.claim(cut(name, maxTypeName))}
	names, prefix := newNamer("", "Self"), ""
	if t.sharedVariants {
		names, prefix = t.names, enum.Name
	}
	for _, value := range values {
		enum.Variants = append(enum.Variants, member{Name: names.claim(prefix + pascal(value, "value")), Key: value})
	}
	t.types = append(t.types, enum)
	return enum.Name
}
