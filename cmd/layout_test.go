package cmd_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/adk/adk/"

// packages returns what go list says of each package under a pattern.
func packages(t *testing.T, field, pattern string) map[string][]string {
	t.Helper()
	output, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, pattern).Output()
	if err != nil {
		t.Fatal(err)
	}
	lists := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(output), module, "")) {
		words := strings.Fields(line)
		lists[words[0]] = words[1:]
	}
	return lists
}

func TestAPackageImportsOnlyThoseBeforeIt(t *testing.T) {
	order := strings.Fields("jsondoc spec internal engine task check patch plan sim prove gen bundle live studio")
	rank := func(path string) int { return slices.Index(order, strings.Split(path, "/")[1]) }
	for path, imports := range packages(t, "Imports", "../pkg/...") {
		if rank(path) < 0 {
			t.Errorf("%s has no place in docs/architecture.md", path)
		}
		for _, imported := range imports {
			if strings.HasPrefix(imported, "pkg/") && rank(imported) > rank(path) {
				t.Errorf("%s imports %s", path, imported)
			}
		}
	}
}

func TestOnlyTheBinariesThatNeedThemLinkTheHeavyLibraries(t *testing.T) {
	users := map[string][]string{
		"cloud.google.com/go/storage":                {"cmd/adk-bundle", "cmd/adk-run"},
		"github.com/coder/websocket":                 {"cmd/adk-run"},
		"github.com/modelcontextprotocol/go-sdk/mcp": {"cmd/adk-run"},
		"modernc.org/sqlite":                         {"cmd/adk-run"},
		"google.golang.org/genai":                    nil,
	}
	for path, dependencies := range packages(t, "Deps", "./adk-...") {
		for library, allowed := range users {
			if slices.Contains(dependencies, library) && !slices.Contains(allowed, path) {
				t.Errorf("%s links %s", path, library)
			}
		}
	}
}
