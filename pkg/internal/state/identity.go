package state

import (
	"encoding/json"
	"math/big"

	"github.com/adk/adk/pkg/jsondoc"
)

// Identity is Text with one spelling for each number, so that 1 and 1.0 name the same thing.
func (c Cell) Identity() string {
	if !c.Present() {
		return ""
	}
	return Holding(respelled(c.Value())).Text()
}

func respelled(value any) any {
	switch value := value.(type) {
	case json.Number:
		return decimal(value)
	case []any:
		list := make([]any, len(value))
		for i, element := range value {
			list[i] = respelled(element)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(value))
		for key, member := range value {
			object[key] = respelled(member)
		}
		return object
	}
	return value
}

// decimal keeps every digit. A number outside a float's range, whose expansion could be huge, stays as it is.
func decimal(n json.Number) json.Number {
	const longest = 400
	if jsondoc.Equal(n, json.Number("0")) {
		return "0"
	}
	if float, err := n.Float64(); err != nil || float == 0 || len(n) > longest {
		return n
	}
	exact, ok := new(big.Rat).SetString(string(n))
	if !ok {
		return n
	}
	places, _ := exact.FloatPrec()
	return json.Number(exact.FloatString(places))
}
