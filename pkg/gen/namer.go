package gen

import (
	"strconv"
	"strings"
)

// namer hands out each name once.
type namer struct {
	separator string
	// repeats counts the claims on each name, so that a thousand clashes take a thousand steps.
	repeats map[string]int
}

func newNamer(separator string, reserved ...string) *namer {
	n := &namer{separator, map[string]int{"": 1}}
	for _, name := range reserved {
		n.reserve(name)
	}
	return n
}

func (n *namer) reserve(name string) { n.repeats[name] = max(n.repeats[name], 1) }

// claim returns name or, if that is taken or empty, name with the next free number.
func (n *namer) claim(name string) string {
	free := name
	for n.repeats[free] > 0 {
		n.repeats[name]++
		free = strings.TrimSuffix(name, n.separator) + n.separator + strconv.Itoa(n.repeats[name])
	}
	n.repeats[free] = 1
	return free
}
