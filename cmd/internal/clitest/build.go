// Package clitest runs testscript files and the manual's examples against the
// real binaries. docs/contributing.md says how to write them.
package clitest

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"
)

const gojqPackage = "github.com/itchyny/gojq/cmd/gojq"

// Root returns the repository's directory.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	must(t, err)
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			t.Fatal("no go.mod above the test's directory")
		}
		dir = filepath.Dir(dir)
	}
}

// Build brings binaries up to date and returns their directory. A name is that of
// a directory in cmd/, "gojq", or the path of a main package from the repository's root.
func Build(t testing.TB, names ...string) string {
	t.Helper()
	root := Root(t)
	dir := filepath.Join(root, "bin", ".test")
	must(t, os.MkdirAll(dir, 0o755))
	if len(names) == 0 {
		return dir
	}
	args := []string{"build", "-buildvcs=false", "-o", dir + string(filepath.Separator)}
	for _, name := range names {
		args = append(args, packageOf(name))
	}
	// Several packages' tests run at once, and share the directory.
	unlock, err := lockedfile.MutexAt(filepath.Join(dir, "lock")).Lock()
	must(t, err)
	defer unlock()
	build := exec.Command("go", args...)
	build.Dir = root
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	dependOnSources(t, root)
	return dir
}

func packageOf(name string) string {
	switch {
	case name == "gojq":
		return gojqPackage
	case strings.Contains(name, "/"):
		return "./" + name
	}
	return "./cmd/" + name
}

// dependOnSources keeps "go test" from reusing a result after a binary's code has
// changed: it remembers the directories that a test reads, but not what a child does.
func dependOnSources(t testing.TB, root string) {
	for _, dir := range []string{"cmd", "internal", "pkg", "scripts", "examples"} {
		must(t, filepath.WalkDir(filepath.Join(root, dir), func(_ string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.Name() == "node_modules" {
				return filepath.SkipDir
			}
			return nil
		}))
	}
}

var (
	binaryName = regexp.MustCompile(`\badk-[a-z]+\b`)
	scriptName = regexp.MustCompile(`(?:scripts|SCRIPTS\}?)/([a-z-]+)`)
)

// mentioned lists the binaries that text names, itself or through scripts/, and gojq.
func mentioned(root, text string) []string {
	for _, match := range scriptName.FindAllStringSubmatch(text, -1) {
		script, _ := os.ReadFile(filepath.Join(root, "scripts", match[1])) // it may be only a word
		text += "\n" + string(script)
	}
	names := binaryName.FindAllString(text, -1)
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		_, err := os.Stat(filepath.Join(root, "cmd", name))
		return err != nil
	})
	return append(names, "gojq")
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
