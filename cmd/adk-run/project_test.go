package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/adk/adk/cmd/internal/clitest"
)

// The project's tools are a program that is built and started in its own directory, not in ours.
func TestABookingWithAGeneratedProject(t *testing.T) {
	if os.Getenv("ADK_TOOLCHAINS") == "" {
		t.Skip("downloads the project's modules; .ci/generated runs it")
	}
	shell := exec.CommandContext(t.Context(), "sh", "-ec", `
		adk-gen project "$0/bike-shop.json" --lang go --out project >/dev/null 2>&1
		sed 's/R-104/FROM-GO/' project/tools.go >edited && mv edited project/tools.go
		adk-run project/agent.json --model stdin --tool-timeout 3m --jq 'select(.name == "book_repair") | .result.ticket // .type' <"$0/bike-shop.events.ndjson"`,
		filepath.Join(clitest.Root(t), "examples"))
	shell.Dir = t.TempDir()
	shell.Env = append(os.Environ(), "PATH="+clitest.Build(t, "adk-gen", "adk-run")+string(os.PathListSeparator)+os.Getenv("PATH"))
	if output, err := shell.CombinedOutput(); err != nil || string(output) != "tool_refused\nFROM-GO\ntool_refused\n" {
		t.Errorf("%v:\n%s", err, output)
	}
}
