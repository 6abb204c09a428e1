// Package plainjson is encoding/json as this module wants it: <, > and & are not escaped,
// and a number keeps its digits.
package plainjson

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"strconv"
	"strings"
)

// NewEncoder writes each value with a newline after it.
func NewEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// Marshal returns compact text.
func Marshal(value any) ([]byte, error) { return MarshalIndent(value, "") }

// MarshalIndent returns text with one indent for each level, and no final newline.
func MarshalIndent(value any, indent string) ([]byte, error) {
	var text bytes.Buffer
	encoder := NewEncoder(&text)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(text.Bytes(), []byte("\n")), err
}

// Unmarshal reads the first value in text. A free-form number becomes a json.Number.
func Unmarshal(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// Float spells a finite float in its shortest form that still reads as a float:
// 700.0, 0.25, 1e+16, 1.5e-7.
func Float(f float64) json.Number {
	if size := math.Abs(f); size != 0 && (size < 1e-5 || size >= 1e16) {
		return json.Number(strings.Replace(strconv.FormatFloat(f, 'e', -1, 64), "e-0", "e-", 1))
	}
	text := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return json.Number(text)
}
