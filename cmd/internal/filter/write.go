package filter

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/natefinch/atomic"
	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/urfave/cli/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/adk/adk/pkg/jsondoc"
	"github.com/adk/adk/pkg/spec"
)

// WriteFlags returns --write and --force.
func WriteFlags() []cli.Flag {
	return []cli.Flag{
		Switch("write", "save the result in SPEC's file"),
		Switch("force", "with --write, save even a spec that no longer loads"),
	}
}

// File is a file of one JSON value, as it was when it was opened.
type File struct {
	// Input is nil for a file that does not exist yet.
	*Input
	path  string
	saved []byte
	guard func(text string) error
}

// OpenSpec opens the file that --write will replace, and takes the spec out of
// its envelope if it has one. Read stdin first: a pipeline may still be writing the file.
func (r *Run) OpenSpec(path string) (*File, error) {
	if path == Stdin {
		return nil, Usagef("--write needs SPEC to be a file")
	}
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	file.unwrap()
	if !r.Bool("force") {
		file.guard = file.stillLoads
	}
	return file, nil
}

// stillLoads refuses text that does not load as a spec, if the file does.
func (f *File) stillLoads(text string) error {
	doc, err := jsondoc.Parse([]byte(text))
	if err != nil {
		return err
	}
	after, faults := spec.Load(doc)
	if after != nil {
		return nil
	}
	if before, _ := spec.Load(f.Doc); before == nil {
		return nil
	}
	cause := max(slices.IndexFunc(faults, func(fault spec.Fault) bool { return !fault.Warning }), 0)
	return Problemf("not saved, because the spec would no longer load (%v); --force saves it anyway", faults[cause])
}

// OpenOptional opens a file that Save may also create, such as the decisions.
func OpenOptional(path string) (*File, error) {
	file, err := open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &File{path: path}, nil
	}
	return file, err
}

func open(path string) (*File, error) {
	saved, err := readRegular(path)
	if err != nil {
		return nil, err
	}
	in, err := single(valuesOf(path, bytes.NewReader(saved)))
	if err != nil {
		return nil, err
	}
	return &File{Input: in, path: path, saved: saved}, nil
}

func readRegular(path string) ([]byte, error) {
	const largest = 2*jsondoc.MaxBytes + chunkSize // as UTF-16
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, pathError(path, err)
	case !info.Mode().IsRegular():
		return nil, Usagef("%s is not a regular file, so it cannot be written", path)
	case info.Size() > largest:
		return nil, pathError(path, errTooLarge)
	}
	saved, err := os.ReadFile(path)
	if err != nil {
		return nil, pathError(path, err)
	}
	return saved, nil
}

// Change is new text for a File.
type Change struct {
	file *File
	text string
}

// Change returns the replacement of the file's Doc by text. An envelope stays around it.
func (f *File) Change(text string) Change { return Change{f, text} }

// Save makes all the changes or none. Each is atomic, follows symbolic links, and
// keeps the file's mode and encoding. A file whose text is the same is left alone.
func Save(changes ...Change) error {
	var writes []write
	for _, change := range changes {
		w, err := change.prepare()
		if err != nil {
			return pathError(change.file.path, err)
		}
		if w.file.Input == nil || !bytes.Equal(w.data, w.file.saved) {
			writes = append(writes, w)
		}
	}
	if len(writes) == 0 {
		return nil
	}
	defer changes[0].file.lock()()
	for _, change := range changes {
		if err := change.file.unchanged(); err != nil {
			return err
		}
	}
	for i, w := range writes {
		if err := WriteFile(w.file.path, bytes.NewReader(w.data)); err != nil {
			for _, done := range writes[:i] {
				err = errors.Join(err, done.file.restore())
			}
			return err
		}
	}
	return nil
}

type write struct {
	file *File
	data []byte
}

func (c Change) prepare() (write, error) {
	f, text := c.file, c.text
	if f.guard != nil {
		if err := f.guard(text); err != nil {
			return write{}, err
		}
	}
	if f.Input != nil && f.Envelope != nil {
		start, end := f.Envelope.Root.Member("spec").Span()
		text = f.Envelope.Text[:start] + text + f.Envelope.Text[end:]
	}
	data, err := f.encoding().NewEncoder().Bytes([]byte(text))
	return write{f, data}, err
}

func (f *File) encoding() encoding.Encoding {
	switch {
	case bytes.HasPrefix(f.saved, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(f.saved, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(f.saved, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

// lock keeps two commands from both finding the file unchanged and both replacing it.
// Where it cannot be had, that test stands alone. Windows cannot replace an open file.
func (f *File) lock() (unlock func()) {
	if runtime.GOOS != "windows" {
		if held, err := lockedfile.OpenFile(f.path, os.O_RDWR, 0); err == nil {
			return func() { _ = held.Close() }
		}
	}
	return func() {}
}

func (f *File) unchanged() error {
	now, err := readRegular(f.path)
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return err
	}
	if missing != (f.Input == nil) || !bytes.Equal(now, f.saved) {
		return fmt.Errorf("%s has changed since it was read, so nothing was written", f.path)
	}
	return nil
}

func (f *File) restore() error {
	if f.Input == nil {
		return os.Remove(followLinks(f.path))
	}
	return WriteFile(f.path, bytes.NewReader(f.saved))
}

// WriteFile replaces or creates a file atomically, through symbolic links and keeping its mode.
// What is no regular file, such as a pipe or a device, is written to and never replaced.
func WriteFile(path string, data io.Reader) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = replace(followLinks(path), nil, data)
	case err != nil:
	case info.Mode().IsRegular():
		err = replace(followLinks(path), info, data)
	default:
		err = writeInto(path, data)
	}
	if err != nil {
		return pathError(path, err)
	}
	return nil
}

func writeInto(path string, data io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, data)
	return errors.Join(err, file.Close())
}

// replace gives the file the mode of the old one or, if that is nil, the one that the umask
// allows. atomic.WriteFile would make a new file private, and its errors hide their cause.
func replace(path string, old fs.FileInfo, data io.Reader) error {
	draft, mode := filepath.Join(filepath.Dir(path), ".adk-"+rand.Text()), fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("cannot write in its directory: %w", withoutPath(err))
	}
	defer func() { _ = os.Remove(draft) }()
	if _, err = io.Copy(file, data); err == nil && old != nil {
		err = file.Chmod(old.Mode())
	}
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(draft, path)
}

// followLinks also follows a link to a file that does not exist yet.
func followLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	target, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(followLinks(filepath.Dir(path)), target)
}
