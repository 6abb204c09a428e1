package bundle

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/adk/adk/pkg/internal/objects"
	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/sim"
)

// PushOptions are all optional.
type PushOptions struct {
	// Name is the bundle's. Without it, DefaultName gives one.
	Name string
	// Message is kept with a version that is new.
	Message string
	// Labels are pointed at the version, new or not.
	Labels []string
	// SkipScripts stores a spec without replaying its tests and scenarios.
	SkipScripts bool
}

// Check returns ErrInvalid for a malformed name or label.
func (o PushOptions) Check() error {
	var errs []error
	if o.Name != "" {
		errs = append(errs, checkName(o.Name))
	}
	for _, label := range o.Labels {
		errs = append(errs, checkLabel(label))
	}
	return errors.Join(errs...)
}

// Pushed is the result of a push.
type Pushed struct {
	// Source names the input. It is left for the caller to set.
	Source string `json:"source,omitempty"`
	Entry
	// Created is false if the store already had the version.
	Created bool `json:"created"`
	// Repaired has the keys of the version's objects that were damaged, and were written again.
	Repaired []string `json:"repaired,omitempty"`
}

// Push stores a spec's text as a version. A spec with errors or a failing script is
// ErrRefused, and nothing is written. A version that exists keeps its text, time and
// message. If the version was stored but a label failed, the result comes with the error.
func (s *Store) Push(ctx context.Context, doc *jsondoc.Document, options PushOptions) (*Pushed, error) {
	err := options.Check()
	if err == nil {
		err = admit(doc, options.SkipScripts)
	}
	if err == nil && options.Name == "" {
		options.Name, err = DefaultName(doc)
	}
	if err != nil {
		return nil, err
	}
	pushed, err := s.store(ctx, doc, options)
	if err != nil {
		return nil, err
	}
	var errs []error
	for _, label := range options.Labels {
		_, err := s.move(ctx, pushed.Name, label, pushed.ID, "")
		errs = append(errs, err)
	}
	// Damage to some other label is no failure of this push.
	if pushed.Entry, err = s.Describe(ctx, pushed.Version); !errors.Is(err, ErrCorrupt) {
		errs = append(errs, err)
	}
	return pushed, errors.Join(errs...)
}

func admit(doc *jsondoc.Document, skipScripts bool) error {
	suite := sim.Load(doc)
	if err := suite.Report().Err(); err != nil {
		return errorf(ErrRefused, "not pushed: %w", err)
	}
	if skipScripts {
		return nil
	}
	results := suite.Replay()
	total := len(results)
	failed := slices.DeleteFunc(results, func(result sim.Result) bool { return result.Passed })
	if len(failed) == 0 {
		return nil
	}
	first := failed[0]
	return errorf(ErrRefused, "not pushed: %d of %d scripts failed, first the %s %q: %s",
		len(failed), total, first.Kind, first.Name, first.Failures[0])
}

// store writes the spec and then the meta object, by which the version comes to exist.
func (s *Store) store(ctx context.Context, doc *jsondoc.Document, options PushOptions) (*Pushed, error) {
	digest := Digest(doc)
	name, id := options.Name, digest[:idLength]
	version := Version{name, id, digest, stamp(time.Now()), options.Message}
	if strings.TrimSpace(version.Message) == "" {
		version.Message = ""
	}
	pushed := &Pushed{}
	pushed.Version = version

	_, err := s.ensure(ctx, pushed, specKey(name, id), []byte(doc.Text), func(stored []byte) (bool, error) {
		other, err := jsondoc.Parse(stored)
		if err != nil {
			return false, nil
		}
		otherDigest := Digest(other)
		if otherDigest != digest && otherDigest[:idLength] == id {
			return false, errorf(ErrRefused, "not pushed: a different spec already has the id %s; any change to this one gives it another", id)
		}
		return otherDigest == digest, nil
	})
	if err != nil {
		return nil, err
	}
	meta := encode(version, "  ")
	pushed.Created, err = s.ensure(ctx, pushed, metaKey(name, id), meta, func(stored []byte) (bool, error) {
		existing, err := parseMeta(name, id, stored)
		if err != nil || existing.Digest != digest {
			return false, nil
		}
		pushed.Version = existing
		return true, nil
	})
	return pushed, err
}

// ensure writes an object unless a sound one is there, and reports whether it wrote.
func (s *Store) ensure(ctx context.Context, pushed *Pushed, key string, data []byte, sound func([]byte) (bool, error)) (bool, error) {
	for {
		stored, revision, err := s.read(ctx, key)
		if err != nil {
			return false, err
		}
		if revision != objects.Absent {
			if ok, err := sound(stored); ok || err != nil {
				return false, err
			}
		}
		if _, err = s.write(ctx, key, data, revision); errors.Is(err, objects.ErrChanged) {
			continue
		}
		if err == nil && revision != objects.Absent {
			pushed.Repaired = append(pushed.Repaired, key)
		}
		return err == nil, err
	}
}
