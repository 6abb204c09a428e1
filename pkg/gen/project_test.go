package gen

import (
	"errors"
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/adk/adk/pkg/jsondoc"
)

// directory is a project in memory.
type directory struct {
	*testing.T
	*language
	files fstest.MapFS
}

func eachLanguage(t *testing.T, test func(directory)) {
	for _, name := range []string{"go", "python", "rust"} {
		t.Run(name, func(t *testing.T) { test(directory{t, languageNamed(t, name), fstest.MapFS{}}) })
	}
}

func withTools(t *testing.T, tools string) *jsondoc.Document {
	return parse(t, `{"tools":[`+tools+`],"flow":{"steps":[{"id":"a","terminal":true}]}}`)
}

func (d directory) generate(doc *jsondoc.Document) *Project {
	d.Helper()
	project, err := NewProject(doc, Options{Language: d.name, Existing: d.files})
	must(d, err)
	for _, file := range project.Files {
		d.files[file.Path] = &fstest.MapFile{Data: []byte(file.Contents)}
	}
	return project
}

func (d directory) text(path string) string { return string(d.files[path].Data) }

func (d directory) edit(path, from, to string) {
	d.Helper()
	if !strings.Contains(d.text(path), from) {
		d.Fatalf("no %q in %s", from, d.text(path))
	}
	d.files[path].Data = []byte(strings.ReplaceAll(d.text(path), from, to))
}

func (d directory) expect(path string, counts map[string]int) {
	d.Helper()
	for part, want := range counts {
		if got := strings.Count(d.text(path), part); got != want {
			d.Errorf("%q stands %d times, want %d, in\n%s", part, got, want, d.text(path))
		}
	}
}

func TestGeneratingAgainChangesNothing(t *testing.T) {
	eachLanguage(t, func(d directory) {
		hostile := load(d.T, "testdata/hostile.json")
		d.generate(hostile)
		for _, doc := range []*jsondoc.Document{hostile, parse(d, d.text(agentFile))} {
			for _, file := range d.generate(doc).Files {
				if file.Status != Unchanged {
					d.Errorf("%s is %s", file.Path, file.Status)
				}
			}
		}
	})
}

func TestOnlyUneditedFunctionsFollowTheSpec(t *testing.T) {
	for _, lineEnd := range []string{"\n", "\r\n"} {
		eachLanguage(t, func(d directory) {
			d.generate(withTools(d.T, `{"name":"one","response":"M1"},{"name":"two","response":"M2"},{"name":"three","response":"M3"},
				{"name":"four","response":"M4","parameters":{"type":"object","properties":{"kept_member":{"type":"string"}}}}`))
			d.edit(d.Functions, "M1", "MINE1")
			d.edit(d.Functions, "M4", "MINE4")
			for path := range d.files {
				d.edit(path, "\n", lineEnd)
			}
			next := withTools(d.T, `{"name":"five","response":"N5"},{"name":"two","response":"N2"},
				{"name":"one","response":"N1","parameters":{"type":"object","properties":{"x":{}}}}`)
			if notes := d.generate(next).Notes; len(notes) != 2 {
				d.Errorf("notes are %q, want one for changed parameters and one for a tool that is gone", notes)
			}
			d.generate(next)
			d.expect(d.Functions, map[string]int{"MINE1": 1, "N1": 0, "M2": 0, "N2": 1, "M3": 0, "MINE4": 1, "N5": 1})
			d.expect(d.Functions, map[string]int{lineEnd: strings.Count(d.text(d.Functions), "\n")})
			if !strings.Contains(d.text(d.Schema), "kept_member") {
				d.Error("the kept function has lost its types")
			}
		})
	}
}

func TestAFunctionStaysWithItsTool(t *testing.T) {
	eachLanguage(t, func(d directory) {
		d.generate(withTools(d.T, `{"name":"a_b","response":"M"}`))
		d.edit(d.Functions, `"M"`, `"MINE"`)
		d.generate(withTools(d.T, `{"name":"a-b"},{"name":"a_b"}`))
		if got := parse(d, d.text(lockFile)).Root.Find("/functions/1/function").Text; got != d.identifier("a_b", "") {
			d.Errorf("a_b is now served by %s", got)
		}
	})
}

func TestWithoutTheLockFileFunctionsAreMatchedByName(t *testing.T) {
	eachLanguage(t, func(d directory) {
		doc := withTools(d.T, `{"name":"pay","response":"MOCK"}`)
		d.generate(doc)
		d.edit(d.Functions, "MOCK", "MINE")
		delete(d.files, lockFile)
		d.generate(doc)
		d.generate(doc)
		d.expect(d.Functions, map[string]int{"MINE": 1, "MOCK": 0})
	})
}

func TestMovedAndDeletedFunctions(t *testing.T) {
	moved := map[string]map[string]string{
		"go":     {"tools.go": "package main\n", "pay.go": "package main\n\nfunc Pay() {}\n"},
		"python": {"tools.py": "from billing import (\n    pay,\n)\n"},
		"rust":   {"src/tools.rs": "pub use crate::billing::pay;\n"},
	}
	eachLanguage(t, func(d directory) {
		doc := withTools(d.T, `{"name":"pay","response":"MOVED"},{"name":"other","response":"DELETED"}`)
		d.generate(doc)
		for path, text := range moved[d.name] {
			d.files[path] = &fstest.MapFile{Data: []byte(text)}
		}
		d.generate(doc)
		d.expect(d.Functions, map[string]int{"MOVED": 0, "DELETED": 1})
	})
}

func TestEditedFilesAreKeptOrRefused(t *testing.T) {
	eachLanguage(t, func(d directory) {
		doc := withTools(d.T, `{"name":"pay"}`)
		d.generate(doc)
		d.edit("README.md", "MCP", "MINE")
		d.generate(doc)
		d.expect("README.md", map[string]int{"MINE": 1})
		for _, path := range []string{agentFile, d.Schema} {
			files := maps.Clone(d.files)
			files[path] = &fstest.MapFile{Data: []byte(d.text(path) + "edited")}
			if _, err := NewProject(doc, Options{Existing: files}); !errors.Is(err, ErrConflict) {
				d.Errorf("with %s edited, got %v", path, err)
			}
		}
	})
}

func TestEditsToAgentJSONOutliveGeneratingFromIt(t *testing.T) {
	eachLanguage(t, func(d directory) {
		outer := withTools(d.T, `{"name":"pay","description":"OLD"}`)
		d.generate(outer)
		d.edit(agentFile, "OLD", "MINE")
		for range 2 {
			d.generate(parse(d, d.text(agentFile)))
			if _, err := NewProject(outer, Options{Existing: d.files}); !errors.Is(err, ErrConflict) {
				d.Errorf("the older spec may replace the edited one: %v", err)
			}
		}
	})
}

func TestNames(t *testing.T) {
	for name, want := range map[string][2]string{
		"getURL": {"get_url", "GetURL"}, "HTTPProxy": {"http_proxy", "HTTPProxy"}, "2fa": {"t2fa", "T2fa"},
		"in": {"in_", "In"}, "a--b": {"a_b", "AB"}, "名前": {"field", "Field"},
	} {
		if got := [2]string{rustLanguage.identifier(name, "field"), goLanguage.identifier(name, "field")}; got != want {
			t.Errorf("%s gives %q, want %q", name, got, want)
		}
	}
	for name, want := range map[string]string{"24h Desk": "agent-24h-desk-tools", "!!": "agent-tools"} {
		if got := projectName(name); got != want {
			t.Errorf("%s gives %s, want %s", name, got, want)
		}
	}
}
