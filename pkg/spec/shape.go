package spec

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// A shape is what the struct tags of one record type say. Decoding, encoding and
// the JSON Schema all read it, so a field is declared in one place.
//
// On the embedded Origin or Variant:
//
//	form         tuple: written as an array of its fields; shorthand: may be written as its
//	             first field alone; tagged: its first field selects the others;
//	             script: an unknown field anywhere inside is an error
//	unsupported  members that the format has elsewhere and this module refuses
//
// On a field:
//
//	spec     its name, then any of required, nullable, pair, and governs (losing it weakens a gate or a test)
//	in       the kinds of a tagged record that have it; a star marks those that require it
//	enum, default, alias, doc
//	ref      what its strings, or a map's keys, name: tool, stage, key, phase, fragment or skill
type shape struct {
	fields      []*field
	byName      map[string]*field
	unsupported []string
	// expected are the fields that have a default or may be required, and referring those that may hold a Ref.
	expected, referring []*field

	union, tuple, shorthand, tagged, script bool
}

type field struct {
	reflect.StructField
	name, alias  string
	ref          string
	enum, in     []string
	defaultValue reflect.Value
	held         *atomic.Pointer[shape]

	required, nullable, pair, governs bool
}

var (
	shapes      sync.Map
	originType  = reflect.TypeFor[Origin]()
	variantType = reflect.TypeFor[Variant]()
	unitType    = reflect.TypeFor[unit]()
)

func shapeOf(t reflect.Type) *shape {
	if known, ok := shapes.Load(t); ok {
		return known.(*shape)
	}
	s := &shape{byName: map[string]*field{}}
	s.add(t, nil)
	for _, f := range s.fields {
		if f.defaultValue.IsValid() || f.required || f.in != nil {
			s.expected = append(s.expected, f)
		}
		if f.ref != "" || holdsRecords(f.Type) {
			s.referring = append(s.referring, f)
		}
	}
	shapes.Store(t, s)
	return s
}

func holdsRecords(t reflect.Type) bool {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	return t.Kind() == reflect.Struct
}

// shapeOf is the shape of a record that the field holds. They are all of one type, so one look-up serves.
func (f *field) shapeOf(record reflect.Value) *shape {
	if f.held == nil { // no struct declares it
		return shapeOf(record.Type())
	}
	s := f.held.Load()
	if s == nil {
		s = shapeOf(record.Type())
		f.held.Store(s)
	}
	return s
}

func (s *shape) add(t reflect.Type, path []int) {
	for i := range t.NumField() {
		declared := t.Field(i)
		declared.Index = append(slices.Clone(path), i)
		switch {
		case declared.Type == originType || declared.Type == variantType:
			form := tagList(declared, "form")
			s.union, s.unsupported = declared.Type == variantType, tagList(declared, "unsupported")
			s.tuple, s.shorthand = slices.Contains(form, "tuple"), slices.Contains(form, "shorthand")
			s.tagged, s.script = slices.Contains(form, "tagged"), slices.Contains(form, "script")
		case declared.Anonymous:
			s.add(declared.Type, declared.Index)
		case declared.Tag != "":
			f := newField(declared)
			s.fields, s.byName[f.name] = append(s.fields, f), f
			if f.alias != "" {
				s.byName[f.alias] = f
			}
		}
	}
}

func newField(declared reflect.StructField) *field {
	words := tagList(declared, "spec")
	has := func(option string) bool { return slices.Contains(words[1:], option) }
	f := &field{
		held:        new(atomic.Pointer[shape]),
		StructField: declared, name: words[0], alias: declared.Tag.Get("alias"), ref: declared.Tag.Get("ref"),
		enum: tagList(declared, "enum"), in: tagList(declared, "in"),
		required: has("required"), pair: has("pair"), governs: has("governs"),
		nullable: has("nullable") || declared.Type.Kind() == reflect.Pointer,
	}
	if text, ok := declared.Tag.Lookup("default"); ok {
		f.defaultValue = reflect.New(declared.Type).Elem()
		_ = setScalar(f.defaultValue, text) // a test reads every default back
	}
	return f
}

func tagList(declared reflect.StructField, key string) []string {
	if text := declared.Tag.Get(key); text != "" {
		return strings.Split(text, ",")
	}
	return nil
}

// presentIn reports whether a record of this kind has the field. Untagged records have kind "".
func (f *field) presentIn(kind string) bool {
	return f.in == nil || slices.ContainsFunc(f.in, func(in string) bool { return strings.TrimSuffix(in, "*") == kind })
}

func (f *field) requiredIn(kind string) bool {
	return f.required || f.in != nil && slices.Contains(f.in, kind+"*")
}

// names lists the members that a record of this kind may have.
func (s *shape) names(kind string) []string {
	var names []string
	for _, f := range s.fields {
		if f.presentIn(kind) {
			names = append(names, f.name)
			if f.alias != "" {
				names = append(names, f.alias)
			}
		}
	}
	return names
}
