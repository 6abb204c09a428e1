package check_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/adk/adk/pkg/check"
)

// namesInSource returns what pattern's one group matches in some sibling packages, tests aside.
func namesInSource(t *testing.T, pattern string, packages ...string) (names []string) {
	t.Helper()
	finder := regexp.MustCompile(pattern)
	for _, name := range packages {
		paths, _ := filepath.Glob(filepath.Join("..", name, "*.go"))
		for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range finder.FindAllSubmatch(source, -1) {
				names = append(names, string(match[1]))
			}
		}
	}
	return names
}

func sameNames(t *testing.T, entries []check.Entry, used []string) {
	t.Helper()
	var listed []string
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry.Name, ":")
		if listed = append(listed, name); !slices.Contains(used, name) {
			t.Errorf("the catalog has %s, which the source does not", name)
		}
	}
	for _, name := range used {
		if !slices.Contains(listed, name) {
			t.Errorf("the catalog lacks %s", name)
		}
	}
}

func TestTheCatalogHasEveryRule(t *testing.T) {
	const constantOrLiteral = `(?:\b[Rr]ule[A-Z]\w* += |\.Fault\(\s*|\bRule(?::| =) +)"(\w+)"`
	sameNames(t, check.NewCatalog().Rules,
		namesInSource(t, constantOrLiteral, "spec", "engine", "task", "check", "internal/flow", "internal/conversation"))
}

func TestTheCatalogHasEveryQuestion(t *testing.T) {
	sameNames(t, check.NewCatalog().Questions, namesInSource(t, `(?:\bID: +|textQuestion\()"(\w+):?"`, "plan"))
}
