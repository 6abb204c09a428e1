package spec

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/adk/adk/pkg/jsondoc"
)

// Encode writes one of this package's records as compact JSON that decodes to the
// same record. Fields come in the order declared, and those at their default are left out.
func Encode(record any) json.RawMessage { return encode(nil, reflect.ValueOf(record)) }

func encode(text []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Pointer:
		return encode(text, v.Elem())
	case reflect.Struct:
		return encodeRecord(text, v)
	case reflect.Slice:
		text = append(text, '[')
		for i := range v.Len() {
			text = encode(separate(text), v.Index(i))
		}
		return append(text, ']')
	case reflect.Map:
		entries := map[string]reflect.Value{}
		for key, entry := range v.Seq2() {
			entries[key.String()] = entry
		}
		text = append(text, '{')
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			text = encodeMember(text, key, entries[key])
		}
		return append(text, '}')
	case reflect.Uint32, reflect.Uint64:
		return strconv.AppendUint(text, v.Uint(), 10)
	case reflect.Float64:
		return strconv.AppendFloat(text, v.Float(), 'g', -1, 64)
	default:
		return append(text, jsondoc.Compact(v.Interface())...)
	}
}

func encodeRecord(text []byte, v reflect.Value) []byte {
	s := shapeOf(v.Type())
	switch {
	case s.union:
		kind := v.FieldByName("Kind").String()
		if f := s.byName[kind]; f != nil && f.Type != unitType {
			return append(encodeMember(append(text, '{'), kind, v.FieldByIndex(f.Index)), '}')
		}
		return append(text, jsondoc.Compact(kind)...)
	case s.tuple:
		text = append(text, '[')
		for _, f := range s.fields {
			text = encode(separate(text), v.FieldByIndex(f.Index))
		}
		return append(text, ']')
	}
	written := writtenFields(v, s)
	if s.shorthand && len(written) == 1 {
		return encode(text, v.FieldByIndex(written[0].Index))
	}
	text = append(text, '{')
	for _, f := range written {
		text = encodeMember(text, f.name, v.FieldByIndex(f.Index))
	}
	return append(text, '}')
}

func writtenFields(v reflect.Value, s *shape) []*field {
	kind := ""
	if s.tagged {
		kind = v.FieldByIndex(s.fields[0].Index).String()
	}
	return slices.DeleteFunc(slices.Clone(s.fields), func(f *field) bool {
		value := v.FieldByIndex(f.Index)
		switch {
		case f.requiredIn(kind):
			return false
		case !f.presentIn(kind):
			return true
		case f.defaultValue.IsValid():
			return value.Equal(f.defaultValue) || f.enum != nil && value.IsZero()
		case value.Kind() == reflect.Slice || value.Kind() == reflect.Map:
			return value.Len() == 0
		}
		return value.IsZero()
	})
}

func encodeMember(text []byte, key string, value reflect.Value) []byte {
	text = append(separate(text), jsondoc.Compact(key)...)
	return encode(append(text, ':'), value)
}

// separate adds a comma unless text has just opened an array or an object.
func separate(text []byte) []byte {
	if last := text[len(text)-1]; last == '[' || last == '{' {
		return text
	}
	return append(text, ',')
}
