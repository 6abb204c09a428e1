package gen

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/adk/adk/internal/plainjson"
	"github.com/adk/adk/pkg/jsondoc"
)

// merge reconciles freshly generated files with the directory. input is the spec's own text.
func (e *existing) merge(b *blueprint, input string, files []File) (*Project, error) {
	project := &Project{}
	next := lock{Language: e.language.name, Sums: map[string]string{}, Functions: slices.Concat(b.Served, b.retired)}
	for _, file := range files {
		old, found, err := e.read(file.Path)
		if err != nil {
			return nil, err
		}
		if file.Path == e.language.Functions {
			var notes []string
			file.Contents, notes = e.mergeFunctions(b, file.Contents, old)
			project.Files, project.Notes = append(project.Files, file.against(old, found)), append(project.Notes, notes...)
			continue
		}
		next.Sums[file.Path] = sum(file.Contents)
		untouched := sum(old) == e.lock.Sums[file.Path]
		isInput := file.Path == agentFile && sameJSON(old, input)
		if isInput && !untouched { // its edits may be nowhere else, so no other input may replace it
			delete(next.Sums, file.Path)
		}
		switch file = file.against(old, found); {
		case !found:
		case sum(old) == sum(file.Contents):
			file.Contents, file.Status = old, Unchanged
		case untouched, isInput:
		case file.Path != agentFile && file.Path != e.language.Schema:
			file.Contents, file.Status = old, Kept
			if e.lock.Language == "" {
				project.Notes = append(project.Notes, file.Path+" was already there and is kept; without it, adk-gen would write its own")
			}
		case !e.Force:
			return nil, fmt.Errorf("%s is not as adk-gen left it, and %w", file.Path, ErrConflict)
		}
		project.Files = append(project.Files, file)
	}
	file, err := e.newLock(next)
	project.Files = append(project.Files, file)
	return project, err
}

func (f File) against(old string, found bool) File {
	switch {
	case !found:
		f.Status = Created
	case f.Contents == old:
		f.Status = Unchanged
	default:
		f.Status = Updated
	}
	return f
}

func sameJSON(a, b string) bool {
	first, errFirst := jsondoc.Parse([]byte(strings.TrimPrefix(a, "\ufeff")))
	second, errSecond := jsondoc.Parse([]byte(b))
	return errFirst == nil && errSecond == nil && jsondoc.Equal(first.Root.Value(), second.Root.Value())
}

func (e *existing) newLock(next lock) (File, error) {
	text, err := plainjson.MarshalIndent(next, "  ")
	if err != nil {
		return File{}, err
	}
	old, found, err := e.read(lockFile)
	return File{Path: lockFile, Contents: string(text) + "\n"}.against(old, found), err
}

var paragraphStart = regexp.MustCompile(`\n\r?\n\S`)

// paragraphs cuts source before each line that follows an empty one and is not indented.
// A generated function is exactly one paragraph.
func paragraphs(source string) []string {
	var found []string
	start := 0
	for _, match := range paragraphStart.FindAllStringIndex(source, -1) {
		end := match[0] + strings.LastIndexByte(source[match[0]:match[1]], '\n') + 1
		found, start = append(found, source[start:end]), end
	}
	return append(found, source[start:])
}

// mergeFunctions refreshes or removes the functions that are still as generated, and appends
// those that are missing. Every other line of old stays as it is.
func (e *existing) mergeFunctions(b *blueprint, heading, old string) (merged string, notes []string) {
	if strings.TrimSpace(old) == "" {
		old = heading
	}
	lineEnds := strings.NewReplacer()
	if strings.Contains(old, "\r\n") {
		lineEnds = strings.NewReplacer("\n", "\r\n")
	}
	pending := map[toolKey]*function{}
	for _, f := range b.Served {
		pending[f.key()] = f
	}
	var text strings.Builder
	generated := e.functionsBySum()
	for _, paragraph := range paragraphs(old) {
		known := generated[sum(paragraph)]
		if known == nil {
			text.WriteString(paragraph)
		} else if f := pending[known.key()]; f != nil {
			text.WriteString(strings.Replace(paragraph, strings.TrimSpace(paragraph), lineEnds.Replace(f.text), 1))
			delete(pending, f.key())
		}
	}
	parts := []string{strings.TrimRight(text.String(), "\r\n")}
	for _, f := range b.Served {
		switch known := e.functions[f.key()]; {
		case pending[f.key()] == nil:
		case !e.declared[f.Name] && (known == nil || !e.wildcard):
			parts = append(parts, lineEnds.Replace(f.text))
		case known != nil && !sameJSON(known.Schema(), f.Schema()):
			notes = append(notes, fmt.Sprintf("the parameters of %s have changed: see that your %s still fits", f.title(), f.Name))
		}
	}
	for _, f := range b.retired {
		notes = append(notes, fmt.Sprintf("your %s is kept, though the tool %s is no longer served", f.Name, f.title()))
	}
	return strings.Join(parts, lineEnds.Replace(e.language.gap)) + lineEnds.Replace("\n"), notes
}
