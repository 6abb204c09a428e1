package studio

import (
	"errors"
	"net/http"

	"github.com/adk/adk/pkg/bundle"
	"github.com/adk/adk/pkg/jsondoc"
)

// stored makes an endpoint of a function that needs the store.
func (s *server) stored(answer func(*bundle.Store, *request) (any, error)) endpoint {
	return func(r *request) (any, error) {
		if s.Store == nil {
			return nil, failure(http.StatusNotFound, "the Studio was started without a store")
		}
		return answer(s.Store, r)
	}
}

type history struct {
	// Name is the bundle that was asked for, or else the one that the document would be pushed to.
	Name     string          `json:"name"`
	Versions []bundle.Entry  `json:"versions"`
	Bundles  []bundle.Bundle `json:"bundles"`
	// Current is the id of the version that the document equals, if any.
	Current string `json:"current,omitempty"`
	// Warning tells of what could not be read, which does not hide the rest.
	Warning string `json:"warning,omitempty"`
}

func listVersions(store *bundle.Store, r *request) (any, error) {
	found := history{Name: r.Name, Versions: []bundle.Entry{}}
	doc, _ := r.document() // a broken document can still be replaced by a version
	if doc != nil && found.Name == "" {
		found.Name, _ = bundle.DefaultName(doc) // pushing says why there is none
	}
	bundles, err := store.Bundles(r.ctx)
	found.Bundles = append([]bundle.Bundle{}, bundles...)
	if found.Name != "" {
		versions, versionsErr := store.Versions(r.ctx, found.Name)
		found.Versions, err = append(found.Versions, versions...), errors.Join(err, versionsErr)
	}
	if err != nil {
		found.Warning = err.Error()
	}
	if doc != nil {
		found.Current = versionOf(doc, found.Versions)
	}
	return found, nil
}

func versionOf(doc *jsondoc.Document, versions []bundle.Entry) string {
	digest := bundle.Digest(doc)
	for _, version := range versions {
		if version.Digest == digest {
			return version.ID
		}
	}
	return ""
}

func push(store *bundle.Store, r *request) (any, error) {
	doc, err := r.document()
	if err != nil {
		return nil, err
	}
	options := bundle.PushOptions{Name: r.Name, Message: r.Message}
	if r.Label != "" {
		options.Labels = []string{r.Label}
	}
	return store.Push(r.ctx, doc, options)
}

func openVersion(store *bundle.Store, r *request) (any, error) {
	doc, _, err := store.Get(r.ctx, bundle.Version{Name: r.Name, ID: r.Version}.Ref())
	if err != nil {
		return nil, err
	}
	return edited{Text: doc.Text}, nil
}

func label(store *bundle.Store, r *request) (any, error) {
	return store.Label(r.ctx, r.Name, r.Label, r.Version, r.Expected)
}
