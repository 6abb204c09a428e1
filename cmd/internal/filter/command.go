package filter

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// Command describes a binary or one of its subcommands.
type Command struct {
	Name string
	// Summary is one line, in lower case. Description, if any, follows it in --help.
	Summary, Description string
	// Operands is the synopsis after the flags, such as "[SPEC...]".
	Operands string
	// Examples are shell command lines.
	Examples []string
	// Flags are the command's own. Subcommands do not inherit them.
	Flags []cli.Flag
	// Formats add to json. Without one named text, that format is indented JSON.
	Formats []Format
	// Action is nil for a command that only has subcommands.
	Action      func(*Run) error
	Subcommands []*Command
}

// Main runs the command with the process's arguments, and exits.
func Main(root *Command) {
	run := newRun(root.Name)
	if err := run.execute(root, os.Args[1:]); err != nil {
		run.Report(err)
	}
	os.Exit(run.finish())
}

func (r *Run) execute(root *Command, args []string) error {
	line, err := splitArguments(root, args)
	r.Operands, r.path = line.operands, line.path
	if err != nil {
		return err
	}
	app := newApp(root, func(command *Command, ctx *cli.Context) error {
		r.Context = ctx
		switch {
		case ctx.Bool("version"):
			_, err := fmt.Println(root.Name, Version())
			return err
		case ctx.IsSet("completion"):
			return printCompletion(root, ctx.String("completion"))
		case ctx.Bool("man"):
			return printManual(root)
		case command.Action == nil && len(r.Operands) > 0:
			return Usagef("unknown command %q", r.Operands[0])
		case command.Action == nil:
			return r.usage("name a command")
		}
		if err := r.configure(command, line.variables); err != nil {
			return err
		}
		return command.Action(r)
	})
	help := bufio.NewWriter(os.Stdout) // it keeps the error that cli drops
	app.Writer = help
	return cmp.Or(app.Run(slices.Concat(line.path, line.flags)), help.Flush())
}

func newApp(root *Command, act func(*Command, *cli.Context) error) *cli.App {
	top := root.cli(act)
	return &cli.App{
		Name: top.Name, HelpName: top.Name, Usage: top.Usage, Description: top.Description,
		UsageText: root.synopsis(root.Name),
		Flags:     top.Flags, Action: top.Action, OnUsageError: top.OnUsageError,
		Commands: func() (commands []*cli.Command) {
			for _, sub := range root.Subcommands {
				command := sub.cli(act)
				command.UsageText = sub.synopsis(root.Name + " " + sub.Name)
				commands = append(commands, command)
			}
			return commands
		}(),
		HideHelpCommand: true, HideVersion: true,
		DisableSliceFlagSeparator: true, // values may be JSON
		ExitErrHandler:            func(*cli.Context, error) {},
	}
}

func (c *Command) cli(act func(*Command, *cli.Context) error) *cli.Command {
	description := strings.TrimSpace(c.Description)
	if len(c.Examples) > 0 {
		description += "\n\nExamples:\n\n    " + strings.Join(c.Examples, "\n    ")
	}
	return &cli.Command{
		Name: c.Name, Usage: c.Summary, Description: strings.TrimSpace(description),
		Flags: c.flags(), HideHelpCommand: true,
		Action:       func(ctx *cli.Context) error { return act(c, ctx) },
		OnUsageError: func(_ *cli.Context, err error, _ bool) error { return Usagef("%w", err) },
	}
}

func (c *Command) synopsis(name string) string {
	var lines []string
	if c.Action != nil {
		lines = append(lines, strings.TrimSpace(name+" [flags] "+c.Operands))
	}
	for _, sub := range c.Subcommands {
		lines = append(lines, sub.synopsis(name+" "+sub.Name))
	}
	return strings.Join(lines, "\n")
}

func (c *Command) flags() []cli.Flag {
	return append(slices.Clip(c.Flags),
		&cli.StringFlag{Name: "format", Value: "json", Usage: "print results as `FORMAT`: " + strings.Join(c.formatNames(), ", ")},
		Switch("json", "the same as --format json"),
		&cli.StringFlag{Name: "jq", Usage: "apply the jq program `EXPR` to each result; strings print raw"},
		&cli.StringFlag{Name: "arg", Usage: "with `NAME VALUE`, set jq's $NAME to a string"},
		&cli.StringFlag{Name: "argjson", Usage: "with `NAME JSON`, set jq's $NAME to any value"},
		Switch("exit-zero", "exit 0 instead of 1 when the input has a problem"),
		&cli.StringFlag{Name: "completion", Usage: "print the completion script for `SHELL`: bash, zsh or fish"},
		Switch("man", "print the manual page"),
		Switch("version", "print the version"),
	)
}

// Switch returns a flag that takes no value.
func Switch(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

// version is set by the linker in a build from make.
var version string

// Version returns the version of this build.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
