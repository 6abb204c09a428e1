package filter

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/adk/adk/pkg/jsondoc"
)

// outline gives each value's name with its content, or with the place of its fault.
func outline(text io.Reader) (parts []string) {
	for in := range valuesOf("f", text) {
		switch in.parse(); {
		case in.err != nil:
			parts = append(parts, in.Source+" limit")
		case in.Syntax != nil:
			parts = append(parts, fmt.Sprintf("%s !%d:%d", in.Source, in.Syntax.Line, in.Syntax.Column))
		default:
			parts = append(parts, in.Source+" "+jsondoc.Compact(in.Doc.Root.Value()))
		}
	}
	return parts
}

var splitCases = map[string]string{
	"":                                   `f !1:1`,
	"\n\n {\n\"a\": [\n1]}\n\n":          `f {"a":[1]}`,
	"1 true\"a\"[]{}":                    `f:1 1|f:1 true|f:1 "a"|f:1 []|f:1 {}`,
	"[\n1\n]\n\n{\n}":                    `f:1 [1]|f:5 {}`,
	"[\n1\n]\n\"turn\"\n":                `f:1 [1]|f:4 "turn"`,
	"[1]\r\n\r\n[2]\r[3]":                `f:1 [1]|f:3 [2]|f:4 [3]`,
	`["]\"","\\"] ["é"] [,]`:             `f:1 ["]\"","\\"]|f:1 ["é"]|f:1 !1:21`,
	"\xef\xbb\xbf{}":                     `f {}`,
	"\xff\xfe1\x00\n\x002\x00":           `f:1 1|f:2 2`,
	"\xfe\xff\x00[\x00]":                 `f []`,
	"{}\n{\"a\":\"cut\n[3]":              `f:1 {}|f:2 !2:10|f:3 [3]`,
	"{}\n{\"a\":\n[3]\n[4]":              `f:1 {}|f:2 !2:6|f:3 [3]|f:4 [4]`,
	"{}\n[1,\n[3]":                       `f:1 {}|f:2 !2:4|f:3 [3]`,
	"{}\nnot json\n[3]":                  `f:1 {}|f:2 !2:2|f:3 [3]`,
	"{}\n{\"a\":1}}\n[3]":                `f:1 {}|f:2 {"a":1}|f:2 !2:8|f:3 [3]`,
	"{\"a\":1,\n{}\n[3]":                 `f:1 !1:8|f:2 {}|f:3 [3]`,
	"{\"a\":1,\n{\"b\":\"c\n[3]":         `f:1 !1:8|f:2 !2:8|f:3 [3]`,
	"{\"a\":1}}\n[2]":                    `f:1 {"a":1}|f:1 !1:8|f:2 [2]`,
	"[\n1\n]\n{\n\"a\":\"cut\n}\n[3]":    `f:1 [1]|f:4 !5:9`,
	"{\n \"a\": 1,\n}\n":                 `f !2:8`,
	"{\n \"a\": 1\n \"b\": [\n  {}\n ]}": `f !3:2`,
	"[\n{\"a\":1}\n{\"b\":2}\n]":         `f !3:1`,
	"{\n \"a\": 1},\n \"b\": 2\n}":       `f !2:9`,
	"{\n \"a\": 1}\n \"b\": 2\n}":        `f !3:2`,
	"{\"a\":1}}":                         `f !1:8`,
	"```json\n{\n \"a\": 1\n}\n```\n":    `f !1:1`,
	"```json\n{\"a\": 1}\n```\n":         `f !1:1`,
	"// why\n{\"a\": 1}\n":               `f !1:1`,
	"{\n}\n// the end\n":                 `f !3:1`,
	"{\n // a \" or }\n \"a\": 1\n}":     `f !2:2`,
	strings.Repeat("[", 257) + "\n[2]":   `f:1 limit|f:2 [2]`,
	"{}\n" + strings.Repeat("[", 257):    `f:1 {}|f:2 limit`,
}

func TestSplit(t *testing.T) {
	for text, want := range splitCases {
		if got := strings.Join(outline(strings.NewReader(text)), "|"); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestStreamGoesOnAfterAnOversizedLine(t *testing.T) {
	got := outline(strings.NewReader("1\n\"" + strings.Repeat("x", jsondoc.MaxBytes+4*chunkSize) + "\"\n3"))
	if want := []string{"f:1 1", "f:2 limit", "f:3 3"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzSplit(f *testing.F) {
	for text := range splitCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := outline(strings.NewReader(text))
		if len(got) == 0 {
			t.Fatal("no value and no error")
		}
		if slow := outline(iotest.OneByteReader(strings.NewReader(text))); !slices.Equal(got, slow) {
			t.Errorf("read at once: %q; byte by byte: %q", got, slow)
		}
		doc, err := jsondoc.Parse([]byte(text))
		if err != nil {
			return
		}
		value := jsondoc.Compact(doc.Root.Value())
		if !slices.Equal(got, []string{"f " + value}) {
			t.Errorf("one value gave %q", got)
		}
		if twice := outline(strings.NewReader(text + "\n" + text)); len(twice) != 2 || !strings.HasSuffix(twice[1], value) {
			t.Errorf("two values gave %q", twice)
		}
	})
}
