package clitest

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/adk/adk/internal/corpus"
)

var update = flag.Bool("update", false, "rewrite the expected output in scripts and pages")

// Run runs testdata/*.txtar with the binaries that they mention, and any others
// named as for Build, on PATH.
func Run(t *testing.T, binaries ...string) {
	t.Helper()
	testscript.Run(t, Params(t, binaries...))
}

// Params returns what Run uses, for a test that adds commands or servers of its own.
func Params(t *testing.T, binaries ...string) testscript.Params {
	t.Helper()
	root := Root(t)
	files, err := filepath.Glob(filepath.Join("testdata", "*.txtar"))
	must(t, err)
	var text []byte
	for _, file := range files {
		script, err := os.ReadFile(file)
		must(t, err)
		text = append(text, script...)
	}
	bin := Build(t, append(mentioned(root, string(text)), binaries...)...)
	return testscript.Params{
		Dir:           "testdata",
		UpdateScripts: *update,
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"status": status},
		Condition: func(name string) (bool, error) {
			if name != "corpus" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return os.Getenv(corpus.Variable) != "", nil
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("ROOT", root)
			env.Setenv("SCRIPTS", filepath.Join(root, "scripts"))
			env.Setenv("EXAMPLES", filepath.Join(root, "examples"))
			env.Setenv(corpus.Variable, os.Getenv(corpus.Variable))
			return nil
		},
	}
}

// status is exec for a program that must end with one exact exit status.
func status(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N program [argument...]")
	}
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
