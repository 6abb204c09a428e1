package jsondoc

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MaxCopyBytes limits the text that the copy operations of one patch may add,
// since each can double the document.
const MaxCopyBytes = 4 << 20

// PatchError says which operation of a patch was refused, and why.
type PatchError struct {
	// Index counts operations from 0.
	Index  int    `json:"index"`
	Path   string `json:"path,omitempty"`
	Reason string `json:"reason"`
	// Limit is set when the patch passes MaxBytes, MaxDepth, MaxNodes or MaxCopyBytes.
	Limit bool `json:"-"`
}

func (e *PatchError) Error() string {
	if e.Path == "" {
		return fmt.Sprintf("operation %d: %s", e.Index, e.Reason)
	}
	return fmt.Sprintf("operation %d, at %q: %s", e.Index, e.Path, e.Reason)
}

type limitError string

func (e limitError) Error() string { return string(e) }

var (
	errTooDeep    = limitError(fmt.Sprintf("the result is nested deeper than the limit of %d levels", MaxDepth))
	errTooLarge   = limitError(fmt.Sprintf("the result is larger than the limit of %d MiB", MaxBytes>>20))
	errManyCopies = limitError(fmt.Sprintf("the patch copies more than the limit of %d MiB", MaxCopyBytes>>20))
)

func refusal(index int, op Op, cause error) *PatchError {
	_, limit := errors.AsType[limitError](cause)
	return &PatchError{Index: index, Path: op.Path, Reason: cause.Error(), Limit: limit}
}

// Apply returns the document that a JSON Patch makes of d, which is not changed.
// Text that no operation touches stays as it was, and new text is laid out like
// the text around it. The error is a *PatchError.
func (d *Document) Apply(patch []Op) (*Document, error) {
	if len(patch) == 0 {
		return d, nil
	}
	e := editor{style: styleOf(d)}
	e.root = &cell{doc: d, node: d.Root, indent: e.style.margin}
	for i, op := range patch {
		if err := e.apply(op); err != nil {
			return nil, refusal(i, op, err)
		}
	}
	result, err := e.document(e.root, e.style.margin, d.Text[:d.Root.start], d.Text[d.Root.end:], d.start)
	if err != nil {
		return nil, refusal(len(patch)-1, patch[len(patch)-1], err)
	}
	return result, nil
}

// An editor holds a document between operations, so that a patch prints and parses it only once.
type editor struct {
	root   *cell
	style  style
	copied int
}

func (e *editor) apply(op Op) error {
	switch op.Op {
	case "add", "replace":
		value, err := newCell(op.Value)
		if err != nil {
			return err
		}
		return e.put(op.Path, value, op.Op == "add")
	case "remove":
		return e.remove(op.Path)
	case "move":
		return e.move(op.From, op.Path)
	case "copy":
		return e.copy(op.From, op.Path)
	case "test":
		return e.test(op.Path, op.Value)
	}
	return unknownOp(op.Op)
}

func unknownOp(name string) error {
	return fmt.Errorf("%q is not an operation: use add, remove, replace, move, copy or test", name)
}

// put stores value at pointer. Unless insert is set, something must be there already.
func (e *editor) put(pointer string, value *cell, insert bool) error {
	at, err := e.place(pointer)
	switch {
	case err != nil:
		return err
	case at.depth+value.height > MaxDepth:
		return errTooDeep
	case at.parent == nil:
		e.root = value.succeeding(e.root)
		return nil
	case insert && at.parent.node.Kind == Array:
		index, err := at.index(true)
		if err == nil {
			at.parent.entries.insert(index, &entry{value: value})
		}
		return err
	case insert && at.parent.members[at.token] == nil:
		at.parent.addMember(at.token, value)
		return nil
	}
	found, err := at.entry()
	if err == nil {
		found.value = value.succeeding(found.value)
	}
	return err
}

func (e *editor) remove(pointer string) error {
	at, _, err := e.find(pointer)
	switch {
	case err != nil:
		return err
	case at.parent == nil:
		return errors.New("the whole document cannot be removed")
	}
	at.parent.remove(at.token)
	return nil
}

func (e *editor) move(from, to string) error {
	source, value, err := e.find(from)
	switch {
	case err != nil:
		return fmt.Errorf("nothing to move: %w", err)
	case from == to:
		return nil
	case strings.HasPrefix(to, from+"/"):
		return fmt.Errorf("%s cannot move into itself", subject(from))
	}
	if target, err := e.place(to); err == nil && isRename(source, target) {
		source.parent.rename(source.token, target.token)
		return nil
	}
	if err := e.remove(from); err != nil {
		return err
	}
	return e.put(to, value, true)
}

func isRename(source, target place) bool {
	object := source.parent
	return object != nil && object == target.parent && object.node.Kind == Object && object.members[target.token] == nil
}

func (e *editor) copy(from, to string) error {
	_, value, err := e.find(from)
	if err != nil {
		return fmt.Errorf("nothing to copy: %w", err)
	}
	snapshot, err := e.snapshot(value)
	if err != nil {
		return err
	}
	if e.copied += len(snapshot.Text); e.copied > MaxCopyBytes {
		return errManyCopies
	}
	twin := &cell{doc: snapshot, node: snapshot.Root, indent: value.indent, isNew: value.isNew, height: snapshot.Root.height()}
	return e.put(to, twin, true)
}

func (e *editor) test(pointer string, expected any) error {
	_, value, err := e.find(pointer)
	if err != nil {
		return err
	}
	want, err := newCell(expected)
	if err != nil {
		return err
	}
	found, err := value.value(0)
	if err != nil {
		return err
	}
	if !Equal(found, want.node.Value()) {
		return fmt.Errorf("the test expected %s and found %s", excerpt(want.node.Value()), excerpt(found))
	}
	return nil
}

func excerpt(value any) string {
	const longest = 80
	text := []rune(Compact(value))
	if len(text) > longest {
		text = slices.Concat(text[:longest], []rune("…"))
	}
	return string(text)
}
