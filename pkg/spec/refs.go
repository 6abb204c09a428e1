package spec

import (
	"reflect"
	"slices"
)

// Ref is a name, written in one place, of something that is declared in another.
type Ref struct {
	Origin
	// Kind is tool, stage, key, phase, fragment or skill.
	Kind string
	Name string
}

// Refs calls visit for each name that a record refers to, at any depth, in the order of
// its fields. The record is one of this package's, a pointer to one, or a slice of them.
// Maps are left out: the keys of a "set", and the fragments of an Agent.
func Refs(record any, visit func(Ref)) { refs(reflect.ValueOf(record), visit) }

func refs(v reflect.Value, visit func(Ref)) {
	switch v.Kind() {
	case reflect.Pointer:
		refs(v.Elem(), visit)
	case reflect.Slice:
		for i := range v.Len() {
			refs(v.Index(i), visit)
		}
	case reflect.Struct:
		for _, f := range fieldsInUse(v) {
			switch value := v.FieldByIndex(f.Index); {
			case f.ref == "":
				refs(value, visit)
			case !value.IsZero():
				names(value, f, v, visit)
			}
		}
	}
}

// fieldsInUse leaves out the forms that a variant does not take, which most of a script's fields are.
func fieldsInUse(record reflect.Value) []*field {
	s := shapeOf(record.Type())
	if !s.union || !record.CanAddr() {
		return s.fields
	}
	i := slices.Index(s.fields, s.byName[record.Addr().Interface().(interface{ kind() string }).kind()])
	if i < 0 {
		return s.fields
	}
	return s.fields[i : i+1]
}

func (v *Variant) kind() string { return v.Kind }

func names(value reflect.Value, f *field, record reflect.Value, visit func(Ref)) {
	if !record.CanAddr() {
		copied := reflect.New(record.Type()).Elem()
		copied.Set(record)
		record = copied
	}
	at := record.Addr().Interface().(interface{ At(string) Origin }).At(f.name)
	switch value.Kind() {
	case reflect.String:
		visit(Ref{at.Index(0), f.ref, value.String()}) // a tuple's name comes first
	case reflect.Slice:
		for i := range value.Len() {
			visit(Ref{at.Index(i), f.ref, value.Index(i).String()})
		}
	}
}
