package filter

import (
	"errors"
	"unicode/utf8"

	"github.com/adk/adk/pkg/jsondoc"
)

// OpenDraft opens a spec for an editor, and returns its text. It need not exist, or be JSON, yet.
func OpenDraft(path string) (*File, string, error) {
	file, err := OpenOptional(path)
	if _, broken := errors.AsType[*jsondoc.SyntaxError](err); broken {
		return openBroken(path, err)
	}
	if err != nil || file.Input == nil {
		return file, "", err
	}
	file.unwrap()
	return file, file.Doc.Text, nil
}

// openBroken fails with fault unless the file is text, which saving could write back unharmed.
func openBroken(path string, fault error) (*File, string, error) {
	saved, err := readRegular(path)
	if err != nil {
		return nil, "", err
	}
	file := &File{Input: &Input{}, path: path, saved: saved}
	text, err := file.encoding().NewDecoder().Bytes(saved)
	if err != nil || !utf8.Valid(text) {
		return nil, "", fault
	}
	return file, string(text), nil
}
