package jsondoc_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/adk/adk/pkg/jsondoc"
)

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

func document(t failer, text string) *jsondoc.Document {
	t.Helper()
	doc, err := jsondoc.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return doc
}

func patched(t failer, text, patch string) (string, error) {
	t.Helper()
	ops, err := jsondoc.DecodePatch(document(t, patch))
	if err != nil {
		return "", err
	}
	result, err := document(t, text).Apply(ops)
	if err != nil {
		return "", err
	}
	return result.Text, nil
}

func add(path, value string) string {
	return fmt.Sprintf(`{"op":"add","path":%q,"value":%s}`, path, value)
}
func remove(path string) string   { return fmt.Sprintf(`{"op":"remove","path":%q}`, path) }
func move(from, to string) string { return fmt.Sprintf(`{"op":"move","from":%q,"path":%q}`, from, to) }
func copyOp(from, to string) string {
	return fmt.Sprintf(`{"op":"copy","from":%q,"path":%q}`, from, to)
}
func batch(ops ...string) string { return "[" + strings.Join(ops, ",") + "]" }

func TestApplyKeepsLayout(t *testing.T) {
	long := `"` + strings.Repeat("x", 120) + `"`
	for name, c := range map[string]struct{ doc, patch, want string }{
		"one word":                {" {\"a\" :\t1.50, \"b\":\"\\u00e9\"}\n\n", add("/a", `2`), " {\"a\" :\t2, \"b\":\"\\u00e9\"}\n\n"},
		"compact":                 {`{"a":1}`, add("/b", `{"z": [1, 2], "y": null}`), `{"a":1,"b":{"z":[1,2],"y":null}}`},
		"spaced":                  {`{"a": 1}`, add("/b", `{"z":[1,2]}`), `{"a": 1, "b": {"z": [1, 2]}}`},
		"padded":                  {`{ "a": 1 }`, add("/b", `{"z":[1]}`), `{ "a": 1, "b": { "z": [1] } }`},
		"indented":                {"{\n    \"a\": 1\n}", add("/b", `{"z":[1],"e":{}}`), "{\n    \"a\": 1,\n    \"b\": {\n        \"z\": [\n            1\n        ],\n        \"e\": {}\n    }\n}"},
		"tabs and CRLF":           {"{\r\n\t\"a\": []\r\n}\r\n", add("/a/-", `1`), "{\r\n\t\"a\": [\r\n\t\t1\r\n\t]\r\n}\r\n"},
		"CR":                      {"{\r \"a\": 1\r}", add("/b", `[1]`), "{\r \"a\": 1,\r \"b\": [\r  1\r ]\r}"},
		"one-line neighbour":      {"[\n  {\"a\": 1}\n]", add("/0", `{"b":2,"c":[3]}`), "[\n  {\"b\": 2, \"c\": [3]},\n  {\"a\": 1}\n]"},
		"multi-line neighbour":    {"[\n  {\n    \"a\": [1]\n  }\n]", add("/-", `{"a":[2,3]}`), "[\n  {\n    \"a\": [1]\n  },\n  {\n    \"a\": [2, 3]\n  }\n]"},
		"cuddled":                 {"[{\n  \"a\": 1\n}]", add("/-", `{"a":2}`), "[{\n  \"a\": 1\n}, {\n  \"a\": 2\n}]"},
		"short in a mixed file":   {"{\n  \"a\": [1]\n}", add("/b", `[2]`), "{\n  \"a\": [1],\n  \"b\": [2]\n}"},
		"long in a mixed file":    {"{\n  \"a\": [1]\n}", add("/b", "["+long+"]"), "{\n  \"a\": [1],\n  \"b\": [\n    " + long + "\n  ]\n}"},
		"like what it replaces":   {"{\n  \"a\": [1],\n  \"b\": [\n    2\n  ]\n}", add("/b", `[3]`), "{\n  \"a\": [1],\n  \"b\": [\n    3\n  ]\n}"},
		"records get a line each": {"{\n  \"a\": [1]\n}", add("/b", `[{"c":2}]`), "{\n  \"a\": [1],\n  \"b\": [\n    {\"c\": 2}\n  ]\n}"},
		"commas first":            {"[ 1\n, 2\n]", add("/-", `3`), "[ 1\n, 2\n, 3\n]"},
		"remove first":            {"[\n  1,\n  2\n]", remove("/0"), "[\n  2\n]"},
		"remove last":             {"{\n  \"a\": 1,\n\n  \"b\": 2\n}", remove("/b"), "{\n  \"a\": 1\n}"},
		"remove only":             {"{\"a\": [\n  1\n]}", remove("/a/0"), `{"a": []}`},
		"rename in place":         {"{\"a\" : [1,  2], \"b\": 2}", move("/a", "/c"), "{\"c\" : [1,  2], \"b\": 2}"},
		"move over a member":      {`{"a":1,"b":2,"c":3}`, move("/a", "/c"), `{"b":2,"c":1}`},
		"move deeper":             {"{\n  \"a\": [\n    1\n  ],\n  \"b\": {}\n}", move("/a", "/b/a"), "{\n  \"b\": {\n    \"a\": [\n      1\n    ]\n  }\n}"},
		"edit, then move up":      {"{\n  \"b\": {\n    \"a\": [\n      1\n    ]\n  }\n}", batch(add("/b/a/-", "2"), move("/b/a", "")), "[\n  1,\n  2\n]"},
		"copy is independent":     {`{"a":[1]}`, batch(copyOp("/a", "/b"), add("/b/-", "2")), `{"a":[1],"b":[1,2]}`},
		"new root":                {"{\n  \"a\": 1\n}\n", add("", `{"b":2}`), "{\n  \"b\": 2\n}\n"},
		"empty, open root":        {"{\n}\n", add("/a", `[1]`), "{\n  \"a\": [\n    1\n  ]\n}\n"},
		"no HTML escapes":         {`{"<":"&"}`, add("/>", `"<a&b>"`), `{"<":"&",">":"<a&b>"}`},
		"numbers as spelled":      {`[]`, add("/-", `[1.0,1e400,12345678901234567890123]`), `[[1.0,1e400,12345678901234567890123]]`},
		"1 equals 1.0":            {`[1]`, `{"op":"test","path":"/0","value":1.0}`, `[1]`},
		"append by index":         {`[7]`, add("/1", `null`), `[7,null]`},
	} {
		t.Run(name, func(t *testing.T) {
			if got, err := patched(t, c.doc, c.patch); err != nil || got != c.want {
				t.Errorf("got %v\n%s\nwant\n%s", err, got, c.want)
			}
		})
	}
}

