package jsondoc

import (
	"fmt"
	"strings"
)

// A place is where a pointer leads: a token in a container or, with no parent, the root.
type place struct {
	pointer string
	parent  *cell
	token   string
	depth   int
}

func (e *editor) place(pointer string) (place, error) {
	tokens, ok := SplitPointer(pointer)
	if !ok {
		return place{}, fmt.Errorf(`%q is not a JSON pointer: start with "/", and write "~" as "~0"`, pointer)
	}
	if len(tokens) > MaxDepth {
		return place{}, errTooDeep
	}
	at := place{}
	for _, token := range tokens {
		parent, err := e.get(at)
		if err != nil {
			return at, err
		}
		if !parent.node.isContainer() {
			return at, fmt.Errorf("%s is %v, which holds no %q", subject(at.pointer), parent.node.Kind, token)
		}
		end := len(at.pointer) + 1 + len(tokenEscaper.Replace(token))
		at = place{pointer[:end], parent.opened(), token, at.depth + 1}
	}
	return at, nil
}

func subject(pointer string) string {
	if pointer == "" {
		return "the document"
	}
	return fmt.Sprintf("%q", pointer)
}

func (p place) container() string { return subject(p.pointer[:strings.LastIndexByte(p.pointer, '/')]) }

// index reads the token as a position in an array. Only an insertion may point just past the end.
func (p place) index(insert bool) (int, error) {
	length := p.parent.entries.length
	index, ok := ArrayIndex(p.token)
	if p.token == "-" {
		index, ok = length, true
	}
	switch {
	case !ok:
		return 0, fmt.Errorf("%s is an array, and %q is not an index", p.container(), p.token)
	case index > length, index == length && !insert:
		return 0, fmt.Errorf("%q is past the end of %s, an array of length %d", p.token, p.container(), length)
	}
	return index, nil
}

func (p place) entry() (*entry, error) {
	if p.parent.node.Kind == Array {
		index, err := p.index(false)
		if err != nil {
			return nil, err
		}
		return p.parent.entries.at(index), nil
	}
	if member := p.parent.members[p.token]; member != nil {
		return member, nil
	}
	return nil, fmt.Errorf("%s has no member %q", p.container(), p.token)
}

func (e *editor) get(at place) (*cell, error) {
	if at.parent == nil {
		return e.root, nil
	}
	found, err := at.entry()
	if err != nil {
		return nil, err
	}
	return found.value, nil
}

func (e *editor) find(pointer string) (place, *cell, error) {
	at, err := e.place(pointer)
	if err != nil {
		return at, nil, err
	}
	value, err := e.get(at)
	return at, value, err
}
