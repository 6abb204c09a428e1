package filter_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/adk/adk/cmd/internal/clitest"
)

const probePackage = "cmd/internal/filter/testdata/probe"

func TestScripts(t *testing.T) { clitest.Run(t, probePackage) }

func probe(t *testing.T, args ...string) *exec.Cmd {
	return exec.CommandContext(t.Context(), filepath.Join(clitest.Build(t, probePackage), "probe"), args...)
}

func TestResultsKeepTheirOrder(t *testing.T) {
	var input strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&input, "[%d,%q]\n", i, strings.Repeat("x", i*i%997))
	}
	cat := probe(t, "cat")
	cat.Stdin = strings.NewReader(input.String())
	if output, err := cat.Output(); err != nil || string(output) != input.String() {
		t.Errorf("the stream came out changed; error %v", err)
	}
}

func TestEachValueIsAnsweredBeforeTheNextIsSent(t *testing.T) {
	for _, args := range [][]string{{"cat"}, {"events"}} {
		command := probe(t, args...)
		stdin, _ := command.StdinPipe()
		stdout, _ := command.StdoutPipe()
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		stuck := time.AfterFunc(time.Minute, func() { _ = command.Process.Kill() })
		answers := bufio.NewReader(stdout)
		for _, turn := range [][2]string{{"[1]\n", "[1]\n"}, {`"turn"`, "\"turn\"\n"}, {"\n{\"cut\":1,\n[2]\n", "[2]\n"}} {
			_, _ = io.WriteString(stdin, turn[0])
			if got, err := answers.ReadString('\n'); got != turn[1] {
				t.Errorf("%v: got %q, %v; want %q", args, got, err, turn[1])
			}
		}
		stuck.Stop()
		stdin.Close()
		if _ = command.Wait(); command.ProcessState.ExitCode() != 1 {
			t.Errorf("%v: %v, want exit status 1 for the cut line", args, command.ProcessState)
		}
	}
}

func TestOnATerminal(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.json")
	if err := os.WriteFile(file, []byte(`{"bad":"\u001b!"}`), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args      []string
		env, want string
		status    int
	}{
		{nil, "", "USAGE:", 2},
		{[]string{"put", file}, "", "probe put [flags]", 2},
		{[]string{file}, "", "{\r\n  \"source\": ", 1},
		{[]string{file, "--jq", ".error"}, "", `\x1b!`, 1},
		{[]string{file, "--format", "text"}, "", "\x1b[1;31m\\x1b!\x1b[0m", 1},
		{[]string{file, "--format", "text"}, "NO_COLOR=1", `a.json: \x1b!`, 1},
	} {
		command := probe(t, c.args...)
		command.Env = strings.Fields("TERM=xterm " + c.env)
		terminal, err := pty.Start(command)
		if err != nil {
			t.Skip("no terminal:", err)
		}
		screen, _ := io.ReadAll(terminal) // it ends in an error when the command exits
		_ = command.Wait()
		terminal.Close()
		if !strings.Contains(string(screen), c.want) || command.ProcessState.ExitCode() != c.status {
			t.Errorf("%v %s: %v and %q; want %d and %q", c.args, c.env, command.ProcessState, screen, c.status, c.want)
		}
	}
}
