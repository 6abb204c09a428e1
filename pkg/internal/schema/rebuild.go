package schema

import (
	"maps"
	"slices"
	"strconv"
)

// A builder writes the copy of an inspected schema that the library sees.
type builder struct {
	numbers map[string]int // of each reference's target among the copy's definitions
	targets []*part
}

func (in *inspector) rebuild() (root *part, text any) {
	refs := slices.Sorted(maps.Keys(in.targets))
	b := builder{numbers: map[string]int{}}
	for i, ref := range refs {
		b.numbers[ref], b.targets = i, append(b.targets, &part{ref: ref})
	}
	definitions := map[string]any{}
	for i, ref := range refs {
		definitions[strconv.Itoa(i)] = b.schema(in.targets[ref], b.targets[i])
	}
	root = &part{}
	text = b.schema(in.root, root)
	if object, ok := text.(map[string]any); ok {
		object["definitions"] = definitions
	}
	return root, text
}

func (b *builder) schema(value any, p *part) any {
	object, ok := value.(map[string]any)
	if !ok {
		return value
	}
	if ref, ok := object["$ref"].(string); ok { // in draft 7, a reference stands alone
		p.inPlace = append(p.inPlace, b.targets[b.numbers[ref]])
		return map[string]any{"$ref": "#/definitions/" + strconv.Itoa(b.numbers[ref])}
	}
	copied := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		switch k := keywords[name]; {
		case k.operand >= one:
			copied[name] = b.subschemas(name, object[name], p)
		case k.operand > library:
			copied[name] = object[name]
		}
	}
	if name, ok := object["type"].(string); ok && name != "null" && object["nullable"] == true {
		copied["type"] = []any{name, "null"} // as Gemini's own schemas say it
	}
	p.unique = object["uniqueItems"] == true
	return copied
}

func (b *builder) subschemas(name string, value any, p *part) any {
	k := keywords[name]
	sub := func(member string, value any) any { return b.schema(value, p.add(name, member, k.inPlace)) }
	if elements, ok := value.([]any); ok {
		copied := make([]any, len(elements))
		for i, element := range elements {
			copied[i] = sub("", element)
		}
		return copied
	}
	if k.operand < table {
		return sub("", value)
	}
	copied := map[string]any{}
	members := value.(map[string]any)
	for _, member := range slices.Sorted(maps.Keys(members)) {
		copied[member] = sub(member, members[member])
	}
	return copied
}
