//go:build unix

package main

import (
	"bufio"
	"bytes"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"github.com/adk/adk/cmd/internal/clitest"
)

const draft = `{"modality":"audio","tools":[{"name":"get\u001b[2J","description":"d"}],"flow":{"steps":[{"id":"end","terminal":true}]}}`

func answerCommand(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	command := exec.CommandContext(t.Context(), filepath.Join(clitest.Build(t, "adk-answer"), "adk-answer"), args...)
	command.Stdin = strings.NewReader(draft)
	return command
}

// interview pipes the draft in and the result out, and types a reply at each prompt on the terminal.
func interview(t *testing.T, replies []string, args ...string) (screen, stdout string) {
	t.Helper()
	command := answerCommand(t, args...)
	var output bytes.Buffer
	command.Stdout = &output
	const stderr = 2
	terminal, err := pty.StartWithAttrs(command, nil, &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: stderr})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = terminal.Close() }()
	shown := bufio.NewReader(terminal)
	for _, reply := range replies {
		prompt, err := shown.ReadString('>')
		if screen += prompt; err != nil {
			t.Fatalf("no prompt for %q after:\n%s", reply, screen)
		}
		if _, err := io.WriteString(terminal, reply); err != nil {
			t.Fatal(err)
		}
	}
	if rest, err := shown.ReadString('>'); err == nil {
		t.Fatalf("one prompt too many:\n%s", screen+rest)
	}
	if err := command.Wait(); err != nil {
		t.Fatalf("%v after:\n%s", err, screen)
	}
	return screen, output.String()
}

func TestAsk(t *testing.T) {
	replies := []string{"\n", "desk\n", "-\n", "9\n", "kore\n", "2\n", "Say hello.\n", "\n"}
	screen, got := interview(t, replies, "--ask", "--report", "--jq", "[.spec.name, .spec.instruction, .spec.voice, .spec.greeting, .decisions[.applied[-1]]]")
	if want := `["desk",null,"Kore","Say hello.","stub"]` + "\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if strings.Count(screen, "Try again") != 2 || strings.Contains(screen, "\x1b[2J") {
		t.Errorf("the screen shows:\n%q", screen)
	}
}

func TestAskKeepsTheAnswersBeforeTheEndOfInput(t *testing.T) {
	if _, got := interview(t, []string{"desk\n", "\x04"}, "--ask", "--report", "--jq", ".applied"); got != `["name"]`+"\n" {
		t.Errorf("got %s", got)
	}
}

func TestAskWithDefaultsAsksOnlyWhatBlocks(t *testing.T) {
	if _, got := interview(t, []string{"desk\n", "Be brief.\n"}, "--ask", "--defaults", "--report", "--jq", ".plan.questions"); got != "[]\n" {
		t.Errorf("got %s", got)
	}
}

func TestAskNeedsATerminal(t *testing.T) {
	command := answerCommand(t, "--ask")
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if output, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != 2 || !bytes.Contains(output, []byte("needs a terminal")) {
		t.Errorf("got %v: %s", command.ProcessState, output)
	}
}
