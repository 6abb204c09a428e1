package filter

import (
	"fmt"
	"strings"
)

// printManual writes roff itself. The library's way links a Markdown parser, whose
// start-up is a tenth of a whole check; make leaves it out with urfave_cli_no_docs.
func printManual(root *Command) error {
	var page strings.Builder
	fmt.Fprintf(&page, ".TH %s 1 \"\" \"adk %s\"\n.SH NAME\n%s\n", strings.ToUpper(root.Name), Version(), roff(root.Name+" - "+root.Summary))
	fmt.Fprintf(&page, ".SH SYNOPSIS\n%s.SH DESCRIPTION\n", verbatim(root.synopsis(root.Name)))
	root.describe(&page)
	for _, sub := range root.Subcommands {
		fmt.Fprintf(&page, ".SS %s\n", roff(root.Name+" "+sub.Name))
		sub.describe(&page)
	}
	page.WriteString(".SH COMMON FLAGS\n")
	for _, flag := range root.flags()[len(root.Flags):] {
		page.WriteString(flagEntry(flag))
	}
	page.WriteString(".SH EXIT STATUS\n0 if all is well, 1 if the input has a problem, 2 for bad usage, 3 if the command could not finish.\n")
	_, err := fmt.Print(page.String())
	return err
}

func (c *Command) describe(page *strings.Builder) {
	fmt.Fprintf(page, "%s\n", roff(c.Summary))
	if c.Description != "" {
		page.WriteString(".PP\n" + verbatim(c.Description))
	}
	for _, flag := range c.Flags {
		page.WriteString(flagEntry(flag))
	}
	if len(c.Examples) > 0 {
		page.WriteString(".PP\nExamples:\n.IP\n" + verbatim(strings.Join(c.Examples, "\n")))
	}
}

func flagEntry(flag fmt.Stringer) string {
	names, usage, _ := strings.Cut(flag.String(), "\t")
	return ".TP\n\\fB" + roff(names) + "\\fR\n" + roff(usage) + "\n"
}

func verbatim(text string) string { return ".nf\n" + roff(strings.TrimSpace(text)) + "\n.fi\n" }

var roffEscaper = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "\n", "\n\\&")

func roff(text string) string { return `\&` + roffEscaper.Replace(text) }
