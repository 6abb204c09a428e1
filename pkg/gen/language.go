package gen

import (
	"fmt"
	"regexp"
	"strings"
)

// language is what differs between the kinds of project. Exported fields are for the templates.
type language struct {
	name, alias string
	// Functions is the file that the owner fills in, and Schema the one that only adk-gen writes.
	Functions, Schema string
	// Usage is the commands that set a project up and test it.
	Usage string
	// command starts the server, and skillFlag picks a skill's tools.
	command, skillFlag string

	// sources matches the files that can hold a tool's function, and declaration the text in them that takes a name.
	sources     string
	declaration *regexp.Regexp
	// gap separates two functions.
	gap string

	// identifier spells the name of a function or a field, and reserved lists those that are taken.
	identifier func(name, fallback string) string
	separator  string
	reserved   []string
	// sharedVariants is set where an enum's values are named in the package, not in their type.
	sharedVariants bool

	// scalars maps JSON Schema's types, and "" for any value. The others are formats for one type.
	scalars            map[string]string
	list, dict, option string

	quote    func(string) string
	function func(*function) (string, error)
	// format, if there is one, is the language's own formatter.
	format func([]byte) ([]byte, error)
}

func findLanguage(name string) (*language, error) {
	for _, l := range []*language{&goLanguage, &pythonLanguage, &rustLanguage} {
		if strings.EqualFold(name, l.name) || strings.EqualFold(name, l.alias) {
			return l, nil
		}
	}
	return nil, fmt.Errorf("%w, not '%s'", ErrLanguage, name)
}

// binding is the "mcp" of a tool in this skill, or at the root.
func (l *language) binding(skill string) string {
	if skill == "" {
		return l.command
	}
	return l.command + l.skillFlag + skill
}
