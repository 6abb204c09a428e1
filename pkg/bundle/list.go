package bundle

import (
	"context"
	"errors"
	"slices"
)

// Bundle is a name that has versions.
type Bundle struct {
	Name string `json:"name"`
	// Labels gives the id that each label points at. It is never nil.
	Labels map[string]string `json:"labels"`
}

// Entry is a version with its labels.
type Entry struct {
	Version
	// Labels is sorted, and never nil.
	Labels []string `json:"labels"`
}

// Bundles lists the bundles, by name.
func (s *Store) Bundles(ctx context.Context) ([]Bundle, error) {
	names, err := s.names(ctx)
	if err != nil {
		return nil, err
	}
	return gather(names, func(name string) ([]Bundle, error) {
		labels, err := s.labels(ctx, name)
		if len(labels) == 0 {
			// It may be any other folder, or all that a killed push left.
			if ids, listErr := s.ids(ctx, name, ""); len(ids) == 0 {
				return nil, errors.Join(err, listErr)
			}
		}
		return []Bundle{{name, labels}}, err
	})
}

// Versions lists a bundle's versions, oldest first. An unknown bundle has none.
func (s *Store) Versions(ctx context.Context, name string) ([]Entry, error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	versions, err := s.versions(ctx, name)
	if len(versions) == 0 {
		return nil, err
	}
	entries, labelErr := s.entries(ctx, name, versions)
	return entries, errors.Join(err, labelErr)
}

// Describe adds the labels that point at a version now.
func (s *Store) Describe(ctx context.Context, version Version) (Entry, error) {
	if err := checkName(version.Name); err != nil {
		return Entry{}, err
	}
	entries, err := s.entries(ctx, version.Name, []Version{version})
	return entries[0], err
}

func (s *Store) entries(ctx context.Context, name string, versions []Version) ([]Entry, error) {
	labels, err := s.labels(ctx, name)
	byID := map[string][]string{}
	for label, id := range labels {
		byID[id] = append(byID[id], label)
	}
	entries := make([]Entry, len(versions))
	for i, version := range versions {
		entries[i] = Entry{version, append([]string{}, byID[version.ID]...)}
		slices.Sort(entries[i].Labels)
	}
	return entries, err
}

// names lists the folders that could be bundles.
func (s *Store) names(ctx context.Context) ([]string, error) {
	files, err := s.list(ctx, "", "")
	names := stems(files, "/", isName)
	slices.Sort(names) // "a-b/" comes before "a/"
	return names, err
}

func (s *Store) labelNames(ctx context.Context, name string) ([]string, error) {
	files, err := s.list(ctx, labelsFolder(name), "")
	return stems(files, "", isLabel), err
}

func (s *Store) labels(ctx context.Context, name string) (map[string]string, error) {
	names, listErr := s.labelNames(ctx, name)
	pairs, err := gather(names, func(label string) ([][2]string, error) {
		id, err := s.target(ctx, name, label)
		if err != nil {
			return nil, err
		}
		return [][2]string{{label, id}}, nil
	})
	labels := map[string]string{}
	for _, pair := range pairs {
		labels[pair[0]] = pair[1]
	}
	return labels, errors.Join(listErr, err)
}
