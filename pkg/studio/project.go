package studio

import (
	"bytes"

	"github.com/adk/adk/pkg/gen"
)

func (r *request) project() (*gen.Project, error) {
	doc, err := r.document()
	if err != nil {
		return nil, err
	}
	return gen.NewProject(doc, gen.Options{Language: r.Language})
}

func project(r *request) (any, error) { return r.project() }

func zipProject(r *request) (any, error) {
	made, err := r.project()
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	err = made.WriteZip(&archive)
	return download{"application/zip", archive.Bytes()}, err
}
