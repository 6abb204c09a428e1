// Package corpus finds the real specs that tests read from outside the repository.
package corpus

import (
	"os"
	"path/filepath"
	"testing"
)

// Variable names the environment variable that holds the corpus's absolute path.
const Variable = "ADK_CORPUS"

// Path returns a path inside the corpus, or skips the test if there is no corpus.
func Path(t testing.TB, elements ...string) string {
	t.Helper()
	root := os.Getenv(Variable)
	if root == "" {
		t.Skip(Variable + " is not set")
	}
	return filepath.Join(root, filepath.Join(elements...))
}

// Glob returns the corpus's files that match pattern, and fails the test if none does.
func Glob(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(Path(t, pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing in %s matches %s", Path(t), pattern)
	}
	return paths
}
