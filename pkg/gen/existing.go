package gen

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

const (
	agentFile = "agent.json"
	lockFile  = "adk-gen.lock"
)

// lock records what was generated, so that the next run can tell it from the owner's work.
type lock struct {
	Language string `json:"language"`
	// Sums has the sum of each file but that of the functions, and an agent.json that has become its owner's source.
	Sums      map[string]string `json:"sums"`
	Functions []*function       `json:"functions"`
}

// existing is the directory that a project goes into. It may be empty.
type existing struct {
	Options
	language  *language
	lock      lock
	functions map[toolKey]*function
	// declared holds the names that the owner's own code takes. wildcard is set if it imports names unseen.
	declared map[string]bool
	wildcard bool
}

func openExisting(options Options) (*existing, error) {
	e := &existing{Options: options, functions: map[toolKey]*function{}, declared: map[string]bool{}}
	if err := e.readLock(); err != nil {
		return nil, err
	}
	var err error
	if e.language, err = findLanguage(cmp.Or(options.Language, e.lock.Language)); err != nil {
		return nil, err
	}
	if e.lock.Language != "" && e.lock.Language != e.language.name {
		return nil, fmt.Errorf("the directory holds a %s project, so a %s one needs another", e.lock.Language, e.language.name)
	}
	if e.Existing == nil {
		return e, nil
	}
	sources, _ := fs.Glob(e.Existing, e.language.sources) // fails only on a bad pattern
	for _, path := range sources {
		if path != e.language.Schema {
			text, _, err := e.read(path)
			if err != nil {
				return nil, err
			}
			e.findDeclarations(text)
		}
	}
	return e, nil
}

func (e *existing) read(path string) (text string, found bool, err error) {
	if e.Existing == nil {
		return "", false, nil
	}
	data, err := fs.ReadFile(e.Existing, path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	}
	return string(data), err == nil, err
}

var (
	identifier      = regexp.MustCompile(`\w+`)
	wholeIdentifier = regexp.MustCompile(`^[A-Za-z]\w*$`)
)

func (e *existing) readLock() error {
	text, found, err := e.read(lockFile)
	if !found {
		return err
	}
	const advice = "restore it, or delete it to have functions matched to tools by name"
	if err := json.Unmarshal([]byte(text), &e.lock); err != nil {
		return fmt.Errorf("%s is damaged (%w): %s", lockFile, err, advice)
	}
	for _, f := range e.lock.Functions {
		if f == nil || !wholeIdentifier.MatchString(f.Name) || !wholeIdentifier.MatchString(f.Args) || e.functions[f.key()] != nil {
			return fmt.Errorf("%s is damaged: %s", lockFile, advice)
		}
		e.functions[f.key()] = f
	}
	return nil
}

func (e *existing) findDeclarations(source string) {
	generated := e.functionsBySum()
	own := slices.DeleteFunc(paragraphs(source), func(paragraph string) bool { return generated[sum(paragraph)] != nil })
	for _, declaration := range e.language.declaration.FindAllString(strings.Join(own, ""), -1) {
		e.wildcard = e.wildcard || strings.Contains(declaration, "*") && !strings.Contains(declaration, "schema")
		for _, name := range identifier.FindAllString(declaration, -1) {
			e.declared[name] = true
		}
	}
}

func (e *existing) functionsBySum() map[string]*function {
	bySum := map[string]*function{}
	for _, f := range e.lock.Functions {
		bySum[f.Sum] = f
	}
	return bySum
}

// sum ignores line ends and outer white space, which editors and version control change unasked.
func sum(text string) string {
	digest := sha256.Sum256([]byte(strings.TrimSpace(unixLines(text))))
	return hex.EncodeToString(digest[:16])
}

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func endLine(text string) string {
	if strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
