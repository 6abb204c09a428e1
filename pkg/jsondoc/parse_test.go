package jsondoc_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/adk/adk/pkg/jsondoc"
)

func TestParseNamesTheCauseAndPlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                      "line 1, column 1: the input is empty",
		"{\n  // note\n}":       "line 2, column 3: a comment",
		`{"a": 1 /* note */}`:   "line 1, column 9: a comment",
		"{\"a\": [1, 2,\r\n]}":  "line 1, column 12: a trailing comma",
		`{"a": 1,}`:             "line 1, column 8: a trailing comma",
		"```json\n{}\n```":      "line 1, column 1: a Markdown code fence",
		"{}\n```":               "line 2, column 1: a Markdown code fence",
		"{\"é\": 1,\r\"é\": 2}": `line 2, column 1: repeated key "é"`,
		`{"é": “x”}`:            "line 1, column 7: a “ quote",
		"{\"a\": \"caf\xe9\"}":  "line 1, column 11: the text is not UTF-8",
		"{\"a\": [1\n":          "line 1, column 9: the text ends in the middle",
		`{} {}`:                 "line 1, column 4: there is more text",
		`{1: 2}`:                "line 1, column 2:",
		`{"a":}`:                "line 1, column 6:",
		`[1}`:                   "line 1, column 3:",
	} {
		if _, err := jsondoc.Parse([]byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("Parse(%q) = %v, want %s", text, err, want)
		}
	}
}

func TestParseLimitsDepth(t *testing.T) {
	nested := func(depth int) []byte { return []byte(strings.Repeat("[", depth) + strings.Repeat("]", depth)) }
	if _, err := jsondoc.Parse(nested(jsondoc.MaxDepth)); err != nil {
		t.Fatal(err)
	}
	_, err := jsondoc.Parse(nested(jsondoc.MaxDepth + 1))
	if refusal, ok := errors.AsType[*jsondoc.SyntaxError](err); !ok || !refusal.Limit {
		t.Fatalf("got %v, want a limit", err)
	}
}

func TestParseLimitsNodes(t *testing.T) {
	dense := func(nodes int) []byte { return []byte("[0" + strings.Repeat(",0", nodes-2) + "]") }
	full, err := jsondoc.Parse(dense(jsondoc.MaxNodes))
	if err != nil {
		t.Fatal(err)
	}
	_, err = jsondoc.Parse(dense(jsondoc.MaxNodes + 1))
	if refusal, ok := errors.AsType[*jsondoc.SyntaxError](err); !ok || !refusal.Limit {
		t.Errorf("parsing: got %v, want a limit", err)
	}
	_, err = full.Apply([]jsondoc.Op{jsondoc.Add("/-", 0)})
	if refusal, ok := errors.AsType[*jsondoc.PatchError](err); !ok || !refusal.Limit {
		t.Errorf("patching: got %v, want a limit", err)
	}
}

func TestPointersAndPositions(t *testing.T) {
	padding := strings.Repeat("é", 2000)
	doc, err := jsondoc.Parse([]byte("{\r\n \"a/b\": [\"" + padding + "\", {\"c\\n\": 7}]}"))
	if err != nil {
		t.Fatal(err)
	}
	const pointer = "/a~1b/1/c\n"
	if node := doc.Root.Find(pointer); node.Text != "7" || node.Pointer() != pointer {
		t.Errorf("found %q at %q", node.Text, node.Pointer())
	}
	want := jsondoc.Position{Line: 2, Column: 2022}
	if got := doc.Locate(pointer); got != want {
		t.Errorf("Locate = %v, want %v", got, want)
	}
	if got := doc.Sub(doc.Root.Member("a/b")).Locate("/1/c\n"); got != want {
		t.Errorf("Locate in Sub = %v, want %v", got, want)
	}
	if doc.Root.Find("/a~1b/01") != nil {
		t.Error("a padded index was accepted")
	}
}

func TestEqualComparesNumbersByValue(t *testing.T) {
	for pair, want := range map[string]bool{
		`[4, 4.0]`: true, `[40e-1, 4]`: true, `[0, -0.0]`: true, `[1e9999999, 10E+9999998]`: true,
		`[{"a":[1],"b":2}, {"b":2.0,"a":[1.0]}]`: true,
		`[4, "4"]`:                               false, `[4, -4]`: false, `[9007199254740993, 9007199254740992]`: false,
		`[{"a":null}, {}]`: false, `[null, false]`: false, `["a", ["a"]]`: false,
	} {
		doc, err := jsondoc.Parse([]byte(pair))
		if err != nil {
			t.Fatal(err)
		}
		if got := jsondoc.Equal(doc.Root.Children[0].Value(), doc.Root.Children[1].Value()); got != want {
			t.Errorf("Equal%s = %v", pair, got)
		}
	}
}