func TestApplyRefuses(t *testing.T) {
	deep := strings.Repeat("[", 200) + strings.Repeat("]", 200)
	for _, c := range []struct {
		doc, patch, want string
		limit            bool
	}{
		{doc: `[7]`, patch: add("/00", "1"), want: `operation 0, at "/00": the document is an array, and "00" is not an index`},
		{doc: `[7]`, patch: remove("/-1"), want: `"-1" is not an index`},
		{doc: `[7]`, patch: remove("/-"), want: `past the end`},
		{doc: `[7]`, patch: batch(add("/1", "1"), add("/3", "1")), want: `operation 1, at "/3": "3" is past the end of the document, an array of length 2`},
		{doc: `{}`, patch: add("/a/b", "1"), want: `the document has no member "a"`},
		{doc: `{"a/b":1}`, patch: add("/a~1b/c", "1"), want: `"/a~1b" is a number`},
		{doc: `{}`, patch: add("a", "1"), want: `not a JSON pointer`},
		{doc: `{}`, patch: add("/~2", "1"), want: `not a JSON pointer`},
		{doc: `{}`, patch: remove(""), want: `cannot be removed`},
		{doc: `{"a":{}}`, patch: move("/a", "/a/b"), want: `into itself`},
		{doc: `{}`, patch: `{"op":"test","path":"/a","value":null}`, want: `no member "a"`},
		{doc: `{"a":null}`, patch: `{"op":"test","path":"/a"}`, want: `test needs a "value"`},
		{doc: `{"a":1}`, patch: `{"op":"test","path":"/a","value":"1"}`, want: `expected "1" and found 1`},
		{doc: `{}`, patch: `{"op":"Add","path":"/a","value":1}`, want: `"Add" is not an operation`},
		{doc: `{}`, patch: `{"OP":"add","path":"/a","value":1}`, want: `needs "op"`},
		{doc: `{}`, patch: `{"op":"copy","path":"/a","from":null}`, want: `needs "from"`},
		{doc: `{}`, patch: `[null]`, want: `not null`},
		{doc: `["` + strings.Repeat("x", 1000) + `"]`, patch: batch(strings.Repeat(copyOp("", "/-")+",", 60) + remove("/0")), want: `limit of 4 MiB`, limit: true},
		{doc: deep, patch: add(strings.Repeat("/0", 199), deep), want: `256 levels`, limit: true},
		{doc: batch(deep, deep), patch: move("/1", strings.Repeat("/0", 199)), want: `256 levels`, limit: true},
		{doc: "{\n" + strings.Repeat(" ", 1<<20) + `"a":1}`, patch: add("/a", batch(strings.Repeat("1,", 40)+"1")), want: `64 MiB`, limit: true},
	} {
		_, err := patched(t, c.doc, c.patch)
		refusal, ok := errors.AsType[*jsondoc.PatchError](err)
		if !ok || !strings.Contains(err.Error(), c.want) || refusal.Limit != c.limit {
			t.Errorf("%.80s: got %v, want %s", c.patch, err, c.want)
		}
	}
}

