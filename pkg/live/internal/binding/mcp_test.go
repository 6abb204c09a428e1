package binding_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/adk/adk/pkg/live/internal/binding"
	"github.com/adk/adk/pkg/spec"
)

// TestMain lets the test binary be its own stdio server.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "serve-mcp":
		_ = toolServer().Run(context.Background(), &mcp.StdioTransport{})
	case "fail-to-start":
		fmt.Fprintln(os.Stderr, "no module named tools")
		os.Exit(1)
	default:
		os.Exit(m.Run())
	}
}

func toolServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "tools"}, &mcp.ServerOptions{PageSize: 2})
	text := func(parts ...string) *mcp.CallToolResult {
		result := &mcp.CallToolResult{}
		for _, part := range parts {
			result.Content = append(result.Content, &mcp.TextContent{Text: part})
		}
		return result
	}
	for _, name := range []string{"echo", "prose", "parts", "refuse", "broken", "hang", "where", "crash"} {
		tool := &mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}
		server.AddTool(tool, func(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			result := text("plain")
			switch name {
			case "echo":
				result = text(string(call.Params.Arguments))
				result.StructuredContent = call.Params.Arguments
			case "parts":
				result = text("1", "2")
			case "refuse":
				result.IsError = true
			case "broken":
				return nil, errors.New("out of order")
			case "hang":
				select {
				case <-ctx.Done():
				case <-time.After(3 * time.Second): // the session may close before the cancellation arrives
				}
			case "where":
				dir, _ := os.Getwd()
				result = text(filepath.Base(dir) + " key=" + os.Getenv("GEMINI_API_KEY") + " other=" + os.Getenv("OTHER"))
			case "crash":
				os.Exit(1)
			}
			return result, nil
		})
	}
	return server
}

func ownCommand(t *testing.T, mode string) string {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return self + " " + mode
}

func (o opened) wantListed(name, args, want string) {
	o.t.Helper()
	i := slices.IndexFunc(o.Listed(), func(tool spec.Tool) bool { return tool.Name == name })
	if i < 0 {
		o.t.Fatalf("%s is not listed", name)
	}
	if got := o.call(&o.Listed()[i], args); !strings.HasPrefix(got, want) {
		o.t.Errorf("%s\n got %s\nwant %s", name, got, want)
	}
}

func TestMCPOnBothTransports(t *testing.T) {
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return toolServer() }, nil)
	for _, entry := range []string{ownCommand(t, "serve-mcp"), serve(t, handler.ServeHTTP)} {
		tools := open(t, binding.Options{Timeout: 2 * time.Second}, `{"mcp":[%q],"tools":[{"name":"where"}]}`, entry)
		if len(tools.Listed()) != 7 {
			t.Errorf("listed %d tools over several pages, want all but the declared one", len(tools.Listed()))
		}
		tools.wantListed("echo", `{"n":12345678901234567891}`, `{"n":12345678901234567891}`)
		tools.wantListed("prose", `{}`, `{"output":"plain"}`)
		tools.wantListed("parts", `{}`, `{"output":"1\n2"}`)
		tools.wantListed("refuse", `{}`, "failed: the tool failed: plain")
		tools.wantListed("broken", `{}`, `failed: calling "tools/call": out of order`)
		tools.wantListed("hang", `{}`, "unknown: no answer within 2s")
	}
}

func TestACommandGetsItsDirectoryButNotTheProvidersKey(t *testing.T) {
	t.Setenv("GEMINI_API_KEY", "dummy")
	t.Setenv("OTHER", "kept")
	dir := t.TempDir()
	tools := open(t, binding.Options{Dir: dir}, `{"tools":[{"name":"where","mcp":%[1]q},{"name":"crash","mcp":%[1]q},{"name":"t","mcp":%q}]}`,
		ownCommand(t, "serve-mcp"), ownCommand(t, "fail-to-start"))
	where := fmt.Sprintf(`{"output":"%s key= other=kept"}`, filepath.Base(dir))
	tools.want(0, `{}`, where)
	tools.want(1, `{}`, "unknown: ")
	tools.want(0, `{}`, where) // started again
	if got := tools.call(&tools.agent.Tools[2], `{}`); !strings.HasPrefix(got, "failed: ") || !strings.HasSuffix(got, "no module named tools") {
		t.Errorf("a failed start gave %s", got)
	}
}

func TestAnUnlistedCommandIsRefusedAtTheStart(t *testing.T) {
	agent, err := spec.Parse([]byte(`{"tools":[{"name":"t","mcp":" some-server --flag "}]}`))
	if err != nil {
		t.Fatal(err)
	}
	_, err = binding.Open(t.Context(), agent, binding.Options{AllowCommand: func(command string) bool { return command == "some-server" }})
	if err == nil || !strings.Contains(err.Error(), "'some-server --flag', which the operator has not listed") {
		t.Errorf("got %v", err)
	}
}

func TestTheReferenceMCPServer(t *testing.T) {
	if _, err := exec.LookPath("mcp-server-everything"); err != nil {
		t.Skip("needs @modelcontextprotocol/server-everything on PATH")
	}
	tools := open(t, binding.Options{}, `{"mcp":["mcp-server-everything stdio"]}`)
	tools.wantListed("echo", `{"message":"hello"}`, `{"output":"Echo: hello"}`)
	tools.wantListed("echo", `{"message":1}`, "failed: ")
}
