package gen

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var pythonLanguage = language{
	name: "python", alias: "py", Functions: "tools.py", Schema: "schema.py",
	Usage:   "python3 -m venv .venv && . .venv/bin/activate\npip install .\npython3 -m unittest",
	command: "python3 server.py", skillFlag: " --skill ",
	sources: "tools.py", gap: "\n\n\n",
	declaration: regexp.MustCompile(`(?m)^[ \t]*(?:def|async +def|class) +\w+|^\w+ *[:=]|^[ \t]*(?:from +\S+ +)?import +(?:\([^)]*\)|.*)`),
	identifier:  snakeAvoiding(pythonTaken), separator: "_",
	scalars: map[string]string{"string": "str", "integer": "int", "number": "float", "boolean": "bool", "": "Json"},
	list:    "list[%s]", dict: "dict[str, %s]", option: "%s | None",
	quote: pythonQuote, function: pythonFunction,
}

// pythonTaken has the keywords, the names that the generated code needs, and pydantic's attributes.
const pythonTaken = `and as assert async await break class continue def del elif else except finally for from global if
	import in is lambda nonlocal not or pass raise return try while with yield
	bool dict float int list str schema typing pydantic
	construct copy from_orm json parse_file parse_obj parse_raw schema_json update_forward_refs validate
	model_computed_fields model_config model_construct model_copy model_dump model_dump_json model_extra model_fields
	model_fields_set model_json_schema model_parametrized_name model_post_init model_rebuild model_validate
	model_validate_json model_validate_strings`

const pythonWidth = 88

// pythonQuote picks the quotes that ruff would. Go's escapes are all Python's too.
func pythonQuote(text string) string {
	if strings.Count(text, `"`) <= strings.Count(text, "'") {
		return strconv.Quote(text)
	}
	escaped := strconv.Quote(text)
	return "'" + singleQuoter.Replace(escaped[1:len(escaped)-1]) + "'"
}

var (
	singleQuoter   = strings.NewReplacer(`\\`, `\\`, `\"`, `"`, `'`, `\'`)
	docstringMaker = strings.NewReplacer(`\`, `\\`, `"`, `'`)
)

func pythonFunction(f *function) (string, error) {
	text := fmt.Sprintf("def %s(args: schema.%s) -> schema.Json:", f.Name, f.Args)
	if len(text) > pythonWidth {
		text = fmt.Sprintf("def %s(\n    args: schema.%s,\n) -> schema.Json:", f.Name, f.Args)
	}
	lines := commentLines(fmt.Sprintf("The tool %s. %s", f.title(), f.Description))
	if len(lines) > 1 {
		lines = append(lines, "")
	}
	text += "\n    \"\"\"" + docstringMaker.Replace(strings.Join(lines, "\n    ")) + "\"\"\"\n"
	var statement strings.Builder
	statement.WriteString("    return ")
	writePythonValue(&statement, f.mock, "    ")
	if !strings.Contains(statement.String(), "\n") {
		return text + pythonStatement(statement.String()), nil
	}
	return text + statement.String(), nil
}

// writePythonValue ends each list with a comma, which tells ruff to leave it one item a line.
func writePythonValue(text *strings.Builder, value any, indent string) {
	each := func(open, end string, count int, item func(int) any) {
		text.WriteString(open)
		for i := range count {
			text.WriteString("\n" + indent + "    ")
			writePythonValue(text, item(i), indent+"    ")
			text.WriteString(",")
		}
		if count > 0 {
			text.WriteString("\n" + indent)
		}
		text.WriteString(end)
	}
	switch value := value.(type) {
	case map[string]any:
		keys := slices.Sorted(maps.Keys(value))
		each("{", "}", len(keys), func(i int) any {
			text.WriteString(pythonQuote(keys[i]) + ": ")
			return value[keys[i]]
		})
	case []any:
		each("[", "]", len(value), func(i int) any { return value[i] })
	case string:
		text.WriteString(pythonQuote(value))
	case json.Number:
		text.WriteString(strings.Replace(strings.ToLower(string(value)), "e+", "e", 1))
	case bool:
		text.WriteString(map[bool]string{true: "True", false: "False"}[value])
	default:
		text.WriteString("None")
	}
}

func pythonField(f member) string {
	line := "    " + f.Name + ": " + f.Type
	switch {
	case f.Name != f.Key && f.Optional:
		line += " = pydantic.Field(None, alias=" + pythonQuote(f.Key) + ")"
	case f.Name != f.Key:
		line += " = pydantic.Field(alias=" + pythonQuote(f.Key) + ")"
	case f.Optional:
		line += " = None"
	}
	return pythonStatement(line)
}

// pythonStatement exempts from formatting a line that ruff might break.
func pythonStatement(line string) string {
	if len(line) > pythonWidth {
		return line + "  # fmt: skip"
	}
	return line
}
