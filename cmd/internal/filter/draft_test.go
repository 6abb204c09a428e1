package filter_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/adk/adk/cmd/internal/filter"
)

func TestADraftIsSavedAsItWasFound(t *testing.T) {
	for _, c := range []struct{ before, text, after string }{
		{"", "", "{}"},
		{"\n {\"a\": 1}\r\n\r\n", "\n {\"a\": 1}\r\n\r\n", "{}"},
		{"\ufeff{\"a\": 1,}", `{"a": 1,}`, "\ufeff{}"},
		{"\xff\xfe{\x00", "{", "\xff\xfe{\x00}\x00"},
		{`{"check": 1, "spec": {"a": 1}}`, `{"a": 1}`, `{"check": 1, "spec": {}}`},
	} {
		path := filepath.Join(t.TempDir(), "agent.json")
		if err := os.WriteFile(path, []byte(c.before), 0o600); err != nil {
			t.Fatal(err)
		}
		file, text, err := filter.OpenDraft(path)
		if err == nil {
			err = filter.Save(file.Change("{}"))
		}
		if after, _ := os.ReadFile(path); err != nil || text != c.text || string(after) != c.after {
			t.Errorf("%q opens as %q and is saved as %q: %v", c.before, text, after, err)
		}
	}
}

func TestADraftInAnotherEncodingIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "agent.json")
	if err := os.WriteFile(path, []byte("{\"name\": \"caf\xe9\"}"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, text, err := filter.OpenDraft(path); err == nil {
		t.Errorf("it opens as %q", text)
	}
}
