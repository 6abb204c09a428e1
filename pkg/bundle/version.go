package bundle

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/adk/adk/pkg/internal/objects"
	"github.com/adk/adk/pkg/jsondoc"
)

// Version describes one stored spec.
type Version struct {
	// Name is the bundle's.
	Name string `json:"name"`
	// ID is the first 12 digits of Digest.
	ID string `json:"version"`
	// Digest is the SHA-256 of the spec's canonical text, in hex.
	Digest string `json:"digest"`
	// CreatedAt is in UTC, such as 2026-03-01T09:05:07.040Z, so it sorts as text.
	CreatedAt string `json:"created_at"`
	Message   string `json:"message,omitempty"`
}

// Ref returns NAME@ID, which will always mean this version.
func (v Version) Ref() string { return v.Name + "@" + v.ID }

// Digest returns the Version.Digest that a spec would be stored with.
func Digest(doc *jsondoc.Document) string {
	sum := sha256.Sum256([]byte(jsondoc.Canonical(doc.Root)))
	return hex.EncodeToString(sum[:])
}

// Get returns the spec that a reference means, as its author wrote it, after
// checking its digest. See Resolve for references, and for the one case in which
// both a spec and an error are returned.
func (s *Store) Get(ctx context.Context, ref string) (*jsondoc.Document, Version, error) {
	version, skipped := s.Resolve(ctx, ref)
	if version.ID == "" {
		return nil, Version{}, skipped
	}
	doc, err := s.spec(ctx, version.Name, version.ID, version.Digest)
	if err != nil {
		return nil, Version{}, errors.Join(skipped, err)
	}
	return doc, version, skipped
}

// Resolve finds the version that a reference means: NAME:LABEL, NAME@ID with at
// least 4 digits of an id or digest, or NAME for the newest. A label or a whole id
// costs the same however many versions there are.
//
// NAME reads every version's description. If some cannot be read, the newest of
// the others is returned together with the error.
func (s *Store) Resolve(ctx context.Context, ref string) (Version, error) {
	parsed, err := parseReference(ref)
	switch {
	case err != nil:
		return Version{}, err
	case parsed.label != "":
		return s.byLabel(ctx, parsed.name, parsed.label)
	case parsed.prefix != "":
		return s.byPrefix(ctx, parsed.name, parsed.prefix)
	}
	versions, err := s.versions(ctx, parsed.name)
	if len(versions) == 0 {
		return Version{}, cmp.Or(err, s.noBundle(parsed.name))
	}
	return versions[len(versions)-1], err
}

func (s *Store) noBundle(name string) error {
	return errorf(ErrNotFound, "there is no bundle %s in %s", name, s)
}

func (s *Store) noVersion(name, prefix string) error {
	return errorf(ErrNotFound, "there is no version %s@%s in %s", name, prefix, s)
}

func (s *Store) byLabel(ctx context.Context, name, label string) (Version, error) {
	id, err := s.target(ctx, name, label)
	if err != nil {
		return Version{}, err
	}
	version, err := s.meta(ctx, name, id)
	if errors.Is(err, ErrNotFound) {
		return Version{}, corrupt(labelKey(name, label), "it points at %s, which does not exist", id)
	}
	return version, err
}

func (s *Store) byPrefix(ctx context.Context, name, prefix string) (Version, error) {
	id := prefix[:min(len(prefix), idLength)]
	if len(id) < idLength {
		ids, err := s.ids(ctx, name, prefix)
		switch {
		case err != nil:
			return Version{}, err
		case len(ids) == 0:
			return Version{}, s.noVersion(name, prefix)
		case len(ids) > 1:
			return Version{}, errorf(ErrInvalid, "%s@%s could be any of %s", name, prefix, strings.Join(ids, ", "))
		}
		id = ids[0]
	}
	version, err := s.meta(ctx, name, id)
	if err == nil && !strings.HasPrefix(version.Digest, prefix) {
		return Version{}, s.noVersion(name, prefix)
	}
	return version, err
}

// ids lists the versions that start with prefix. One exists once its meta object does.
func (s *Store) ids(ctx context.Context, name, prefix string) ([]string, error) {
	files, err := s.list(ctx, versionsFolder(name), prefix)
	return stems(files, metaSuffix, isID), err
}

// stems returns the files that are a valid stem and then suffix, without it.
func stems(files []string, suffix string, valid func(string) bool) []string {
	var found []string
	for _, file := range files {
		if stem, ok := strings.CutSuffix(file, suffix); ok && valid(stem) {
			found = append(found, stem)
		}
	}
	return found
}

// versions returns a bundle's versions, oldest first.
func (s *Store) versions(ctx context.Context, name string) ([]Version, error) {
	ids, err := s.ids(ctx, name, "")
	if err != nil {
		return nil, err
	}
	versions, err := gather(ids, func(id string) ([]Version, error) {
		version, err := s.meta(ctx, name, id)
		if err != nil {
			return nil, err
		}
		return []Version{version}, nil
	})
	slices.SortFunc(versions, func(a, b Version) int {
		return cmp.Or(cmp.Compare(a.CreatedAt, b.CreatedAt), cmp.Compare(a.ID, b.ID))
	})
	return versions, err
}

func (s *Store) meta(ctx context.Context, name, id string) (Version, error) {
	data, revision, err := s.read(ctx, metaKey(name, id))
	if err != nil {
		return Version{}, err
	}
	if revision == objects.Absent {
		return Version{}, s.noVersion(name, id)
	}
	return parseMeta(name, id, data)
}

func parseMeta(name, id string, data []byte) (Version, error) {
	key := metaKey(name, id)
	var version Version
	if err := json.Unmarshal(data, &version); err != nil {
		return Version{}, corrupt(key, "%w", err)
	}
	switch {
	case version.Name != name || version.ID != id:
		return Version{}, corrupt(key, "it describes %.80q", version.Ref())
	case len(version.Digest) != 2*sha256.Size || !isHex(version.Digest) || version.Digest[:idLength] != id:
		return Version{}, corrupt(key, "%.80q is not the digest of this version", version.Digest)
	case !isStamp(version.CreatedAt):
		return Version{}, corrupt(key, "%.80q is not a time like %s", version.CreatedAt, timeLayout)
	}
	return version, nil
}

func isStamp(text string) bool {
	_, err := time.Parse(timeLayout, text)
	return err == nil
}

// spec reads a version's spec, whose digest must start with digest.
func (s *Store) spec(ctx context.Context, name, id, digest string) (*jsondoc.Document, error) {
	key := specKey(name, id)
	data, revision, err := s.read(ctx, key)
	if err != nil {
		return nil, err
	}
	if revision == objects.Absent {
		return nil, errorf(ErrCorrupt, "%s is missing", key)
	}
	doc, err := jsondoc.Parse(data)
	if err != nil {
		return nil, corrupt(key, "%s", err.Error()) // not wrapped: the fault is not in the caller's input
	}
	if actual := Digest(doc); !strings.HasPrefix(actual, digest) {
		return nil, corrupt(key, "its digest is %s, not %s", actual, digest)
	}
	return doc, nil
}
