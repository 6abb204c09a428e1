package gen

import (
	"fmt"
	"go/format"
	"regexp"
	"strconv"
	"strings"
)

var goLanguage = language{
	name: "go", alias: "golang", Functions: "tools.go", Schema: "schema.go", Usage: "go test ./...",
	command: "go run .", skillFlag: " --skill ",
	sources: "*.go", declaration: regexp.MustCompile(`(?m)^[ \t]*(?:func|var|type|const)\s+\w+`), gap: "\n\n",
	identifier: pascal, reserved: []string{"Context", "UnmarshalJSON", "MarshalJSON", "TestBoundToolsAreServed"}, sharedVariants: true,
	scalars: map[string]string{"string": "string", "integer": "int64", "number": "float64", "boolean": "bool", "": "any"},
	list:    "[]%s", dict: "map[string]%s", option: "*%s",
	quote: goQuote, function: goFunction, format: format.Source,
}

func goQuote(text string) string {
	if strings.Contains(text, `"`) && !strings.ContainsFunc(text, func(r rune) bool { return r == '`' || !strconv.IsPrint(r) }) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

func goFunction(f *function) (string, error) {
	comment := commentLines(fmt.Sprintf("%s is the tool %s. %s", f.Name, f.title(), f.Description))
	text := fmt.Sprintf("// %s\nfunc %s(ctx Context, args %s) (any, error) {\n\treturn mockResponse(`%s`)\n}",
		strings.Join(comment, "\n// "), f.Name, f.Args, rawJSON(f.mock, "\t", "\t", '`'))
	const heading = "package main\n\n" // only in a whole file does gofmt tidy doc comments
	formatted, err := format.Source([]byte(heading + text))
	return strings.TrimSpace(strings.TrimPrefix(string(formatted), heading)), err
}

var plainTag = regexp.MustCompile(`^\w[\w.:/$@-]*$`)

// goTag serves only for writing arguments back out, so a name that no tag can hold gets none.
func goTag(f member) string {
	switch {
	case !plainTag.MatchString(f.Key):
		return ""
	case f.Optional:
		return "`json:\"" + f.Key + ",omitzero\"`"
	}
	return "`json:\"" + f.Key + "\"`"
}
