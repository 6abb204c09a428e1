package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A part is one subschema, with only what decides the cost of validating against it.
type part struct {
	ref        string // set if a reference leads here
	inPlace    []*part
	properties map[string]*part
	below      []*part // may apply to any member or element
	unique     bool

	size          int
	open, settled bool
}

func (p *part) add(keyword, member string, inPlace bool) *part {
	added := &part{}
	switch {
	case inPlace:
		p.inPlace = append(p.inPlace, added)
	case keyword != "properties":
		p.below = append(p.below, added)
	case p.properties == nil:
		p.properties = map[string]*part{member: added}
	default:
		p.properties[member] = added
	}
	return added
}

// measure refuses a schema that would never finish, or whose references multiply.
func (p *part) measure() *Problem {
	var parts []*part
	if p.expand(&parts) > maxExpanded && slices.ContainsFunc(parts, func(p *part) bool { return p.ref != "" }) {
		return &Problem{Reason: fmt.Sprintf("its references expand past the limit of %d subschemas", maxExpanded)}
	}
	for _, each := range parts {
		if loop := each.loop(); loop != nil {
			return &Problem{Reason: fmt.Sprintf("the reference '%s' leads back to itself without describing any value", loop.ref)}
		}
	}
	return nil
}

// expand counts subschemas as if references were written out. A recursive one counts once.
func (p *part) expand(parts *[]*part) int {
	if p.size == 0 {
		p.size, *parts = 1, append(*parts, p)
		size := 1
		for _, name := range slices.Sorted(maps.Keys(p.properties)) {
			size += p.properties[name].expand(parts)
		}
		for _, sub := range slices.Concat(p.inPlace, p.below) {
			size += sub.expand(parts)
		}
		p.size = min(size, maxExpanded+1)
	}
	return p.size
}

// loop finds a reference that is reached again before any part of the value is entered.
func (p *part) loop() *part {
	if p.open {
		return p
	}
	if p.settled {
		return nil
	}
	p.open = true
	for _, sub := range p.inPlace {
		if found := sub.loop(); found != nil {
			return found
		}
	}
	p.open, p.settled = false, true
	return nil
}

// affords spends the steps that validating value can take. A recursive schema may
// double them at each level of the value, which the schema alone does not show.
func (p *part) affords(value any, budget *int) bool {
	*budget--
	all := func(parts []*part, value any) bool {
		return !slices.ContainsFunc(parts, func(sub *part) bool { return !sub.affords(value, budget) })
	}
	switch value := value.(type) {
	case []any:
		if p.unique {
			*budget -= len(value) * len(value) / 256
		}
		*budget -= len(value)
		if slices.ContainsFunc(value, func(element any) bool { return !all(p.below, element) }) {
			return false
		}
	case map[string]any:
		*budget -= len(value) * (1 + len(p.properties)/256)
		for name, member := range value {
			if sub := p.properties[name]; sub != nil && !sub.affords(member, budget) || !all(p.below, member) {
				return false
			}
		}
	}
	return *budget >= 0 && all(p.inPlace, value)
}

// hugeNumber finds a number that the library would expand digit by digit, or panic on.
func hugeNumber(value any) (huge json.Number, found bool) {
	const mostDigits = 400
	var parts []any
	switch value := value.(type) {
	case json.Number:
		_, exponent, has := strings.Cut(strings.ToLower(string(value)), "e")
		power, err := strconv.Atoi(exponent)
		_, overflow := value.Float64()
		return value, len(value) > mostDigits || overflow != nil || has && (err != nil || power > mostDigits || power < -mostDigits)
	case []any:
		parts = value
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, value[name])
		}
	}
	for _, each := range parts {
		if huge, found = hugeNumber(each); found {
			return huge, true
		}
	}
	return "", false
}
