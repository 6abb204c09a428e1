package gen

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var rustLanguage = language{
	name: "rust", alias: "rs", Functions: "src/tools.rs", Schema: "src/schema.rs",
	Usage:   "cargo build    # first, since a call will not wait for it\ncargo test",
	command: "cargo run --quiet", skillFlag: " -- --skill ",
	sources: "src/tools.rs", gap: "\n\n",
	declaration: regexp.MustCompile(`(?m)^[ \t]*(?:pub(?:\(\w+\))? +)?(?:(?:async +)?fn +\w+|use +[^;]*;)`),
	identifier:  snakeAvoiding(rustKeywords), separator: "_",
	scalars: map[string]string{"string": "String", "integer": "i64", "number": "f64", "boolean": "bool", "": "Value"},
	list:    "Vec<%s>", dict: "Map<%s>", option: "Option<%s>",
	quote: rustQuote, function: rustFunction,
}

const rustKeywords = `abstract as async await become box break const continue crate do dyn else enum extern false final fn
	for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true try
	type typeof unsafe unsized use virtual where while yield`

const rustWidth = 100

func rustQuote(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case strconv.IsPrint(r):
			quoted.WriteRune(r)
		default:
			fmt.Fprintf(&quoted, `\u{%x}`, r)
		}
	}
	return `"` + quoted.String() + `"`
}

// rustFunction keeps the mock as text: the json! macro overflows on large numbers and on long objects.
func rustFunction(f *function) (string, error) {
	signature := fmt.Sprintf("pub async fn %s(args: %s) -> Outcome {", f.Name, f.Args)
	if len(signature) > rustWidth {
		signature = fmt.Sprintf("pub async fn %s(\n    args: %s,\n) -> Outcome {", f.Name, f.Args)
	}
	comment := commentLines(fmt.Sprintf("The tool %s. %s", f.title(), f.Description))
	return fmt.Sprintf("/// %s\n%s\n    let _ = args;\n    let mock = r#\"\n        %s\n    \"#;\n    Ok(serde_json::from_str(mock)?)\n}",
		strings.Join(comment, "\n/// "), signature, rawJSON(f.mock, "        ", "    ", '#')), nil
}

// rustTooWide reports whether rustfmt might break one of a type's lines.
func rustTooWide(t namedType) bool {
	const attributeWidth = 60
	return slices.ContainsFunc(slices.Concat(t.Fields, t.Variants), func(m member) bool {
		return len(rustQuote(m.Key)) > attributeWidth || len("    pub : ,")+len(m.Name)+len(m.Type) > rustWidth
	})
}
