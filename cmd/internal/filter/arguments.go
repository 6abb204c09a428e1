package filter

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/adk/adk/pkg/jsondoc"
)

// A commandLine is the arguments, sorted by kind. urfave/cli stops reading flags
// at the first operand and has no two-word flags, so it is given only path and flags.
type commandLine struct {
	path, flags, operands []string
	variables             map[string]any
}

func splitArguments(root *Command, args []string) (commandLine, error) {
	line := commandLine{path: []string{root.Name}, variables: map[string]any{}}
	command := root
	for len(args) > 0 {
		word := args[0]
		args = args[1:]
		if word == "--" {
			line.operands = append(line.operands, args...)
			break
		}
		if word == "-" || !strings.HasPrefix(word, "-") {
			if sub := command.subcommand(word); sub != nil && len(line.operands) == 0 {
				command, line.path = sub, append(line.path, word)
			} else {
				line.operands = append(line.operands, word)
			}
			continue
		}
		var err error
		if args, err = line.addFlag(command, word, args); err != nil {
			return line, err
		}
	}
	for _, word := range line.flags {
		if name := flagName(word); command.ownFlag(name) == nil {
			return line, Usagef("unknown flag --%s", name)
		}
	}
	return line, nil
}

func flagName(word string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(word[1:], "-"), "=")
	return name
}

// addFlag takes one flag and its values, and returns the arguments that follow.
func (l *commandLine) addFlag(command *Command, word string, rest []string) ([]string, error) {
	name := flagName(word)
	_, value, hasValue := strings.Cut(word, "=")
	if name == "arg" || name == "argjson" {
		if hasValue || len(rest) < 2 {
			return nil, Usagef("--%s takes two words: a name and a value", name)
		}
		return rest[2:], l.addVariable(name, rest[0], rest[1])
	}
	flag := command.flag(name)
	if flag == nil {
		return nil, Usagef("unknown flag %s", word)
	}
	long := "--" + flag.Names()[0] // the library refuses a mix of one flag's names
	switch {
	case hasValue:
		long += "=" + value
	case takesValue(flag) && len(rest) == 0:
		return nil, Usagef("%s needs a value", word)
	case takesValue(flag):
		long, rest = long+"="+rest[0], rest[1:]
	}
	l.flags = append(l.flags, long)
	return rest, nil
}

func (l *commandLine) addVariable(flag, name, value string) error {
	if flag == "arg" {
		l.variables[name] = value
		return nil
	}
	doc, err := jsondoc.Parse([]byte(value))
	if err != nil {
		return Usagef("--argjson %s: %w", name, err)
	}
	l.variables[name] = doc.Root.Value()
	return nil
}

func (c *Command) subcommand(name string) *Command {
	for _, sub := range c.Subcommands {
		if sub.Name == name {
			return sub
		}
	}
	return nil
}

func (c *Command) ownFlag(name string) cli.Flag {
	for _, flag := range append(c.flags(), cli.HelpFlag) {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

// flag looks in subcommands too, as their flags may come before their name.
func (c *Command) flag(name string) cli.Flag {
	if flag := c.ownFlag(name); flag != nil {
		return flag
	}
	for _, sub := range c.Subcommands {
		if flag := sub.flag(name); flag != nil {
			return flag
		}
	}
	return nil
}

func takesValue(flag cli.Flag) bool {
	described, ok := flag.(cli.DocGenerationFlag)
	return ok && described.TakesValue()
}
