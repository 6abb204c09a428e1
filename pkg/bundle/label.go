package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/adk/adk/pkg/internal/objects"
)

// Move is one change of a label.
type Move struct {
	Name    string `json:"name"`
	Label   string `json:"label"`
	Version string `json:"version"`
	// Previous is empty if the label was new, or what it held is not known.
	Previous string `json:"previous,omitempty"`
	// At is when the store took the write, in the form of Version.CreatedAt.
	At string `json:"at"`
}

// Unset is the version to expect of a label that must not exist yet.
const Unset = "none"

// Label points a label at a version, given as at least 4 digits of its id. Unless
// expected is empty, the label must point at that version at the moment of the
// write, or the error is ErrConflict.
//
// If the label already points at the version, nothing is logged, and the move
// that put it there is returned. If the label moved but its history could not be
// written, the move is returned with the error, and the next move will log it.
func (s *Store) Label(ctx context.Context, name, label, version, expected string) (Move, error) {
	prefix, err := checkPrefix(version)
	if err := errors.Join(checkName(name), checkLabel(label), err); err != nil {
		return Move{}, err
	}
	if expected, err = s.expectedID(ctx, name, expected); err != nil {
		return Move{}, err
	}
	id, err := s.intact(ctx, name, prefix)
	if err != nil {
		return Move{}, err
	}
	return s.move(ctx, name, label, id, expected)
}

// Rollback undoes a label's last move, which is itself a move: a second rollback
// undoes the first. It is ErrConflict if another writer moves the label meanwhile,
// or if expected, as for Label, does not hold.
func (s *Store) Rollback(ctx context.Context, name, label, expected string) (Move, error) {
	if err := errors.Join(checkName(name), checkLabel(label)); err != nil {
		return Move{}, err
	}
	expected, err := s.expectedID(ctx, name, expected)
	if err != nil {
		return Move{}, err
	}
	state, err := s.observe(ctx, name, label)
	if err != nil {
		return Move{}, err
	}
	if state.revision == objects.Absent {
		return Move{}, s.noLabel(name, label)
	}
	if err := cmp.Or(state.damage, state.expect(expected)); err != nil {
		return Move{}, err
	}
	if state.Previous == "" {
		return Move{}, errorf(ErrNotFound, "%s:%s has no earlier version in its history", name, label)
	}
	id, err := s.intact(ctx, name, state.Previous)
	if err != nil {
		return Move{}, err
	}
	return s.move(ctx, name, label, id, state.Version)
}

// intact returns the id of a version that Get would return, so that no label is moved to a damaged one.
func (s *Store) intact(ctx context.Context, name, prefix string) (string, error) {
	_, version, err := s.Get(ctx, name+"@"+prefix)
	return version.ID, err
}

// expectedID spells a condition as a whole id. A whole id need not exist, so that
// a label that points at a lost version can still be moved safely.
func (s *Store) expectedID(ctx context.Context, name, expected string) (string, error) {
	if expected == "" || expected == Unset {
		return expected, nil
	}
	prefix, err := checkPrefix(expected)
	if err != nil || isID(prefix) {
		return prefix, err
	}
	version, err := s.byPrefix(ctx, name, prefix)
	return version.ID, err
}

// move tries until it is the first to replace what it read. Each lost round is another writer's progress.
func (s *Store) move(ctx context.Context, name, label, id, expected string) (Move, error) {
	for {
		state, err := s.settle(ctx, name, label)
		if err != nil {
			return Move{}, err
		}
		if err := state.expect(expected); err != nil {
			return Move{}, err
		}
		if state.Version == id {
			return state.Move, nil
		}
		info, err := s.write(ctx, labelKey(name, label), []byte(id), state.revision)
		if errors.Is(err, objects.ErrChanged) {
			continue
		}
		if err != nil {
			return Move{}, err
		}
		move := Move{name, label, id, state.Version, stamp(info.Written)}
		// Whoever changed the history first has logged this move.
		if _, err := s.record(ctx, state.history, move); err != nil && !errors.Is(err, objects.ErrChanged) {
			return move, fmt.Errorf("%s:%s has moved, but: %w", name, label, err)
		}
		return move, nil
	}
}

func (state labelState) expect(expected string) error {
	switch {
	case expected == "":
		return nil
	case state.damage != nil:
		return state.damage
	case cmp.Or(state.Version, Unset) == expected:
		return nil
	case state.Version == "":
		return errorf(ErrConflict, "%s:%s was not moved: it does not exist, and was expected at %s", state.Name, state.Label, expected)
	case expected == Unset:
		return errorf(ErrConflict, "%s:%s was not moved: it already exists, and points at %s", state.Name, state.Label, state.Version)
	}
	return errorf(ErrConflict, "%s:%s was not moved: it points at %s, not %s", state.Name, state.Label, state.Version, expected)
}

func (s *Store) noLabel(name, label string) error {
	return errorf(ErrNotFound, "there is no label %s:%s in %s", name, label, s)
}

// target returns the id that a label holds.
func (s *Store) target(ctx context.Context, name, label string) (string, error) {
	data, revision, err := s.read(ctx, labelKey(name, label))
	if err != nil {
		return "", err
	}
	if revision == objects.Absent {
		return "", s.noLabel(name, label)
	}
	return parseLabel(name, label, data)
}

func parseLabel(name, label string, data []byte) (string, error) {
	id := strings.TrimSpace(string(data))
	if !isID(id) {
		return "", corrupt(labelKey(name, label), "%.40q is not a version's id", id)
	}
	return id, nil
}
