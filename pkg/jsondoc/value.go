package jsondoc

import (
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strings"
)

// KindOf returns the JSON type of a value of the types that Node.Value returns.
func KindOf(value any) Kind {
	switch value.(type) {
	case bool:
		return Bool
	case json.Number:
		return Number
	case string:
		return String
	case []any:
		return Array
	case map[string]any:
		return Object
	}
	return Null
}

// Equal compares two values of the types that Node.Value returns. Key order does
// not matter, and numbers compare exactly, by value: 4 equals 4.0 and 40e-1.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case json.Number:
		b, ok := b.(json.Number)
		return ok && (a == b || (!isCounting(a) || !isCounting(b)) && normalNumber(a) == normalNumber(b))
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, Equal)
	case nil, bool, string:
		return a == b
	}
	return false
}

// isCounting reports whether n is plain digits with no leading zero. Two such are equal only if spelled alike.
func isCounting(n json.Number) bool {
	return n != "" && n[0] != '0' && !strings.ContainsFunc(string(n), func(r rune) bool { return r < '0' || r > '9' })
}

// normalNumber spells equal numbers alike, without ever expanding an exponent.
func normalNumber(n json.Number) string {
	const longestExponent = 64 // parsing a longer one would take quadratic time
	unsigned := strings.TrimPrefix(string(n), "-")
	mantissa, exponent, _ := strings.Cut(strings.ToLower(unsigned), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	significant := strings.TrimRight(digits, "0")
	if significant == "" {
		return "0"
	}
	if len(exponent) > longestExponent {
		return string(n)
	}
	power, _ := new(big.Int).SetString(exponent, 10)
	if power == nil {
		power = new(big.Int)
	}
	power.Add(power, big.NewInt(int64(len(digits)-len(significant)-len(fraction))))
	return string(n[:len(n)-len(unsigned)]) + significant + "e" + power.String()
}
