package bundle

// A label and its history are two objects, and no store writes two at once. So the
// label alone decides, and the history follows under one rule: nobody moves a label
// until the history ends with what the label holds. The history is then at most one
// move behind, and whoever comes next works that move out from the label. This covers
// a writer that is slow, one that was killed, and a program that keeps no history.

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"

	"github.com/adk/adk/internal/plainjson"
	"github.com/adk/adk/pkg/internal/objects"
)

// history is the stored text of a label's moves, one to a line.
type history struct {
	text     []byte
	revision objects.Revision
}

// labelState is a label and its history, as both were at one moment.
type labelState struct {
	// Move put the label where it is. Its Version is empty if the label is absent or damaged.
	Move
	revision objects.Revision
	damage   error
	history  history
	// unlogged says that the history lacks Move.
	unlogged bool
}

// Log returns a label's moves, oldest first.
func (s *Store) Log(ctx context.Context, name, label string) ([]Move, error) {
	if err := errors.Join(checkName(name), checkLabel(label)); err != nil {
		return nil, err
	}
	state, err := s.observe(ctx, name, label)
	if err != nil {
		return nil, err
	}
	if state.revision == objects.Absent && state.history.revision == objects.Absent {
		return nil, s.noLabel(name, label)
	}
	moves, err := parseHistory(name, label, state.history.text)
	if state.unlogged {
		moves = append(moves, state.Move)
	}
	return moves, errors.Join(err, state.damage)
}

// observe reads the history between two looks at the label, until those agree.
func (s *Store) observe(ctx context.Context, name, label string) (labelState, error) {
	for {
		state := labelState{Move: Move{Name: name, Label: label}}
		data, revision, err := s.read(ctx, labelKey(name, label))
		if err != nil {
			return state, err
		}
		state.revision = revision
		if state.history.text, state.history.revision, err = s.read(ctx, logKey(name, label)); err != nil {
			return state, err
		}
		info, err := s.objects.Stat(ctx, labelKey(name, label))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return state, s.failure("read", labelKey(name, label), err)
		}
		if info.Revision != revision {
			continue
		}
		if revision != objects.Absent {
			state.explain(data, info)
		}
		return state, nil
	}
}

// explain finds the move that gave the label its content.
func (state *labelState) explain(content []byte, info objects.Info) {
	if state.Version, state.damage = parseLabel(state.Name, state.Label, content); state.damage != nil {
		return
	}
	text := bytes.TrimSpace(state.history.text)
	// After a damaged line, the previous version is unknown: an older one would mislead a rollback.
	last, _ := parseMove(state.Name, state.Label, text[bytes.LastIndexByte(text, '\n')+1:])
	if last.Version == state.Version {
		state.Move = last
		return
	}
	state.Previous, state.At, state.unlogged = last.Version, stamp(info.Written), true
}

// settle is observe, after which the history lacks nothing.
func (s *Store) settle(ctx context.Context, name, label string) (labelState, error) {
	for {
		state, err := s.observe(ctx, name, label)
		if err != nil || !state.unlogged {
			return state, err
		}
		state.history, err = s.record(ctx, state.history, state.Move)
		if !errors.Is(err, objects.ErrChanged) {
			return state, err
		}
	}
}

// record appends a move, and keeps every earlier byte, damaged or not.
func (s *Store) record(ctx context.Context, old history, move Move) (history, error) {
	text := slices.Clone(old.text)
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	text = append(append(text, encode(move, "")...), '\n')
	info, err := s.write(ctx, logKey(move.Name, move.Label), text, old.revision)
	return history{text, info.Revision}, err
}

// parseHistory returns the moves that can be read, and names the first line that cannot.
func parseHistory(name, label string, text []byte) (moves []Move, damage error) {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if move, ok := parseMove(name, label, line); ok {
			moves = append(moves, move)
		} else if damage == nil && len(bytes.TrimSpace(line)) > 0 {
			damage = corrupt(logKey(name, label), "line %d is not a move of this label", number)
		}
	}
	return moves, damage
}

func parseMove(name, label string, line []byte) (Move, bool) {
	var move Move
	if json.Unmarshal(line, &move) != nil || move.Name != name || move.Label != label ||
		!isID(move.Version) || move.Previous != "" && !isID(move.Previous) || !isStamp(move.At) {
		return Move{}, false
	}
	return move, true
}

// encode writes a record of strings, which cannot fail.
func encode[Record Move | Version](record Record, indent string) []byte {
	text, _ := plainjson.MarshalIndent(record, indent)
	return text
}
