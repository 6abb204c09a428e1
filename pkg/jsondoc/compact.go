package jsondoc

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// Compact prints a value of the types that Node.Value returns, with no white
// space and with keys sorted. Numbers keep their spelling.
func Compact(value any) string { return string(appendCompact(nil, value)) }

func appendCompact(text []byte, value any) []byte {
	switch value := value.(type) {
	case bool:
		return strconv.AppendBool(text, value)
	case json.Number:
		return append(text, value...)
	case string:
		text, _ = jsontext.AppendQuote(text, value) // invalid UTF-8 becomes U+FFFD
		return text
	case []any:
		text = append(text, '[')
		for i, element := range value {
			if i > 0 {
				text = append(text, ',')
			}
			text = appendCompact(text, element)
		}
		return append(text, ']')
	case map[string]any:
		text = append(text, '{')
		for i, key := range slices.Sorted(maps.Keys(value)) {
			if i > 0 {
				text = append(text, ',')
			}
			text = appendCompact(append(appendCompact(text, key), ':'), value[key])
		}
		return append(text, '}')
	}
	return append(text, "null"...)
}
