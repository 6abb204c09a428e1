// Package state is an agent's flat map of JSON values, and the pure functions over it:
// expressions, templates and the looser equality that corrections use.
// Start with [State]. names.go has every key and prefix that the runtime gives a meaning.
package state

import (
	"maps"
	"slices"
	"strings"
)

// Key is a name that a compiled spec mentions, so reading it needs no hashing.
type Key int32

const noKey Key = -1

// Keys numbers the names of one program. It is read-only once that is compiled.
type Keys struct {
	index    map[string]Key
	names    []string
	fallback []Key
}

// Intern returns the key for name, adding it if it is new.
func (k *Keys) Intern(name string) Key {
	if key, ok := k.index[name]; ok {
		return key
	}
	if k.index == nil {
		k.index = make(map[string]Key, 32)
	}
	key := Key(len(k.names))
	k.index[name], k.names, k.fallback = key, append(k.names, name), append(k.fallback, noKey)
	if bare, ok := strings.CutPrefix(name, Derived); ok && !strings.Contains(bare, ":") {
		bareKey := k.Intern(bare)
		k.fallback[bareKey] = key
	}
	return key
}

// Find returns the key for name, if it has one.
func (k *Keys) Find(name string) (Key, bool) {
	key, ok := k.index[name]
	return key, ok
}

// Name is the inverse of Intern.
func (k *Keys) Name(key Key) string { return k.names[key] }

// Len is the number of keys; they run from 0.
func (k *Keys) Len() int { return len(k.names) }

// Cell holds a JSON value or, when zero, none. A stored null is a value.
type Cell struct{ value any }

type null struct{}

// Holding returns a cell with this value.
func Holding(value any) Cell {
	if value == nil {
		return Cell{null{}}
	}
	return Cell{value}
}

// Present reports whether the cell has a value.
func (c Cell) Present() bool { return c.value != nil }

// Value returns the value, and nil for null and none alike.
func (c Cell) Value() any {
	if _, isNull := c.value.(null); isNull {
		return nil
	}
	return c.value
}

// IsTrue reports whether the value is exactly true.
func (c Cell) IsTrue() bool {
	truth, _ := c.value.(bool)
	return truth
}

// State maps names to values. Values are shared between clones, so they are never modified.
type State struct {
	keys  *Keys
	cells []Cell
	other map[string]Cell // names that the spec does not mention

	// OnRead, if set, hears of each Read. A clone does not inherit it.
	OnRead func(key Key, presenceOnly bool)
}

// New returns an empty state.
func New(keys *Keys) State { return State{keys: keys, cells: make([]Cell, keys.Len())} }

// Clone returns an independent copy.
func (s *State) Clone() State {
	return State{keys: s.keys, cells: slices.Clone(s.cells), other: maps.Clone(s.other)}
}

// CopyFrom makes s a clone of other, reusing its memory.
func (s *State) CopyFrom(other *State) {
	s.keys, s.cells, s.other = other.keys, append(s.cells[:0], other.cells...), maps.Clone(other.other)
}

// Keys returns the table that s was made with.
func (s *State) Keys() *Keys { return s.keys }

// Get returns what is stored at key itself.
func (s *State) Get(key Key) Cell { return s.cells[key] }

// Put stores a cell; the zero Cell removes the key.
func (s *State) Put(key Key, cell Cell) { s.cells[key] = cell }

// Set stores a value.
func (s *State) Set(key Key, value any) { s.cells[key] = Holding(value) }

// Lookup is how guards read: what is stored at key or else, for a name with no prefix,
// the computed value of that name.
func (s *State) Lookup(key Key) Cell {
	switch cell := s.cells[key]; {
	case cell.Present():
		return cell
	case s.keys.fallback[key] != noKey:
		return s.cells[s.keys.fallback[key]]
	case len(s.other) > 0 && !strings.Contains(s.keys.names[key], ":"):
		return s.other[Derived+s.keys.names[key]]
	}
	return Cell{}
}

// Read is Lookup on behalf of a guard, which says whether it asks only if there is a value.
// A proof relies on hearing of every key that a guard's result depends on.
func (s *State) Read(key Key, presenceOnly bool) Cell {
	if s.OnRead != nil {
		s.OnRead(key, presenceOnly)
	}
	return s.Lookup(key)
}

// GetName is Get by name.
func (s *State) GetName(name string) Cell {
	if key, ok := s.keys.index[name]; ok {
		return s.cells[key]
	}
	return s.other[name]
}

// LookupName is Lookup by name.
func (s *State) LookupName(name string) Cell {
	cell := s.GetName(name)
	if cell.Present() || strings.Contains(name, ":") {
		return cell
	}
	return s.GetName(Derived + name)
}

// PutName is Put by name.
func (s *State) PutName(name string, cell Cell) {
	key, known := s.keys.index[name]
	switch {
	case known:
		s.cells[key] = cell
	case !cell.Present():
		delete(s.other, name)
	case s.other == nil:
		s.other = map[string]Cell{name: cell}
	default:
		s.other[name] = cell
	}
}

// Values returns everything that is stored.
func (s *State) Values() map[string]any {
	values := make(map[string]any, len(s.other))
	for name, cell := range s.other {
		values[name] = cell.Value()
	}
	for key, cell := range s.cells {
		if cell.Present() {
			values[s.keys.names[key]] = cell.Value()
		}
	}
	return values
}
