package schema

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/adk/adk/pkg/jsondoc"
)

func value(t *testing.T, text string) any {
	t.Helper()
	doc, err := jsondoc.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return doc.Root.Value()
}

func doubling(levels int) string {
	var definitions string
	for i := range levels {
		definitions += fmt.Sprintf(`"d%d":{"allOf":[{"$ref":"#/$defs/d%d"},{"$ref":"#/$defs/d%[2]d"}]},`, i, i+1)
	}
	return fmt.Sprintf(`{"$ref":"#/$defs/d0","$defs":{%s"d%d":{}}}`, definitions, levels)
}

var refused = map[string]string{
	`"object"`: "a schema must be an object, not a string",
	`{"properties":{"a/b":{"type":"strng"}}}`:                `/properties/a~1b/type: "strng" is not a type`,
	`{"properties":{"a":"string"}}`:                          "/properties/a: a schema must be an object",
	`{"required":true}`:                                      "/required: 'required' must be an array",
	`{"required":["a","a"]}`:                                 "'a' is listed twice",
	`{"enum":[1,1.0]}`:                                       "unique",
	`{"definitions":true}`:                                   "must be an object",
	`{"pattern":"("}`:                                        "/pattern: the pattern is no RE2",
	`{"patternProperties":{"(":{}}}`:                         "no RE2",
	`{"minLength":-1}`:                                       "whole number",
	`{"minLength":3,"maxLength":1}`:                          "cannot be greater",
	`{"multipleOf":0}`:                                       "greater than 0",
	`{"maximum":1e9999999}`:                                  "/maximum: the number 1e9999999 is out of range",
	`{"enum":[{"a":1e-9999999}]}`:                            "out of range",
	`{"$ref":"#"}`:                                           "leads back to itself",
	`{"properties":{"a":{"not":{"$ref":"#/properties/a"}}}}`: "leads back to itself",
	`{"$ref":"#/definitions/gone"}`:                          "leads nowhere",
	`{"$ref":"#/x","x":{"type":7}}`:                          "/x/type: 7 is not a type",
	doubling(60):                                             "expand past the limit",
	doubling(1200):                                           "pass the limit of 1000 targets",
}

func TestRefused(t *testing.T) {
	for text, want := range refused {
		problems := Check(value(t, text))
		if len(problems) != 1 || !strings.Contains(problems[0].Error(), want) {
			t.Errorf("%.80s: got %v, want %q", text, problems, want)
		}
		if _, err := Compile(value(t, text)); err == nil {
			t.Errorf("%.80s compiled", text)
		}
	}
}

func TestValidate(t *testing.T) {
	const tree = `{"type":"object","properties":{"next":{"$ref":"#"},"n":{"type":"integer"}}}`
	const forking = `{"properties":{"a":{"allOf":[{"$ref":"#"},{"$ref":"#"}]}}}`
	for _, c := range []struct{ schema, value, want string }{
		{`null`, `[1]`, ""},
		{tree, `{"next":{"n":4.0}}`, ""},
		{tree, `{"next":{"n":"4"}}`, "next.n: Invalid type. Expected: integer, given: string"},
		{tree, `{"n":1e9999999}`, "the number 1e9999999 is out of range"},
		{`{"required":["b","a"]}`, `{}`, "a is required; b is required"},
		{`{"properties":{"$ref":{"enum":["x"]},"id":{}}}`, `{"$ref":"y"}`, `$ref must be one of the following: "x"`},
		{`{"type":"string","nullable":true,"format":"date"}`, `null`, ""},
		{`{"dependencies":{"a":["b"]}}`, `{"a":1}`, "Has a dependency on b"},
		{forking, `{"a":{"a":{}}}`, ""},
		{forking, strings.Repeat(`{"a":`, 80) + "1" + strings.Repeat("}", 80), "validating the value would pass the limit of 1000000 steps"},
	} {
		compiled, err := Compile(value(t, c.schema))
		if err != nil {
			t.Fatal(c.schema, err)
		}
		got := ""
		if err := compiled.Validate(value(t, c.value)); err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s on %.40s: got %q, want %q", c.schema, c.value, got, c.want)
		}
	}
}

func TestNothingIsFetched(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Error("fetched", r.URL) }))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "other.json")
	if err := os.WriteFile(file, []byte(`{}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, ref := range []string{server.URL + "/s.json", "file://" + filepath.ToSlash(file), "other.json#/a"} {
		if _, err := Compile(map[string]any{"$ref": ref}); err == nil || !strings.Contains(err.Error(), "inside the schema") {
			t.Errorf("%s: %v", ref, err)
		}
	}
	text := fmt.Sprintf(`{"$schema":%q,"$id":%[1]q,"items":{"id":"%[1]s/b","items":{"$ref":"#/$defs/a"}},"$defs":{"a":false}}`, server.URL)
	compiled, err := Compile(value(t, text))
	if err != nil || compiled.Validate(value(t, `[[1]]`)) == nil {
		t.Errorf("the reference did not stay inside: %v", err)
	}
}

// Check skips the library for plain schemas, so it must know all that the library refuses.
func FuzzCheckAgreesWithCompile(f *testing.F) {
	for text := range refused {
		if len(text) < 200 {
			f.Add(text)
		}
	}
	f.Add(`{"type":["string","null"],"items":[true,{"const":1}],"anyOf":[{"minItems":1}],"if":{},"enum":["a"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := jsondoc.Parse([]byte(text))
		if err != nil || doc.Root.Kind == jsondoc.Null {
			return
		}
		schema := doc.Root.Value()
		compiled, err := Compile(schema)
		if problems := Check(schema); (problems == nil) != (err == nil) {
			t.Fatalf("Check gives %v, Compile %v", problems, err)
		}
		if err == nil {
			_ = compiled.Validate(schema)
		}
	})
}
