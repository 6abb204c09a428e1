package filter

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

func printCompletion(root *Command, shell string) (err error) {
	var script string
	switch shell {
	case "bash":
		script = bashCompletion(root)
	case "zsh":
		script = "autoload -U +X bashcompinit && bashcompinit\n" + bashCompletion(root)
	case "fish":
		script, err = fishCompletion(root)
	default:
		return Usagef("no completion for %q; choose bash, zsh or fish", shell)
	}
	if err == nil {
		_, err = fmt.Print(script)
	}
	return err
}

func fishCompletion(root *Command) (string, error) {
	script, err := newApp(root, nil).ToFishCompletion()
	// The library's script turns file names off, and most operands are files.
	return script + "complete -c " + root.Name + " -F\n", err
}

const bashTemplate = `_%[2]s() {
  local word=${COMP_WORDS[COMP_CWORD]} commands= flags formats
  case ${COMP_WORDS[1]} in
%[3]s  esac
  if [[ ${COMP_WORDS[COMP_CWORD-1]} == --format ]]; then
    COMPREPLY=($(compgen -W "$formats" -- "$word"))
  elif [[ $word == -* ]]; then
    COMPREPLY=($(compgen -W "$flags" -- "$word"))
  elif [[ $COMP_CWORD == 1 && -n $commands ]]; then
    local IFS=$'\n'
    COMPREPLY=($(IFS=' ' compgen -W "$commands" -- "$word"; compgen -f -- "$word"))
  fi
}
complete -o default -o filenames -F _%[2]s %[1]s
`

func bashCompletion(root *Command) string {
	var cases strings.Builder
	var names []string
	for _, sub := range root.Subcommands {
		names = append(names, sub.Name)
		fmt.Fprintf(&cases, "    %s) %s ;;\n", sub.Name, bashWords(sub))
	}
	fmt.Fprintf(&cases, "    *) %s commands='%s' ;;\n", bashWords(root), strings.Join(names, " "))
	return fmt.Sprintf(bashTemplate, root.Name, strings.ReplaceAll(root.Name, "-", "_"), cases.String())
}

func bashWords(c *Command) string {
	var flags []string
	for _, flag := range append(c.flags(), cli.HelpFlag) {
		flags = append(flags, "--"+flag.Names()[0])
	}
	return fmt.Sprintf("flags='%s' formats='%s'", strings.Join(flags, " "), strings.Join(c.formatNames(), " "))
}
