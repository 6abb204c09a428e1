package spec

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/adk/adk/pkg/jsondoc"
)

// Decode reads one of this package's records, such as a Guard, a Scenario or a Command,
// and reports every fault. The record may be incomplete unless all are warnings.
func Decode[Record any](node *jsondoc.Node) (*Record, Faults) {
	var d decoder
	record := new(Record)
	d.value(node, reflect.ValueOf(record).Elem(), &field{})
	return record, d.faults
}

type decoder struct {
	faults   Faults
	inScript bool
}

func (d *decoder) invalid(node *jsondoc.Node, format string, args ...any) *Fault {
	d.faults = append(d.faults, Origin{node}.Fault(RuleInvalidSpec, format, args...))
	return &d.faults[len(d.faults)-1]
}

// is reports a fault unless node has the wanted type.
func (d *decoder) is(node *jsondoc.Node, want jsondoc.Kind) bool {
	if node.Kind != want {
		d.invalid(node, "%s must be %s, not %s", label(node), want, node.Kind)
	}
	return node.Kind == want
}

// label names a value as its author would.
func label(node *jsondoc.Node) string {
	switch {
	case node.Parent == nil:
		return "the value"
	case node.Parent.Kind == jsondoc.Array:
		return "an entry of " + label(node.Parent)
	}
	return "'" + node.Key + "'"
}

func (d *decoder) value(node *jsondoc.Node, target reflect.Value, f *field) {
	switch target.Kind() {
	case reflect.Interface:
		*target.Addr().Interface().(*any) = node.Value()
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		d.value(node, target.Elem(), f)
	case reflect.Struct:
		d.record(node, target, f.shapeOf(target))
	case reflect.Slice:
		d.list(node, target, f)
	case reflect.Map:
		d.table(node, target, f)
	case reflect.String:
		if d.is(node, jsondoc.String) {
			d.choice(node, f.enum)
			target.SetString(node.Text)
		}
	case reflect.Bool:
		target.SetBool(d.is(node, jsondoc.Bool) && node.Text == "true")
	default:
		if !d.is(node, jsondoc.Number) {
			return
		}
		if err := setScalar(target, node.Text); err != nil {
			d.invalid(node, "%s must be %v", label(node), err)
		}
	}
}

func (d *decoder) choice(node *jsondoc.Node, choices []string) {
	if choices != nil && !slices.Contains(choices, node.Text) {
		d.invalid(node, "%s cannot be '%s'; it is one of %s", label(node), node.Text, strings.Join(choices, ", ")).Known = choices
	}
}

// setScalar stores text in target. Its error says what the text must be.
func setScalar(target reflect.Value, text string) error {
	switch target.Kind() {
	case reflect.String:
		target.SetString(text)
	case reflect.Bool:
		target.SetBool(text == "true")
	case reflect.Float64:
		number, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return errors.New("a number that fits in 64 bits")
		}
		target.SetFloat(number)
	default:
		bits := target.Type().Bits()
		number, err := strconv.ParseUint(text, 10, bits)
		if err != nil {
			return fmt.Errorf("a whole number from 0 to %d, with no point or exponent", uint64(math.MaxUint64)>>(64-bits))
		}
		target.SetUint(number)
	}
	return nil
}

func (d *decoder) list(node *jsondoc.Node, target reflect.Value, f *field) {
	if !d.is(node, jsondoc.Array) {
		return
	}
	if f.pair && len(node.Children) != 2 {
		d.invalid(node, "%s must have exactly two entries, not %d", label(node), len(node.Children))
	}
	target.Grow(len(node.Children))
	target.SetLen(len(node.Children))
	for i, child := range node.Children {
		d.value(child, target.Index(i), f)
	}
}

func (d *decoder) table(node *jsondoc.Node, target reflect.Value, f *field) {
	if !d.is(node, jsondoc.Object) {
		return
	}
	if free, ok := target.Addr().Interface().(*map[string]any); ok {
		*free = node.Value().(map[string]any)
		return
	}
	target.Set(reflect.MakeMapWithSize(target.Type(), len(node.Children)))
	for _, child := range node.Children {
		entry := reflect.New(target.Type().Elem()).Elem()
		d.value(child, entry, f)
		target.SetMapIndex(reflect.ValueOf(child.Key), entry)
	}
}
