package clitest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// RunPage runs the sh and console blocks of a Markdown file, in order, in one
// scratch directory that starts with copies of examples/, scripts/ and docs/.
func RunPage(t *testing.T, path string) {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	page := strings.Split(string(text), "\n")
	blocks := blocksOf(page)
	if len(blocks) == 0 {
		return
	}
	s := newScratch(t, blocks)
	var updated []string
	copied := 0
	for _, b := range blocks {
		where := fmt.Sprintf("%s:%d", filepath.Base(path), b.line)
		switch {
		case b.file != "":
			file := filepath.Join(s.dir, b.file)
			must(t, os.MkdirAll(filepath.Dir(file), 0o755))
			must(t, os.WriteFile(file, []byte(b.text()), 0o644))
		case b.language == "sh":
			if output, err := s.bash("set -e\n" + b.text()); err != nil {
				t.Fatalf("%s: %v\n%s", where, err, output)
			}
		default:
			updated = slices.Concat(updated, page[copied:b.line], s.console(t, where, b))
			copied = b.end - 1
		}
	}
	if updated = append(updated, page[copied:]...); *update && !slices.Equal(updated, page) {
		must(t, os.WriteFile(path, []byte(strings.Join(updated, "\n")), 0o644))
	}
}

type scratch struct {
	dir string
	env []string
}

func newScratch(t *testing.T, blocks []block) scratch {
	root, dir := Root(t), t.TempDir()
	var text strings.Builder
	for _, b := range blocks {
		text.WriteString(b.text())
	}
	bin := Build(t, mentioned(root, text.String())...)
	must(t, os.Symlink(bin, filepath.Join(dir, "bin")))
	for _, name := range []string{"examples", "scripts", "docs"} {
		if err := os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(root, name))); !errors.Is(err, fs.ErrNotExist) {
			must(t, err)
		}
	}
	// Nothing else is passed on, so that no example can find a key.
	return scratch{dir, []string{"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"), "HOME=" + dir, "TMPDIR=" + t.TempDir()}}
}

func (s scratch) bash(script string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	shell := exec.CommandContext(ctx, "bash", "-c", script)
	shell.Dir, shell.Env, shell.WaitDelay = s.dir, s.env, time.Second
	output, err := shell.CombinedOutput()
	return string(output), err
}

// console runs a block in one shell, and returns its lines as they should be.
func (s scratch) console(t *testing.T, where string, b block) (lines []string) {
	const separator = "\x1e"
	prompts, err := b.prompts()
	if err != nil {
		t.Fatalf("%s: %v", where, err)
	}
	script := "separate() { local status=$?; printf '" + separator + "'; return $status; }\n"
	for _, p := range prompts {
		script += p.command() + "\nseparate\n"
	}
	all, err := s.bash(script)
	outputs := strings.Split(all, separator)
	if len(outputs) != len(prompts)+1 {
		t.Fatalf("%s: the shell ended early: %v\n%s", where, err, all)
	}
	for i, p := range prompts {
		output := outputs[i]
		if output != "" && !strings.HasSuffix(output, "\n") {
			output += "\n"
		}
		if !p.matches(output) {
			if !*update {
				t.Errorf("%s: %s\nprints:\n%s\nbut the page shows:\n%s", where, p.command(), output, strings.Join(p.output, "\n"))
			}
			p.output = strings.Split(output, "\n")
			p.output = p.output[:len(p.output)-1]
		}
		for _, line := range slices.Concat(p.typed, p.output) {
			lines = append(lines, b.indent+line)
		}
	}
	return lines
}
