package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/adk/adk/cmd/internal/clitest"
	"github.com/adk/adk/internal/corpus"
	"github.com/adk/adk/pkg/jsondoc"
)

func TestScripts(t *testing.T) { clitest.Run(t) }

type conformanceCase struct {
	Comment, Error       string
	Doc, Patch, Expected json.RawMessage
	Disabled             bool
}

func TestJSONPatchConformance(t *testing.T) {
	files := corpus.Glob(t, "json-patch/*.json")
	binary := filepath.Join(clitest.Build(t, "adk-patch"), "adk-patch")
	ran := 0
	for _, file := range files {
		var cases []conformanceCase
		if text, err := os.ReadFile(file); err != nil || json.Unmarshal(text, &cases) != nil {
			t.Fatalf("cannot read %s: %v", file, err)
		}
		for _, c := range cases {
			if !c.Disabled {
				ran++
				c.run(t, binary)
			}
		}
	}
	if ran != 108 {
		t.Errorf("ran %d cases, want 108", ran)
	}
}

func (c conformanceCase) run(t *testing.T, binary string) {
	command := exec.Command(binary, string(c.Patch))
	command.Stdin = strings.NewReader(string(c.Doc))
	output, err := command.Output()
	if c.Error != "" {
		if command.ProcessState.ExitCode() != 1 || len(output) > 0 {
			t.Errorf("%s: got %s, %v; want a refusal: %s", c.Patch, output, err, c.Error)
		}
		return
	}
	got, parseErr := jsondoc.Parse(output)
	want, _ := jsondoc.Parse(c.Expected)
	if err != nil || parseErr != nil || !jsondoc.Equal(got.Root.Value(), want.Root.Value()) {
		t.Errorf("%s: got %s, %v; want %s", c.Patch, output, err, c.Expected)
	}
}
