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
func Refs(record any, visit func(Ref)) { refs(reflect.ValueOf(record), &field{}, visit) }

func refs(v reflect.Value, holder *field, visit func(Ref)) {
	switch v.Kind() {
	case reflect.Pointer:
		refs(v.Elem(), holder, visit)
	case reflect.Slice:
		for i := range v.Len() {
			refs(v.Index(i), holder, visit)
		}
	case reflect.Struct:
		for _, f := range fieldsInUse(v, holder.shapeOf(v)) {
			switch value := v.FieldByIndex(f.Index); {
			case f.ref == "":
				refs(value, f, visit)
			case !value.IsZero():
				names(value, f, v, visit)
			}
		}
	}
}

// fieldsInUse leaves out the forms that a variant does not take, which most of a script's fields are.
func fieldsInUse(record reflect.Value, s *shape) []*field {
	if !s.union || !record.CanAddr() {
		return s.referring
	}
	kind := record.Addr().Interface().(interface{ kind() string }).kind()
	if kind == "" {
		return s.referring
	}
	i := slices.IndexFunc(s.referring, func(f *field) bool { return f.name == kind })
	if i < 0 {
		return nil
	}
	return s.referring[i : i+1]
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
