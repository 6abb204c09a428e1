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
func Compact(value any) string { return string(appendCompact(make([]byte, 0, 64), value)) }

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
		keys := slices.AppendSeq(make([]string, 0, len(value)), maps.Keys(value))
		slices.Sort(keys)
		for i, key := range keys {
			if i > 0 {
				text = append(text, ',')
			}
			text, _ = jsontext.AppendQuote(text, key)
			text = appendCompact(append(text, ':'), value[key])
		}
		return append(text, '}')
	}
	return append(text, "null"...)
}
