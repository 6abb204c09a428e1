package cmd_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/adk/adk/cmd/internal/clitest"
)

func TestDocs(t *testing.T) {
	pages := []string{"../README.md"}
	for _, pattern := range []string{"../docs/*.md", "../docs/*/*.md"} {
		found, _ := filepath.Glob(pattern)
		pages = append(pages, found...)
	}
	for _, page := range pages {
		t.Run(strings.TrimSuffix(filepath.Base(page), ".md"), func(t *testing.T) {
			t.Parallel()
			clitest.RunPage(t, page)
		})
	}
}
