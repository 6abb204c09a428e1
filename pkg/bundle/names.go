package bundle

import (
	"errors"
	"regexp"
	"strings"

	"github.com/adk/adk/pkg/jsondoc"
)

const (
	idLength   = 12
	specSuffix = ".json"
	metaSuffix = ".meta.json"
	logSuffix  = ".ndjson"
)

func versionsFolder(name string) string { return name + "/versions/" }
func labelsFolder(name string) string   { return name + "/labels/" }
func logsFolder(name string) string     { return name + "/history/" }

func specKey(name, id string) string     { return versionsFolder(name) + id + specSuffix }
func metaKey(name, id string) string     { return versionsFolder(name) + id + metaSuffix }
func labelKey(name, label string) string { return labelsFolder(name) + label }
func logKey(name, label string) string   { return logsFolder(name) + label + logSuffix }

var (
	namePattern = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)
	// draftPattern matches what another writer of this layout leaves behind when it is killed.
	draftPattern = regexp.MustCompile(`\.tmp-[0-9]+$`)
)

func isName(text string) bool {
	return len(text) <= 63 && namePattern.MatchString(text) && !strings.Contains(text, "..")
}

func isLabel(text string) bool { return isName(text) && !draftPattern.MatchString(text) }

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdef") == "" }

func isID(text string) bool { return len(text) == idLength && isHex(text) }

const nameRule = `use up to 63 of a-z, 0-9, ".", "_" and "-", start with a letter or digit, and avoid ".."`

func checkName(name string) error {
	if !isName(name) {
		return errorf(ErrInvalid, "%q cannot name a bundle: %s", name, nameRule)
	}
	return nil
}

func checkLabel(label string) error {
	switch {
	case !isName(label):
		return errorf(ErrInvalid, "%q cannot be a label: %s", label, nameRule)
	case !isLabel(label):
		return errorf(ErrInvalid, "%q cannot be a label: it ends like a temporary file", label)
	}
	return nil
}

// checkPrefix returns, in lower case, the start of an id or of a digest.
func checkPrefix(text string) (string, error) {
	prefix := strings.ToLower(text)
	if len(prefix) < 4 || len(prefix) > 64 || !isHex(prefix) {
		return "", errorf(ErrInvalid, "%q is not a version: give at least 4 hex digits of its id", text)
	}
	return prefix, nil
}

// reference has at most one of prefix and label.
type reference struct{ name, prefix, label string }

func parseReference(text string) (reference, error) {
	if name, version, ok := strings.Cut(text, "@"); ok {
		prefix, err := checkPrefix(version)
		return reference{name: name, prefix: prefix}, errors.Join(checkName(name), err)
	}
	if name, label, ok := strings.Cut(text, ":"); ok {
		return reference{name: name, label: label}, errors.Join(checkName(name), checkLabel(label))
	}
	return reference{name: text}, checkName(text)
}

// DefaultName makes a bundle's name from a spec's: in lower case, with a dash for
// each character that is not an ASCII letter or digit, and none at either end.
func DefaultName(doc *jsondoc.Document) (string, error) {
	given := doc.Root.Member("name")
	if given == nil || given.Kind != jsondoc.String || given.Text == "" {
		return "", errorf(ErrRefused, "the spec has no name, so the bundle needs one")
	}
	name := strings.Trim(strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, strings.ToLower(given.Text)), "-")
	if !isName(name) {
		return "", errorf(ErrRefused, "the spec's name %.70q does not give 1 to 63 letters, digits and dashes, so the bundle needs its own", given.Text)
	}
	return name, nil
}