func TestApplyToALongArray(t *testing.T) {
	const count = 10_000
	var ops []jsondoc.Op
	for i := range count {
		ops = append(ops, jsondoc.Add("/0", count-1-i))
	}
	var want []string
	for i := range count / 2 {
		ops = append(ops, jsondoc.Remove(jsondoc.JoinPointer("", i)))
		want = append(want, fmt.Sprint(2*i+1))
	}
	if got, err := document(t, "[]").Apply(ops); err != nil || got.Text != batch(want...) {
		t.Errorf("the odd numbers did not remain: %v", err)
	}
}

func TestCanonical(t *testing.T) {
	got := jsondoc.Canonical(document(t, `{"é": null, "b": [1, 1.0, 7e2, 0.10, 1E16, 0.00000015, 18446744073709551617, 10e999],
		"a": "\u003c\/\u001F\n\u2028\u007f", "B": {}}`).Root)
	want := `{"B":{},"a":"</\u001f\n` + "\u2028\x7f" + `","b":[1,1.0,700.0,0.1,1e+16,1.5e-7,18446744073709551617,1e1000],"é":null}`
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzApply(f *testing.F) {
	f.Add("{\n  \"a\": [1, {}]\n}", batch(move("/a/1", "/b"), copyOp("", "/b/c"), add("/a/0", `{"x":[]}`), remove("/a")))
	f.Add(`[[]]`, `{"op":"test","path":"/0","value":[]}`)
	f.Fuzz(func(t *testing.T, text, patch string) {
		for _, input := range []string{text, patch} {
			if _, err := jsondoc.Parse([]byte(input)); err != nil {
				return
			}
		}
		if result, err := patched(t, text, patch); err == nil {
			checkDiff(t, document(t, text), document(t, result))
		} else if refusal, ok := errors.AsType[*jsondoc.PatchError](err); !ok || refusal.Reason == "" {
			t.Fatalf("unexplained refusal: %v", err)
		}
	})
}
