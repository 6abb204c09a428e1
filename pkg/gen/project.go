package gen

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/adk/adk/pkg/check"
	"github.com/adk/adk/pkg/jsondoc"
)

// ErrLanguage is wrapped by the error for a language that is missing or unknown.
var ErrLanguage = errors.New("the language must be go, python or rust")

// ErrConflict is wrapped by the error for a file that generating again would have to replace,
// though someone has changed it.
var ErrConflict = errors.New("its changes would be lost")

// Options says what to generate.
type Options struct {
	// Language is go, python or rust. If empty, it is that of the Existing project.
	Language string
	// Existing, if not nil, is the directory that the project will be written to.
	Existing fs.FS
	// Force avoids ErrConflict by replacing the file. An edited function is kept even so.
	Force bool
}

// Project is an MCP server for a spec's mock tools, with an agent.json that binds them to it.
type Project struct {
	// Source names the input. It is left for the caller to set.
	Source string `json:"source,omitempty"`
	// Files are in the order in which to write them.
	Files []File `json:"files"`
	// Notes tell the owner of an existing project what needs their attention.
	Notes []string `json:"notes,omitempty"`
}

// File is one file of a project, as it should be.
type File struct {
	// Path is relative, with forward slashes.
	Path     string `json:"path"`
	Contents string `json:"contents"`
	// Status compares Contents with Options.Existing.
	Status Status `json:"-"`
}

// Status is what writing a file does.
type Status string

// Only a file that is Created or Updated needs writing. One that is Kept has its owner's changes.
const (
	Created   Status = "created"
	Updated   Status = "updated"
	Unchanged Status = "unchanged"
	Kept      Status = "kept"
)

// NewProject generates a project for a valid spec, or brings an existing one up to date.
func NewProject(doc *jsondoc.Document, options Options) (*Project, error) {
	old, err := openExisting(options)
	if err != nil {
		return nil, err
	}
	report := check.Document(doc)
	if err := report.Err(); err != nil {
		return nil, fmt.Errorf("the spec has errors: %w", err)
	}
	b, err := newBlueprint(report.Agent, old)
	if err != nil {
		return nil, err
	}
	bound, err := doc.Apply(b.bindings)
	if err != nil {
		return nil, fmt.Errorf("agent.json is %w: %w", ErrLimit, err)
	}
	files, err := b.render()
	if err != nil {
		return nil, err
	}
	return old.merge(b, doc.Text, append(files, File{Path: agentFile, Contents: endLine(bound.Text)}))
}

// WriteZip writes the files as a zip archive, the same bytes each time.
func (p *Project) WriteZip(w io.Writer) error {
	archive := zip.NewWriter(w)
	for _, file := range p.Files {
		header := &zip.FileHeader{Name: file.Path, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(0o644)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(entry, file.Contents); err != nil {
			return err
		}
	}
	return archive.Close()
}
