package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"

	"github.com/joho/godotenv"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/adk/adk/cmd/internal/filter"
)

// harmless are the variables that can neither widen the sandbox, start a program nor choose where the key is sent.
var harmless = regexp.MustCompile(`^(GEMINI_\w+|GOOGLE_(GENAI_\w+|API_KEY|ACCESS_TOKEN|CLOUD_PROJECT|CLOUD_LOCATION)|ADK_(APP_)?TOKEN)$`)

// loadSettings adds the variables of ./.env that the environment lacks. For a sandboxed call, that file may have come with the spec.
func loadSettings(run *filter.Run, sandboxed bool) error {
	file, err := os.Open(".env")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil // a Python environment, by custom
	}
	variables, err := godotenv.Parse(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return filter.Problemf(".env must hold lines of NAME=VALUE") // err quotes the file, secrets and all
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		switch {
		case name == "" || os.Getenv(name) != "":
		case sandboxed && !harmless.MatchString(name):
			run.Notef("the sandbox does not take %q from .env", name)
		default:
			if err := os.Setenv(name, variables[name]); err != nil {
				return fmt.Errorf(".env: %w", err)
			}
		}
	}
	return nil
}
