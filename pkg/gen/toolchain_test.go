package gen

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// toolchains has what each language's owner would type, and a body that returns its arguments.
var toolchains = map[string]struct {
	checks     []string
	body, echo string
}{
	"go": {
		[]string{"go vet ./...", `test -z "$(gofmt -l .)"`, "go mod tidy -diff", "go test ./..."},
		"(?s)(func Nested\\(.*?\n).*?\n}", "${1}\treturn args, nil\n}",
	},
	"python": {
		[]string{"ruff format --no-cache --diff", "ruff check --no-cache --select E9,F", "python3 -W error::UserWarning -m unittest"},
		`(?s)(def nested\(.*?\n).*?\n    }`, "${1}    return args.model_dump(by_alias=True, exclude_none=True)",
	},
	"rust": {
		[]string{"cargo fmt --check", "cargo build --quiet 2>&1 | { ! grep .; }", "cargo test --quiet"},
		`(?s)(fn nested\(.*?\n).*?\n}`, "${1}    Ok(serde_json::to_value(args)?)\n}",
	},
}

func needToolchains(t *testing.T) {
	if os.Getenv("ADK_TOOLCHAINS") == "" {
		t.Skip("needs other languages' tools: .ci/generated installs them")
	}
}

func shell(t *testing.T, dir string, lines ...string) {
	t.Helper()
	for _, line := range lines {
		command := exec.Command("sh", "-c", line)
		command.Dir = dir
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", line, err, output)
		}
	}
}

func generateInto(t *testing.T, dir, language string, doc *jsondoc.Document) *spec.Agent {
	t.Helper()
	project, err := NewProject(doc, Options{Language: language, Existing: os.DirFS(dir)})
	must(t, err)
	for _, file := range project.Files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, file.Path)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, file.Path), []byte(file.Contents), 0o644))
	}
	agent, _ := spec.Load(load(t, filepath.Join(dir, agentFile)))
	return agent
}

// connect starts a binding as a runtime does: in the spec's directory, with no shell.
func connect(t *testing.T, dir, binding string) *mcp.ClientSession {
	t.Helper()
	words := strings.Fields(binding)
	command := exec.Command(words[0], words[1:]...)
	command.Dir = dir
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: command}, nil)
	must(t, err)
	t.Cleanup(func() { session.Close() })
	return session
}

func call(t *testing.T, session *mcp.ClientSession, tool, args string) (text string, failed bool) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(args)})
	must(t, err)
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

// sample makes up the least value that a plain schema accepts.
func sample(schema any) any {
	keywords, _ := schema.(map[string]any)
	if enum, ok := keywords["enum"].([]any); ok {
		return enum[0]
	}
	kind, _ := keywords["type"].(string)
	if kind = cmp.Or(kind, "object"); kind != "object" {
		return map[string]any{"string": "x", "integer": json.Number("1"), "number": json.Number("1.5"), "boolean": true, "array": []any{}}[kind]
	}
	object := map[string]any{}
	required, _ := keywords["required"].([]any)
	for _, name := range required {
		object[name.(string)] = sample(keywords["properties"].(map[string]any)[name.(string)])
	}
	return object
}

func callEveryMock(t *testing.T, dir string, agent *spec.Agent) {
	t.Helper()
	tools := agent.Tools
	for i := range agent.Skills {
		tools = append(tools, agent.Skills[i].Agent().Tools...)
	}
	sessions := map[string]*mcp.ClientSession{}
	for _, tool := range tools {
		if tool.HTTP != nil {
			continue
		}
		if sessions[tool.MCP] == nil {
			sessions[tool.MCP] = connect(t, dir, tool.MCP)
			listed, err := sessions[tool.MCP].ListTools(t.Context(), nil)
			if err != nil || len(listed.Tools) == 0 {
				t.Fatalf("%s lists no tools: %v", tool.MCP, err)
			}
		}
		text, failed := call(t, sessions[tool.MCP], tool.Name, jsondoc.Compact(sample(tool.Parameters)))
		if want := jsondoc.Compact(tool.MockResult()); failed || !sameJSON(text, want) {
			t.Errorf("%s returned %s, want %s", tool.Name, text, want)
		}
	}
}

func TestProjectsWork(t *testing.T) {
	needToolchains(t)
	for language, toolchain := range toolchains {
		for _, path := range []string{"../../examples/bike-shop.json", "testdata/hostile.json", "testdata/skills.json", "testdata/toolless.json"} {
			t.Run(language+"/"+filepath.Base(path), func(t *testing.T) {
				dir := t.TempDir()
				agent := generateInto(t, dir, language, load(t, path))
				if path == "testdata/toolless.json" { // whose import is rightly reported as unused
					shell(t, dir, toolchain.checks[len(toolchain.checks)-1])
					return
				}
				shell(t, dir, toolchain.checks...)
				callEveryMock(t, dir, agent)
			})
		}
	}
}

func TestEditedFunctionsGetTypedArguments(t *testing.T) {
	needToolchains(t)
	for name, toolchain := range toolchains {
		t.Run(name, func(t *testing.T) {
			dir, language := t.TempDir(), languageNamed(t, name)
			generateInto(t, dir, name, load(t, "testdata/hostile.json"))
			functions := filepath.Join(dir, language.Functions)
			source, err := os.ReadFile(functions)
			must(t, err)
			must(t, os.WriteFile(functions, regexp.MustCompile(toolchain.body).ReplaceAll(source, []byte(toolchain.echo)), 0o644))
			grown := patched(t, load(t, filepath.Join(dir, agentFile)), jsondoc.Add("/tools/0", map[string]any{"name": "Nested", "response": "new"}))
			generateInto(t, dir, name, grown)
			shell(t, dir, toolchain.checks...)

			session := connect(t, dir, language.command)
			if text, _ := call(t, session, "Nested", "{}"); text != `"new"` {
				t.Errorf("the new tool returned %s", text)
			}
			text, failed := call(t, session, "nested", `{"size":4.0,"vip":false,"guest":{"seat":"a-b","tags":[["4.0 ",null]]},"prices":{"x":1.5}}`)
			if failed {
				t.Fatal(text)
			}
			got := parse(t, text).Root
			for pointer, want := range map[string]string{
				"/size": "4", "/vip": "false", "/guest": `{"seat":"a-b","tags":[["4.0 ",null]]}`, "/prices": `{"x":1.5}`,
			} {
				if node := got.Find(pointer); node == nil || jsondoc.Compact(node.Value()) != want {
					t.Errorf("%s is not %s in %s", pointer, want, text)
				}
			}
			for _, args := range []string{
				`{"guest":{"seat":"in"}}`, `{"SIZE":1,"guest":{"seat":"in"}}`, `{"size":1.5,"guest":{"seat":"in"}}`, `{"size":1,"guest":{"seat":"IN"}}`,
			} {
				if text, failed := call(t, session, "nested", args); !failed {
					t.Errorf("%s was accepted: %s", args, text)
				}
			}

			generateInto(t, dir, name, patched(t, grown, jsondoc.Remove("/tools/2"), jsondoc.Replace("/flow/steps/0/done", "always")))
			shell(t, dir, toolchain.checks[len(toolchain.checks)-1]) // the function outlives its tool, and still builds
		})
	}
}
