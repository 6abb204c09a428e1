package bundle

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
)

// Verdict says whether one stored object is sound.
type Verdict struct {
	Key   string `json:"key"`
	OK    bool   `json:"ok"`
	Error string `json:"error,omitempty"`
}

// Verify checks every spec, meta object, label and history of a bundle, or of all
// bundles if name is empty. Damage is a verdict; the error is for what could not be
// reached. Finding nothing to check is ErrNotFound, since the location is probably wrong.
func (s *Store) Verify(ctx context.Context, name string) ([]Verdict, error) {
	names, err := []string{name}, checkName(name)
	if name == "" {
		names, err = s.names(ctx)
	}
	if err != nil {
		return nil, err
	}
	probes, listErr := gather(names, func(name string) ([]probe, error) { return s.probes(ctx, name) })
	switch {
	case len(probes) > 0 || listErr != nil:
	case name != "":
		return nil, s.noBundle(name)
	default:
		return nil, errorf(ErrNotFound, "there are no bundles in %s", s)
	}
	verdicts, err := gather(probes, probe.verdict)
	return verdicts, errors.Join(listErr, err)
}

// probe is the check of one object.
type probe struct {
	key string
	run func() error
}

func (p probe) verdict() ([]Verdict, error) {
	switch err := p.run(); {
	case err == nil:
		return []Verdict{{Key: p.key, OK: true}}, nil
	case errors.Is(err, ErrCorrupt):
		return []Verdict{{Key: p.key, Error: strings.TrimPrefix(err.Error(), p.key+" is corrupt: ")}}, nil
	default:
		return nil, err
	}
}

func (s *Store) probes(ctx context.Context, name string) ([]probe, error) {
	files, versionsErr := s.list(ctx, versionsFolder(name), "")
	labels, labelsErr := s.labelNames(ctx, name)
	logs, logsErr := s.list(ctx, logsFolder(name), "")

	var probes []probe
	described := stems(files, metaSuffix, isID)
	for _, id := range described {
		probes = append(probes, probe{metaKey(name, id), func() error {
			_, err := s.meta(ctx, name, id)
			return err
		}})
	}
	// A spec with no meta object is what a killed push leaves, and is no fault.
	for _, id := range slices.Compact(slices.Sorted(slices.Values(append(stems(files, specSuffix, isID), described...)))) {
		probes = append(probes, probe{specKey(name, id), func() error {
			version, _ := s.meta(ctx, name, id) // it has its own verdict
			_, err := s.spec(ctx, name, id, cmp.Or(version.Digest, id))
			return err
		}})
	}
	for _, label := range labels {
		probes = append(probes, probe{labelKey(name, label), func() error { return s.verifyLabel(ctx, name, label) }})
	}
	for _, label := range stems(logs, logSuffix, isLabel) {
		probes = append(probes, probe{logKey(name, label), func() error { return s.verifyHistory(ctx, name, label) }})
	}
	slices.SortFunc(probes, func(a, b probe) int { return cmp.Compare(a.key, b.key) })
	return probes, errors.Join(versionsErr, labelsErr, logsErr)
}

func (s *Store) verifyLabel(ctx context.Context, name, label string) error {
	_, _, err := s.Get(ctx, name+":"+label)
	return err
}

func (s *Store) verifyHistory(ctx context.Context, name, label string) error {
	text, _, err := s.read(ctx, logKey(name, label))
	if err != nil {
		return err
	}
	moves, err := parseHistory(name, label, text)
	for i := 1; err == nil && i < len(moves); i++ {
		if previous := moves[i].Previous; previous != "" && previous != moves[i-1].Version {
			err = corrupt(logKey(name, label), "the move to %s is missing before move %d", previous, i+1)
		}
	}
	return err
}
