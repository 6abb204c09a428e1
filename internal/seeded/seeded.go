// Package seeded runs property tests the same way every time.
package seeded

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Check is rapid.Check from a fixed seed, unless -rapid.seed gives another.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	Default(t, "rapid.seed", "1")
	rapid.Check(t, property)
}

// Default sets one of rapid's flags, unless the command line has.
func Default(t *testing.T, name, value string) {
	t.Helper()
	if setting := flag.Lookup(name); setting.Value.String() == setting.DefValue {
		if err := setting.Value.Set(value); err != nil {
			t.Fatal(err)
		}
	}
}
