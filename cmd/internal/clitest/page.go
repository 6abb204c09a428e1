package clitest

import (
	"fmt"
	"regexp"
	"strings"
)

// A block is a fenced block of a page that the docs test acts on.
type block struct {
	line     int // of the opening fence, from 1
	end      int // of the closing fence
	indent   string
	language string
	file     string
	lines    []string
}

var (
	fence      = regexp.MustCompile("^( *)(`{3,})(\\w*)")
	fileMarker = regexp.MustCompile(`^ *<!-- file: (\S+) -->$`)
	skipMarker = regexp.MustCompile(`^# (Needs|Not run by the tests:) \S`)
)

func blocksOf(page []string) (blocks []block) {
	file := ""
	for i := 0; i < len(page); i++ {
		opening := fence.FindStringSubmatch(page[i])
		if opening == nil {
			if marker := fileMarker.FindStringSubmatch(page[i]); marker != nil {
				file = marker[1]
			}
			continue
		}
		b := block{line: i + 1, indent: opening[1], language: opening[3], file: file}
		for i++; i < len(page) && strings.TrimSpace(page[i]) != opening[2]; i++ {
			b.lines = append(b.lines, strings.TrimPrefix(page[i], b.indent))
		}
		b.end, file = i+1, ""
		runnable := (b.language == "sh" || b.language == "console") && len(b.lines) > 0
		if b.file != "" || runnable && !skipMarker.MatchString(b.lines[0]) {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

func (b block) text() string { return strings.Join(b.lines, "\n") + "\n" }

// A prompt is one command of a console block, and what it prints.
type prompt struct {
	typed  []string
	output []string
}

func (b block) prompts() (prompts []prompt, err error) {
	for _, line := range b.lines {
		if strings.HasPrefix(line, "$ ") {
			prompts = append(prompts, prompt{typed: []string{line}})
			continue
		}
		if len(prompts) == 0 {
			return nil, fmt.Errorf("a console block starts with %q, not with a command after \"$ \"", line)
		}
		if last := &prompts[len(prompts)-1]; len(last.output) == 0 && last.continuesWith(line) {
			last.typed = append(last.typed, line)
		} else {
			last.output = append(last.output, line)
		}
	}
	return prompts, nil
}

func (p prompt) continuesWith(line string) bool {
	last := p.typed[len(p.typed)-1]
	return line == ">" || strings.HasPrefix(line, "> ") || strings.HasSuffix(last, `\`) || strings.HasSuffix(last, "|")
}

var promptSign = regexp.MustCompile(`(?m)^[$>]( |$)`)

func (p prompt) command() string {
	return promptSign.ReplaceAllString(strings.Join(p.typed, "\n"), "")
}

// matches compares output with what the page shows, where a line "..." stands for any lines.
func (p prompt) matches(output string) bool {
	var pattern strings.Builder
	for _, line := range p.output {
		if strings.TrimSpace(line) == "..." {
			pattern.WriteString(`(.*\n)*`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(line) + `\n`)
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`).MatchString(output)
}
