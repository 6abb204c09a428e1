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
