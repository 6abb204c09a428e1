//go:build unix

package main

import (
	"bufio"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/adk/adk/cmd/internal/clitest"
	"github.com/adk/adk/internal/livetest"
)

func TestChatOnATerminal(t *testing.T) {
	command := exec.CommandContext(t.Context(), filepath.Join(clitest.Build(t, "adk-run"), "adk-run"), "--format", "text", filepath.Join(clitest.Root(t), "examples", "bike-shop.json"))
	command.Dir = t.TempDir()
	command.Env = []string{"NO_COLOR=1", "GEMINI_API_KEY=" + livetest.Secret, "GOOGLE_GEMINI_BASE_URL=" + livetest.Start(t, mechanic).URL}
	terminal, err := pty.Start(command)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	screen, lines := "", bufio.NewReader(terminal)
	for _, exchange := range [][2]string{{"agent: Hello there.", "My brake, Friday\n"}, {"after My brake", "Yes\n"}, {"agent: Ticket R-104", "\x04"}} {
		for !strings.Contains(screen, exchange[0]) {
			line, err := lines.ReadString('\n')
			if screen += line; err != nil {
				t.Fatalf("no %q in:\n%s", exchange[0], screen)
			}
		}
		if _, err := io.WriteString(terminal, exchange[1]); err != nil {
			t.Fatal(err)
		}
	}
	if err := command.Wait(); err != nil || strings.Contains(screen, "user:") {
		t.Errorf("%v after:\n%s", err, screen)
	}
}
