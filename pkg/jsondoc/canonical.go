package jsondoc

import (
	"encoding/json"
	"strings"

	"github.com/adk/adk/internal/plainjson"
)

// Canonical prints a value so that layout, key order, escapes and the spelling
// of floats make no difference: it is Compact, with each float in its shortest
// form. Nothing is dropped, so 1 and 1.0 differ, and an integer keeps all its digits.
func Canonical(n *Node) string { return Compact(canonicalNumbers(n.Value())) }

func canonicalNumbers(value any) any {
	switch value := value.(type) {
	case json.Number:
		return canonicalNumber(value)
	case []any:
		for i, element := range value {
			value[i] = canonicalNumbers(element)
		}
	case map[string]any:
		for key, member := range value {
			value[key] = canonicalNumbers(member)
		}
	}
	return value
}

func canonicalNumber(n json.Number) json.Number {
	if !strings.ContainsAny(string(n), ".eE") {
		return n
	}
	f, err := n.Float64()
	if err != nil { // too large for a float
		return json.Number(normalNumber(n))
	}
	return plainjson.Float(f)
}
