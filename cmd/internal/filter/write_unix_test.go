//go:build unix

package filter

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestANewFileFollowsTheUmask(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	for umask, want := range map[int]fs.FileMode{0o077: 0o600, 0o022: 0o644, 0o002: 0o664} {
		dir := t.TempDir()
		syscall.Umask(umask)
		if err := WriteFile(filepath.Join(dir, "decisions.json"), strings.NewReader("{}")); err != nil {
			t.Fatal(err)
		}
		entries, err := os.ReadDir(dir)
		if err != nil || len(entries) != 1 {
			t.Fatalf("the directory holds %v: %v", entries, err)
		}
		if info, err := entries[0].Info(); err != nil || info.Mode() != want {
			t.Errorf("under umask %03o, got %v, want %v: %v", umask, info, want, err)
		}
	}
}

func TestWriteFileKeepsAPipe(t *testing.T) {
	dir := t.TempDir()
	pipe, link := filepath.Join(dir, "pipe"), filepath.Join(dir, "link")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("pipe", link); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{pipe, link} {
		received := make(chan []byte, 1)
		go func() {
			text, _ := os.ReadFile(pipe)
			received <- text
		}()
		if err := WriteFile(path, strings.NewReader("text")); err != nil {
			t.Fatal(err)
		}
		if info, err := os.Stat(path); err != nil || info.Mode().Type() != fs.ModeNamedPipe {
			t.Fatalf("%s is no longer a pipe: %v, %v", path, info, err)
		}
		if text := <-received; string(text) != "text" {
			t.Errorf("the reader got %q", text)
		}
	}
}

func TestWriteFileRefusesWhatItCannotWrite(t *testing.T) {
	dir := t.TempDir()
	loop := filepath.Join(dir, "loop")
	if err := os.Symlink("loop", loop); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{dir: "is a directory", loop: "symbolic links",
		filepath.Join(dir, "absent", "file"): "cannot write in its directory: no such file"} {
		if err := WriteFile(path, strings.NewReader("text")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", path, err, want)
		}
	}
}
